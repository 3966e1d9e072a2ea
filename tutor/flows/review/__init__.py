"""`tutor review`: asking all that the queue has due, wherever it came from.

`start` runs the review, and `asker` has the ways of asking that a schedule picks from.
"""
