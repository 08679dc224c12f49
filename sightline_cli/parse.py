"""`sightline parse`: show how the grammar reads a sentence."""

import json
from typing import Annotated

import typer

from sightline import grammar


def parse(text: Annotated[str, typer.Argument(help="The instruction, in quotes.")]) -> None:
    """Print an instruction's constraints as JSON: legs in driving order, then keep-outs."""
    constraints = [
        {"kind": constraint.kind, "nouns": constraint.nouns, **constraint.model_dump()}
        for constraint in grammar.parse(text).constraints
    ]
    typer.echo(json.dumps(constraints, indent=2))
