"""Reads lengths, times and angles: "two and a half metres", "30s", "a quarter turn"."""

import math
import re

from sightline.grammar.cursor import Cursor
from sightline.grammar.numerals import NUMBER, value

Units = tuple[tuple[str, float], ...]

_STEP_M = 0.7  # a person's
METRES: Units = (
    (r"m|met(re|er)s?", 1.0),
    (r"cm|centimet(re|er)s?", 0.01),
    (r"mm|millimet(re|er)s?", 0.001),
    (r"ft|foot|feet", 0.3048),
    (r"inch(es)?", 0.0254),
    (r"yards?|yds?", 0.9144),
    (r"(step|pace)s?", _STEP_M),
)
SECONDS: Units = ((r"s|secs?|seconds?", 1.0), (r"mins?|minutes?", 60.0), (r"h|hours?", 3600.0))
RADIANS: Units = (
    ("\u00b0|degs?|degrees?", math.pi / 180),
    (r"rad|radians?", 1.0),
    (r"(full )?(turn|circle)", math.tau),
)

_ABOUT = r"((about|roughly|approximately|exactly|another|around|just) )?"


def spelling(units: Units) -> str:
    """The pattern of an amount in these units."""
    return rf"{_ABOUT}({NUMBER})( more)?[ -]?({'|'.join(unit for unit, _ in units)})"


def read_amount(cursor: Cursor, units: Units) -> float | None:
    """In metres, seconds or radians. Parts add up: "1 minute and 30 seconds"."""
    total, joint = None, ""
    while units:
        for unit, size in units:
            if said := cursor.take(joint + spelling(((unit, size),))):
                break
        else:
            break
        number = re.sub(rf"^{joint}{_ABOUT}|( more)?[ -]?({unit})$", "", said)
        half = 0.5 if cursor.take("and a half") else 0.0
        total = (total or 0.0) + (value(number) + half) * size
        units, joint = tuple(one for one in units if one[1] < size), "(and )?"
    return total
