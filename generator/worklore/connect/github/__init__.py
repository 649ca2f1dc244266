"""Writes the GitHub workflows."""
