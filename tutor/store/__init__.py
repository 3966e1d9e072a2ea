"""The only code that touches the learner's files."""
