"""Commands on flash cards."""

import typer

app = typer.Typer()
