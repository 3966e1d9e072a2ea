"""Formulas: reading them, writing them, and finding their values.

    text -> notation -> tokens -> parser -> formula -> tex | values | algebra

Text never reaches `eval`, nor SymPy's own readers, which call it. The parser builds a `Formula`,
which computes nothing by being built, and all the rest works on that.
"""
