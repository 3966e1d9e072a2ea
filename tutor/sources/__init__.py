"""Where passages come from: the learner's material and fetched pages alike.

`finding` chooses a topic's pages, `web` fetches them, and `readers` turn a file into passages.
`indexing` writes these into the one `index`, which can always be made again.
"""
