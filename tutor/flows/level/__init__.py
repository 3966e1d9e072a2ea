"""The level quiz: building its bank, running it, and reporting on it."""
