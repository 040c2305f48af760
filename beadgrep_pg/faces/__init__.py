"""The command, HTTP, MCP and the page: they parse, call the service and print."""
