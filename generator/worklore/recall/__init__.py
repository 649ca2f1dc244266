"""Answers questions about a workspace, for the CLI, MCP and the Python API alike."""
