"""The stand-in's eyes for a test card: flat shapes on white, read from the pixels alone.

No error is drawn for them. A card is there to test the link to the model, and not the model.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np

from sightline.geometry import Array
from sightline.pixel_boxes import overlap
from sightline_sim.fake_vlm.stand_in import CropTask, TaskLine

_PAPER = 255  # no colour of a simulated world is as light
_LEAST_PIXELS = 50
_SQUARE_SHARE = 0.15  # by which the sides of a square may differ, once it is resized
_DARK = 60  # the brightest channel of black ink is under this
_HUES = {0.0: "red", 32: "orange", 120: "green", 230: "blue", 282: "purple", 360: "red"}  # degrees
_FILLS = {1.0: "rectangle", 0.785: "circle", 0.56: "cross", 0.5: "triangle"}  # of the bounding box


class _CardShape(NamedTuple):
    name: str
    box_2d: tuple[int, int, int, int]  # top, left, bottom and right, in thousandths


def is_card(bgr: Array) -> bool:
    return bool((bgr[[0, -1]] == _PAPER).all() and (bgr[:, [0, -1]] == _PAPER).all())


def answer_cards(task: TaskLine, cards: Sequence[Array]) -> dict[str, Any]:
    boxes = [
        {"name": shape.name, "image_index": number, "box_2d": shape.box_2d, "matches_phrase": None}
        for number, card in enumerate(cards)
        for shape in _shapes(card)
        if shape.name in (wanted.name for wanted in task.candidates)
    ]
    return {
        "here": "Drawn cards.",
        "candidates": boxes,
        "anchors": [],
        "way": None,
        "sightings": [],
    }


def judge_cards(task: CropTask, cards: Sequence[Array]) -> dict[str, Any]:
    verdicts = []
    for crop in task.crops:
        shapes = _shapes(cards[crop.image_index])
        what = next((s.name for s in shapes if overlap(s.box_2d, crop.box_2d) > 0.5), "nothing")
        verdicts.append({"crop_index": crop.crop_index, "what": what, "fits": what == crop.noun})
    return {"crops": verdicts}


def _shapes(card: Array) -> list[_CardShape]:
    ink = (card.min(axis=2) < _PAPER // 2).astype(np.uint8)
    _, _, stats, centres = cv2.connectedComponentsWithStats(ink)
    shapes = []
    for (x, y, width, height, pixels), (u, v) in zip(stats[1:], centres[1:], strict=True):
        if pixels >= _LEAST_PIXELS:
            form = _nearest(_FILLS, pixels / (width * height))
            if form == "rectangle" and abs(width - height) < _SQUARE_SHARE * width:
                form = "square"
            edges = np.array([y, x, y + height, x + width]) / (card.shape[:2] * 2)
            top, left, bottom, right = np.rint(1000 * edges).astype(int).tolist()
            name = f"{_colour(card[int(v), int(u)])} {form}"
            shapes.append(_CardShape(name, (top, left, bottom, right)))
    return shapes


def _colour(bgr: Array) -> str:
    hue = 2 * int(cv2.cvtColor(bgr.reshape(1, 1, 3), cv2.COLOR_BGR2HSV)[0, 0, 0])
    return "black" if bgr.max() < _DARK else _nearest(_HUES, hue)


def _nearest(names: Mapping[float, str], value: float) -> str:
    return names[min(names, key=lambda one: abs(one - value))]
