"""The adapter between Worklore and MkDocs."""
