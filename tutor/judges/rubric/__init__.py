"""The judge of answers in the learner's own words.

`judge` reads the reply, and hands the answer to the `grader`. There, models give `evidence` on each
criterion (`prober`), and code weighs it into a grade (`weighing`).
"""
