"""Commands that test the learner outside a course, and bookmarks."""

import typer

app = typer.Typer()
