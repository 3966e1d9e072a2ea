"""The only code that touches the learner's files.

`files` has the locked, atomic write that all the others use. Each other module keeps one kind of
file, whose text `core.formats` reads and writes.
"""
