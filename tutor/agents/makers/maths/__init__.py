"""The maker of exercises in maths.

A `problem` is data: a task and a formula. It comes from the source's own text (`worked`) or from a
model, and has to `fit` the unit. From there on no model has a say. SymPy finds the key (`keys`),
arithmetic that shares no code with it confirms the key (`confirming`), and the question's words are
written from the same data (`questions`, `first_steps`). `variations` changes the numbers.
"""
