"""Exercises in programming, from a source's listings. Every key comes from a run.

`listings` makes a listing whole, `changes` varies it, and `forms` turns it into a prediction, a
program to mend or a gap to fill. `sql` does the same for queries, on the tables of `made_up`.
`maker` chooses among them, and asks a model for a program only where the source has none.
"""
