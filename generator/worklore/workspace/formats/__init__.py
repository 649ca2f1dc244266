"""Reads each of Worklore's own file formats from its text."""
