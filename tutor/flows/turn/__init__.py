"""The life of one question, in every mode. `ask.py` tells it from start to end."""
