"""What a plan is made of. The page and the exported figures both draw these, in these styles.

Places are in metres, and line widths and lettering in the plan's pixels.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sightline.geometry import Array, Point
from sightline.truth.scene import Box

FONT_PX = 12
LABEL_HEIGHT_PX = 18

# Mostly Okabe and Ito's colours, which colour-blind readers can tell apart. No meaning rests on
# colour alone: each also has its own dash, outline or word.
BLUE, SKY, YELLOW, ORANGE = "#0072b2", "#56b4e9", "#f0e442", "#e69f00"
VERMILION, PURPLE, CREAM, GREEN = "#d55e00", "#8c2f6f", "#fffcd6", "#009e73"
INK, PAPER, DEEP_BLUE, DEEP_RED = "#1c2128", "#ffffff", "#00507d", "#a84300"


class Style(NamedTuple):
    stroke: str = "none"
    width: float = 1.0
    fill: str = "none"
    opacity: float = 1.0  # of the fill
    dash: tuple[float, ...] = ()
    ink: str = INK  # of any text
    radius: float = 0.0  # of a dot
    square: bool = False


STYLES = {
    "wall": Style(fill="#59616b"),
    "sensed": Style("#59616b", 3.0),
    "room": Style("#c3c8ce", 0.7, dash=(2, 4)),
    "room_tag": Style(fill=PAPER, opacity=0.6, ink="#59616b"),
    "furniture": Style("#c3c8ce", 0.7, "#dfe2e6", 0.55),
    "ring": Style(BLUE, 1.0, SKY, 0.16, (4, 3)),
    "keep_out": Style(VERMILION, 1.5, VERMILION, 0.16, (7, 3)),
    "gate": Style(INK, 2.5, dash=(1, 5)),
    "rival_gate": Style(PURPLE, 1.5, dash=(1, 5)),
    "barred_gate": Style(VERMILION, 4.0, dash=(9, 6)),
    "pinned": Style(INK, 1.6, YELLOW),
    "rival": Style(PURPLE, 1.8, PAPER, 0.8),
    "candidate": Style(INK, 1.2, PAPER, 0.8),
    "reference": Style("#6b737d", 2.0, dash=(6, 5)),
    "driven": Style(BLUE, 2.6),
    "start": Style(BLUE, 2.2, PAPER, radius=5),
    "end": Style(PAPER, 1.0, BLUE, radius=5, square=True),
    "leader": Style(INK, 0.7),
    "scale_plate": Style(PAPER, 12.0),
    "scale": Style(INK, 2.0),
    "tick": Style("#6b737d", 1.0),
    "axis": Style(fill=PAPER, ink="#59616b"),
    "plain": Style(fill=PAPER),
    "pinned_tag": Style(INK, 1.0, CREAM),
    "rival_tag": Style(PURPLE, 1.0, PAPER),
    "candidate_tag": Style(INK, 0.8, PAPER),
    "met": Style(PAPER, 1.2, DEEP_BLUE, ink=PAPER, radius=9),
    "missed": Style(PAPER, 1.2, DEEP_RED, ink=PAPER, radius=8.5, square=True),
    "mistaken": Style(DEEP_RED, 2.0, PAPER, ink=DEEP_RED, radius=4),
    "answer": Style(DEEP_BLUE, 2.0, SKY, 0.35),
    "answer_tag": Style(DEEP_BLUE, 1.0, PAPER, ink=DEEP_BLUE),
    "robot": Style(INK, 1.5, ORANGE, radius=7),
    "believed_zone": Style(GREEN, 1.2),  # nothing like the scored one, which alone costs marks
    "no_go": Style(INK, 2.0, INK, 0.18, (3, 3)),
    "view": Style(ORANGE, 0.8, ORANGE, 0.13),
    "route": Style(ORANGE, 3.0, dash=(5, 5)),
    "binding": Style(INK, 2.0, ORANGE, radius=6, square=True),
    "thing": Style(INK, 1.2, ORANGE, radius=3.5),
}


class Rect(NamedTuple):
    """A footprint, grown all round by `margin`."""

    style: str
    x: float
    y: float
    length: float
    width: float
    yaw: float
    margin: float
    shape: str = "rect"


class Line(NamedTuple):
    style: str
    points: tuple[Point, ...]
    shape: str = "line"


class Cells(NamedTuple):
    """A square, as wide as the style's line, on each point."""

    style: str
    points: tuple[Point, ...]
    shape: str = "cells"


class Dot(NamedTuple):
    style: str
    x: float
    y: float
    text: str = ""
    shape: str = "dot"


class Label(NamedTuple):
    """Text on a plate, centred on (x, y)."""

    style: str
    x: float
    y: float
    text: str
    width_px: float
    shape: str = "label"


Shape = Rect | Line | Cells | Dot | Label


class Viewport(NamedTuple):
    """The part of the floor that a plan shows."""

    left: float
    top: float
    scale: float  # pixels to the metre
    width: int
    height: int

    def to_pixels(self, points: Array) -> Array:
        return np.asarray((points - (self.left, self.top)) * (self.scale, -self.scale))

    def to_metres(self, pixel: Array) -> Point:
        return (mm(self.left + pixel[0] / self.scale), mm(self.top - pixel[1] / self.scale))


def mm(metres: float) -> float:
    """To the millimetre, which keeps the page small."""
    return round(float(metres), 3)


def rect(style: str, box: Box, margin: float = 0.0) -> Rect:
    (x, y, _), (length, width, _) = box.center, box.size
    return Rect(style, mm(x), mm(y), mm(length), mm(width), mm(box.yaw), mm(margin))


def line(style: str, points: Iterable[Point]) -> Line:
    return Line(style, tuple((mm(x), mm(y)) for x, y in points))


def dot(style: str, at: Point, text: str = "") -> Dot:
    return Dot(style, mm(at[0]), mm(at[1]), text)
