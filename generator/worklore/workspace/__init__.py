"""Reads a ROOT into a Workspace: what is good, and diagnostics. It writes nothing."""
