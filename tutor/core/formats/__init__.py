"""The learner's files as values: one module for each format, from text to types and back.

What a release has written must open in every later one, and what other tools wrote keeps the
fields that we don't know. `tutor.store` does the reading and writing.
"""
