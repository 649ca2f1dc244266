"""Compares the workspace with the commit where its branch began."""
