"""Adds to the workspace: session records, migrated journals, sources and views."""
