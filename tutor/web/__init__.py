"""The HTTP face: a page and an API. They translate events, and hold no rules.

`server` listens, `gate` admits a request, and `routes/` answers it for the learner that `service`
finds. Conversations are held by `flows.host`. The page's own files are in `page/`.
"""
