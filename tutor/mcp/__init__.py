"""The MCP face: tools for another agent. They translate events, and hold no rules.

`server` declares the tools, and `relay` reports a conversation that `flows.host` holds.
"""
