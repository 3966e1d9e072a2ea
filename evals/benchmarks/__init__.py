"""What the tutor costs in time, memory and tokens. Each module is run with `python -m`.

These figures depend on the machine, so run one at a time with nothing else busy.
"""
