"""The learning log as a document: read leniently, changed line by line."""
