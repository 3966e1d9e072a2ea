"""Studying the learner's own material: quiz, explain, plan and Anki."""
