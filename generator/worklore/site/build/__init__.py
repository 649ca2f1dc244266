"""Writes the whole site into a folder."""
