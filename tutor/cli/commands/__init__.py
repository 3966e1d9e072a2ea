"""The commands and their flags, by subject.

A new command is a function here, an entry in its module's `COMMANDS`, and a line in `examples`.
All these modules load at every start, so a command imports what it needs when it runs.
"""
