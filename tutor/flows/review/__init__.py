"""`tutor review`: asking all that the queue has due, wherever it came from."""
