"""The waits, tokens and memory of a sitting on the embedded model: `python -m evals.benchmarks.speed`."""
