"""Reaching a model. What to ask it is the business of `agents` and `judges`.

`model` is the protocol that they use, `prompt` is what they send, and `back_ends` picks the
implementation. `chat_api` implements it over OpenAI's chat API, and `embedded` holds the models
that run on this machine. `entailment` is the second, smaller model.
"""
