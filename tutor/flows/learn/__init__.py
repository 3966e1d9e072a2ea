"""A course on a topic, from the interview to its sittings. `sitting.py` reads as a sitting does."""
