"""All that knows a human language: sentences, words, and set phrases.

These rules are rough, since code doesn't understand what it reads. They suit finding, ranking and
raising a suspicion.
"""
