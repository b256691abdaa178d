"""The commands that export the course."""

import typer

app = typer.Typer()
