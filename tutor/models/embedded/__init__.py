"""The models that run on this machine: their files, their download and their engine."""
