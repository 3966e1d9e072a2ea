"""The three ways to show a conversation and read the learner's replies.

`terminal` is for a person at a keyboard, `pipe` for plain text, and `json_lines` for a program.
`tutor.cli.conversation` picks one, and `editing` makes a `Learner` of it.
"""
