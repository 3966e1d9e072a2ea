"""Flash cards: which one comes next, and what a draw or a status reports.

The files of decks and of progress are in `formats`, and `actions.cards` puts the two together.
"""
