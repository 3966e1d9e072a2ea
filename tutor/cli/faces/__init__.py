"""The three ways to show a conversation and read the learner's replies.

`terminal` is for a person at a keyboard, `pipe` for plain text, and `json_lines` for a program.
Each is a `Learner`; `tutor.cli.conversation` picks one.
"""
