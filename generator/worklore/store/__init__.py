"""Finds ROOT, reads it into a Workspace, and writes to it atomically."""
