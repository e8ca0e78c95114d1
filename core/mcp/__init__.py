"""The MCP server: Planscope as tools for agents."""
