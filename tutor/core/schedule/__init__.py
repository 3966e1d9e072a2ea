"""When something comes back: the ladder of a log, Leitner's boxes and FSRS.

Each is here because a file format needs it, and is a rule with no I/O. `amnesty` thins out a
backlog under any of them. `tutor.queue` puts them behind one interface.
"""
