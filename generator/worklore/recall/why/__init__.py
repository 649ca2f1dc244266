"""What explains a piece of code. The command, the MCP tool and the site's file pages share this."""
