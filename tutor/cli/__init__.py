"""The command line. It translates events and holds no rules."""
