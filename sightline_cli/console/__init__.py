"""The console: one page, an HTTP API and MCP tools, over the Commander and the place."""
