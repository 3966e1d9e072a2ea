"""The one host that holds conversations for faces whose learner comes a request at a time.

`host.py` says how it works, and is all that a face calls. What is said in a conversation belongs in
the other flows, and how it looks belongs in a face.
"""
