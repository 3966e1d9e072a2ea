"""How well the tutor teaches, grades and schedules, measured on real models and real data.

These figures don't depend on the machine's speed. `python -m evals` runs those that need a model.
"""
