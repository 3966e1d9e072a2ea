"""Values and rules. Nothing here reads a file, the clock or the network.

The concepts that every other package speaks in lie at the top: `exercise`, `passage`, `reply`,
`grading` and `events`. The folders hold the rules of one subject each.
"""
