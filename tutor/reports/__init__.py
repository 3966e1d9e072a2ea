"""What the tutor can tell without asking anything: status, statistics and its own health.

A report reads the learner's files and writes none of them.
"""
