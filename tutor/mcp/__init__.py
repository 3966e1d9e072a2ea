"""The MCP face: tools that relay events, and hold no rules."""
