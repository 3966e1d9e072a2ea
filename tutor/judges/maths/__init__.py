"""The judges of numbers and expressions. They need no model.

`key` reads the exercise's key. `working` cuts an answer into steps, and `answer` finds in them what
the learner says the result is, reading each side with `quantities` if the key has a unit. `marking`
compares that with the key, asks `forms` whether it is factored or simplified, and says what went
wrong.
"""
