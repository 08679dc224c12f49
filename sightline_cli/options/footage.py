"""What the commands that read footage share: their options, and their asides."""

import sys
from typing import Annotated

import typer

from scorer.reporting.run_report import printable

ColorTopic = Annotated[str | None, typer.Option(metavar="TOPIC", help="A bag's colour.")]
DepthTopic = Annotated[str | None, typer.Option(metavar="TOPIC", help="A bag's depth.")]
InfoTopic = Annotated[str | None, typer.Option(metavar="TOPIC", help="The colour's CameraInfo.")]
Fov = Annotated[float | None, typer.Option(metavar="DEGREES", help="The horizontal field of view.")]
Intrinsics = Annotated[str | None, typer.Option(metavar="FX,FY,CX,CY", help="The lens, in pixels.")]


def note(text: str) -> None:
    print(printable(text), file=sys.stderr)
