"""The commands. Each imports what it needs when it runs, so those without a model start fast."""
