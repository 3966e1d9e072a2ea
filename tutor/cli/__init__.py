"""The command line. It translates events and holds no rules.

`main` starts `app`, which hands the arguments to one of the `commands`. A command then prints one
of the `reports`, shows one of the `cards`, holds a `conversation` on one of the `faces`, or runs a
model `unattended`.
"""
