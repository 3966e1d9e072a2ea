"""Showing one flash card: on request (`draw`), or while another command runs (`wait`).

Neither is a conversation. They use no face and no event loop, so that they start at once.
"""
