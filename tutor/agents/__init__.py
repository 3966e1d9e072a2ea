"""Sub-agents: one job each, a fresh and short context, typed output.

`team` holds them for a conversation, and `ahead` runs their work early. They word prompts and check
drafts. The order of steps is the business of `flows`, and a verdict that of `judges`.
"""
