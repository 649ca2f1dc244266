"""The MCP server. Its tools only call what the commands call."""

from worklore.mcp_server.server import create_server

__all__ = ["create_server"]
