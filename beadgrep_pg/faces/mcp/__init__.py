"""MCP: the tools, over Streamable HTTP and stdio."""
