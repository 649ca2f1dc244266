"""Worklore."""
