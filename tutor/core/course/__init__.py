"""A course as its log has it: its units and turns, and the rules over them.

`picking` says what to ask, `recording` and `amending` what a grade changes, and `standing` where
the learner is. `pacing` fits a course to a deadline, and `weakness` orders practice. `doubles`
mends rows that a merge has doubled. Each takes a log and gives a new one, or a fact about it.
"""
