"""Opening the material that a conversation draws on, and looking things up in it."""
