"""What a learner does in one step, with no conversation and no model.

Every face calls these directly, and they import nothing that is slow to load.
"""
