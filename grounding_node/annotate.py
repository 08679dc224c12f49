"""A look's pictures with the model's boxes drawn on them, for people."""

import math
from collections.abc import Callable, Sequence

import cv2
import numpy as np

from sightline.formats.images import decode_image
from sightline.geometry import Array
from sightline.records import Detection, Grounding
from sightline.views import View

# BGR, from the Okabe-Ito palette, which colour-blind readers can tell apart.
ROLE_COLORS = {
    "candidate": (0, 159, 230),
    "anchor": (233, 180, 86),
    "sighting": (167, 121, 204),
    "way": (115, 158, 0),
}
_FONT, _FONT_SCALE, _PAD = cv2.FONT_HERSHEY_SIMPLEX, 0.45, 3
_MAX_NAME = 40
_DOUBTFUL = 0.5  # a box with a lower score is drawn thin


def annotate(views: Sequence[View], grounding: Grounding) -> Array:
    """Every view of a look, with its boxes, tiled into one BGR image."""
    others = [grounding.way, *(sighting.detection for sighting in grounding.sightings)]
    detections = [*filter(None, others), *grounding.anchors, *grounding.candidates]
    return tiled([draw_boxes(view, detections) for view in views])


def tiled(tiles: Sequence[Array]) -> Array:
    """BGR pictures on one sheet, row by row."""
    columns = math.ceil(math.sqrt(len(tiles)))
    height, width = np.max([tile.shape[:2] for tile in tiles], axis=0)
    sheet = np.zeros((math.ceil(len(tiles) / columns) * height, columns * width, 3), np.uint8)
    for number, tile in enumerate(tiles):
        top, left = number // columns * height, number % columns * width
        sheet[top : top + tile.shape[0], left : left + tile.shape[1]] = tile
    return sheet


def caption(detection: Detection, place: str | None = None) -> str:
    """Its name, its score if any, and `place` or else its range. A ~ marks an inferred place."""
    if detection.role == "way":
        return "way on"
    lift, name = detection.lift, detection.name[:_MAX_NAME]
    if detection.score is not None:
        name += f" {detection.score:.0%}"
    if place is None:
        place = f"{lift.range:.1f} m" if lift else "no depth"
    return f"{name}, {'~' if lift and lift.inferred else ''}{place}" if place else name


def draw_boxes(
    view: View,
    detections: Sequence[Detection],
    title: str | None = None,
    describe: Callable[[Detection], str] = caption,
) -> Array:
    """The view's picture as BGR, with those of the detections that are its own."""
    picture = decode_image(view.picture)
    if picture is None:
        picture = np.zeros((view.camera.height, view.camera.width, 3), np.uint8)
    own = [one for one in detections if one.image_index == view.image_index]
    for one in own:
        left, top, right, bottom = (round(edge) for edge in one.box)
        thickness = 1 if one.score is not None and one.score < _DOUBTFUL else 2
        cv2.rectangle(
            picture, (left, top), (right - 1, bottom - 1), ROLE_COLORS[one.role], thickness
        )
    # Names come after every box, so that no line crosses one. The surest get the best places.
    taken = np.zeros(picture.shape[:2], bool)
    _tag(picture, taken, title or f"image {view.image_index}", (0, 0), (255, 255, 255))
    for one in sorted(own, key=lambda one: -(one.score or 0.0)):
        corner = round(one.box[0]), round(one.box[1])
        _tag(picture, taken, describe(one), corner, ROLE_COLORS[one.role])
    return picture


def _tag(
    picture: Array, taken: Array, text: str, corner: tuple[int, int], color: tuple[int, int, int]
) -> None:
    """Above the corner, or as little below it as leaves the `taken` pixels readable."""
    text = text.encode("ascii", "replace").decode()  # the font has no more
    (width, height), below = cv2.getTextSize(text, _FONT, _FONT_SCALE, 1)
    width, tall = width + 2 * _PAD, height + below + _PAD
    left, first = max(0, min(corner[0], picture.shape[1] - width)), max(0, corner[1] - tall)
    tops = range(first, min(first + 4 * tall, picture.shape[0] - tall), 2)
    top = next((y for y in tops if not taken[y : y + tall, left : left + width].any()), first)
    taken[top : top + tall + 1, left : left + width] = True
    cv2.rectangle(picture, (left, top), (left + width, top + tall), color, cv2.FILLED)
    start = (left + _PAD, top + height + _PAD)
    cv2.putText(picture, text, start, _FONT, _FONT_SCALE, (0, 0, 0), 1, cv2.LINE_AA)
