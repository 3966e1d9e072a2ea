"""The models that run on this machine: their files, their download and their engine.

`cache` lists the models and gets them, through `download` and `convert`. `route` starts `engine`,
which is llama.cpp in a process of its own; `prefixes` and `native` make it faster. `deberta` runs
the entailment model.
"""
