"""Flash cards: decks, what has been seen of them, and which card comes next."""
