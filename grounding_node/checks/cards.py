"""Cards for a rehearsal. Each shows one shape of its own, so a box tells which card it is from."""

from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from grounding_node.vlm.pictures import Size
from sightline.geometry import Array, Pose
from sightline.records import PixelBox
from sightline.views import Pinhole, View

_COLOURS = {  # blue, green, red
    "red": (30, 30, 220),
    "blue": (220, 60, 20),
    "green": (40, 160, 30),
    "black": (20, 20, 20),
    "orange": (0, 140, 255),
    "purple": (170, 30, 130),
}
_FORMS = ("square", "circle", "triangle", "cross")
# Centres, as shares of the card. They are off the diagonal, where x and y could be swapped unseen.
_CENTRES = ((0.78, 0.25), (0.2, 0.72), (0.8, 0.45), (0.42, 0.77), (0.6, 0.22), (0.18, 0.52))
_HALF_SIDE = 0.16  # of the card's shorter side
_SEVERAL = {(0.25, 0.7): 0.19, (0.76, 0.26): 0.14, (0.72, 0.76): 0.1}  # centres and half sides


class Card(NamedTuple):
    name: str  # of its shape: "red square"
    box: PixelBox
    view: View


def draw_cards(count: int, size: Size) -> list[Card]:
    """Up to 24. Among the first six, no two have a colour in common."""
    cards = []
    for number, (lap, colour) in zip(range(count), product(range(4), _COLOURS), strict=False):
        form = _FORMS[(lap + number % len(_COLOURS)) % len(_FORMS)]
        box = _square(_CENTRES[number % len(_CENTRES)], _HALF_SIDE, size)
        card = blank(size)
        draw_shape(card, form, box, colour)
        cards.append(Card(f"{colour} {form}", box, as_view(card, number)))
    return cards


def draw_several(size: Size) -> list[Card]:
    """One card with three of a shape, in three sizes. Each of them is a `Card` of the same view."""
    card, boxes = blank(size), [_square(centre, half, size) for centre, half in _SEVERAL.items()]
    for box in boxes:
        draw_shape(card, "circle", box, "blue")
    view = as_view(card, 0)
    return [Card("blue circle", box, view) for box in boxes]


def _square(centre: tuple[float, float], half_side: float, size: Size) -> PixelBox:
    (x, y), half = np.multiply(centre, size), half_side * min(size)
    return round(x - half), round(y - half), round(x + half), round(y + half)


def blank(size: Size) -> Array:
    return np.full((size[1], size[0], 3), 255, np.uint8)


def draw_shape(card: Array, form: str, box: PixelBox, colour: str) -> None:
    left, top, right, bottom = map(int, box)
    x, y, half, paint = (
        (left + right) // 2,
        (top + bottom) // 2,
        (right - left) // 2,
        _COLOURS[colour],
    )
    if form == "circle":
        cv2.circle(card, (x, y), half, paint, cv2.FILLED)
    elif form == "triangle":
        corners = np.array([(left, bottom), (right, bottom), (x, top)], np.int32)
        cv2.fillConvexPoly(card, corners, paint)
    elif form == "cross":
        cv2.rectangle(card, (left, y - half // 3), (right, y + half // 3), paint, cv2.FILLED)
        cv2.rectangle(card, (x - half // 3, top), (x + half // 3, bottom), paint, cv2.FILLED)
    else:
        cv2.rectangle(card, (left, top), (right, bottom), paint, cv2.FILLED)


def as_view(card: Array, image_index: int) -> View:
    height, width = card.shape[:2]
    return View(
        look="card",
        image_index=image_index,
        stamp=0.0,
        picture=cv2.imencode(".png", card)[1].tobytes(),
        picture_format="png",
        depth_mm=np.zeros((height, width), np.uint16),
        camera=Pinhole(width, height, width / 2, width / 2, width / 2, height / 2),
        map_from_camera=np.eye(4),
        base=Pose(0.0, 0.0, 0.0),
    )
