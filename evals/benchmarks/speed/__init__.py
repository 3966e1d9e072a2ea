"""The waits, tokens and memory of a sitting on the embedded model.

Run as `python -m evals.benchmarks.speed`.
"""
