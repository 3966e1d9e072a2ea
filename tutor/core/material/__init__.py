"""The shape of study material: its sections, and what is planned from them.

Reading the files is the work of `tutor.sources`. These rules only see what was read.
"""
