"""When something comes back: the ladder of a log, Leitner's boxes and FSRS.

Each is here because a file format needs it. `tutor.queue` puts them behind one interface.
"""
