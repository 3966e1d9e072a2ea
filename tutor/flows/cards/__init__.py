"""Conversations about flash cards: asking one, and drafting a deck."""
