"""Conversations. Each talks to the learner through `port.Learner` and keeps its state on disk."""
