"""Callable things as workflows: OpenAPI operations, MCP tools and function definitions."""
