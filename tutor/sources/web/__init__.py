"""The web: searching it, and fetching one page safely.

What comes back is data, and nothing in it is obeyed. Which pages a course needs is decided in
`sources.finding`.
"""
