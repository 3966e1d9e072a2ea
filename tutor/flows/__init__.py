"""Conversations. Each talks to the learner through `port.Learner` and keeps its state on disk.

`session` starts one, `turn` asks one question, and `host` holds one for the page and MCP. Each of
the other folders is a mode.
"""
