"""What decides whether an answer is right. An exercise's kind picks its judge."""
