"""`sightline parse`: show how the grammar reads a sentence."""

import json
from pathlib import Path
from typing import Annotated

import typer

from sightline import grammar
from sightline.instruction import Instruction
from sightline.language.read_back import read_back


def parse(
    text: Annotated[str, typer.Argument(help="The instruction, in quotes.")],
    place: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Read it as a robot with this place would.")
    ] = None,
    words: Annotated[
        bool, typer.Option("--words", help="Print what was understood in plain English.")
    ] = False,
) -> None:
    """Print an instruction's constraints as JSON: legs in driving order, then keep-outs."""
    instruction = _in_place(text, place) if place else grammar.parse(text)
    if words:
        typer.echo(read_back(instruction))
        return
    constraints = [
        {"kind": constraint.kind, "nouns": constraint.nouns, **constraint.model_dump()}
        for constraint in instruction.constraints
    ]
    typer.echo(json.dumps(constraints, indent=2))


def _in_place(text: str, folder: Path) -> Instruction:
    from agent_node.place.names import mark_names, parse_with_names
    from agent_node.place.store import Store  # here, as the maps' libraries are slow to import

    names = Store(folder).read().names
    return mark_names(parse_with_names(text, names), names)
