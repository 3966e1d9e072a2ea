"""The HTTP face: a page and an API that relay events, and hold no rules."""
