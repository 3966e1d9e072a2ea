"""The judge of answers in the learner's own words.

Models give evidence on each criterion (`prober`), and code weighs it into a grade (`weighing`).
"""
