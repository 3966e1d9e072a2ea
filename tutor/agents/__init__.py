"""Sub-agents: one job each, a fresh and short context, typed output."""
