"""The CMU VLN Challenge's questions, and what is sent back for each."""

import re
from typing import NamedTuple

from sightline.geometry import Point
from sightline.grammar import ParseError, UnsupportedError, parse
from sightline.records import Counted, Finding, Found, OrientedBox, Status

_COUNTS = re.compile(r"\W*(how\s+many|count)\b", re.IGNORECASE)
_FINDS = re.compile(r"\W*(find|the)\b", re.IGNORECASE)
_GUESS_M = 0.5


class Response(NamedTuple):
    answer: Finding
    label: str  # the noun that was asked about, if the grammar can tell


def refusal(question: str) -> str:
    """Why the question will not be attempted, or nothing."""
    try:
        parse(question)
    except UnsupportedError as error:
        return f"not supported: {error}"
    except ParseError:
        pass  # a model may read it
    return ""


def response_to(ended: Status, robot: Point) -> Response | None:
    """None for an instruction. Silence earns nothing, so a question with no answer gets a guess."""
    text = ended.understood or ended.instruction
    try:
        leg = parse(text).legs[0]
        kind, label = leg.kind, " ".join(leg.nouns)
    except ParseError:
        kind, label = (
            "count" if _COUNTS.match(text) else "find" if _FINDS.match(text) else "goto",
            "",
        )
    if best := ended.answer or ended.guess:
        return Response(best, label)
    if kind == "count":
        return Response(Counted(count=0), label)
    if kind == "find":
        box = OrientedBox(centre=(*robot, _GUESS_M), size=(_GUESS_M,) * 3, heading=0.0)
        return Response(Found(object=box), label)
    return None
