"""Turns a model's four numbers into a box in the camera's pixels."""

import math
import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from grounding_node.vlm.pictures import Size
from sightline.records import PixelBox
from sightline.settings.model import ModelSettings

_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")

ORDERS = {"yxyx": "[ymin, xmin, ymax, xmax]", "xyxy": "[xmin, ymin, xmax, ymax]"}
_SCALES = {
    "thousandths": "whole numbers from 0 to 1000 along each side of its picture",
    "pixels": "whole pixels of its picture",
    "unit": "fractions from 0 to 1 of each side of its picture",
}


class PictureSizes(NamedTuple):
    """A picture's size as taken, and as the model saw it."""

    own: Size
    sent: Size


class BoxError(ValueError):
    """Why an entry of a reply is dropped."""


class MisplacedError(BoxError):
    """The model did box something, but not where a picture is."""


def four_numbers(value: object) -> list[float]:
    """Also from `[[x, y], [x, y]]`, a list of strings, or "(x,y),(x,y)"."""
    value = _flat(value)
    if not isinstance(value, list) or len(value) != 4 or any(type(n) is bool for n in value):
        raise BoxError("its box is not four numbers")
    try:
        numbers = [float(number) for number in value]
    except (TypeError, ValueError, OverflowError):
        raise BoxError("its box is not four numbers") from None
    if not all(map(math.isfinite, numbers)):
        raise BoxError("its box is not finite")
    if numbers[0] == numbers[2] or numbers[1] == numbers[3]:  # how some models say "none"
        raise BoxError("its box is empty")
    return numbers


def is_several(value: object) -> bool:
    """Whether it holds the numbers of two or more boxes."""
    numbers = _flat(value)
    return isinstance(numbers, list) and len(numbers) > 4 and len(numbers) % 4 == 0


def _flat(value: object) -> object:
    if isinstance(value, str) and len(value) < 200:
        return _NUMBER.findall(re.sub(r"<[^>]*>", "", value))
    if isinstance(value, list) and all(isinstance(part, list) for part in value):
        return [number for part in value for number in part]
    return value


def to_pixels(
    numbers: list[float],
    frame: PictureSizes,
    settings: ModelSettings,
    repaired: Callable[[str], None],
) -> PixelBox:
    """Left, top, right and bottom, clipped to the picture."""
    a, b, c, d = numbers
    xs, ys = ((b, d), (a, c)) if settings.box_order == "yxyx" else ((a, c), (b, d))
    full = _full_scale(frame.sent, settings)
    width, height = frame.own
    left, right = sorted(x * width / full[0] for x in xs)
    top, bottom = sorted(y * height / full[1] for y in ys)
    box = (max(left, 0.0), max(top, 0.0), min(right, float(width)), min(bottom, float(height)))
    if box[0] >= box[2] or box[1] >= box[3]:
        raise MisplacedError("its box is off the picture")
    if max(box[2] - box[0], box[3] - box[1]) < 1:
        raise MisplacedError("its box is under a pixel: check model.box_scale")
    if xs[0] > xs[1] or ys[0] > ys[1]:
        repaired("its corners were reversed")
    if box != (left, top, right, bottom):
        repaired("its box was clipped to the picture")
    return box


def from_pixels(box: PixelBox, size: Size, settings: ModelSettings) -> list[float]:
    """`to_pixels` reversed, for a picture that was not resized."""
    full = _full_scale(size, settings)
    left, top, right, bottom = (
        round(edge * full[axis % 2] / size[axis % 2], 4) for axis, edge in enumerate(box)
    )
    return (
        [top, left, bottom, right] if settings.box_order == "yxyx" else [left, top, right, bottom]
    )


def as_written(box: PixelBox, frame: PictureSizes, settings: ModelSettings) -> list[float]:
    """A box for a request, as the model itself would write it."""
    scaled = np.multiply(box, np.divide(frame.sent, frame.own).tolist() * 2).tolist()
    digits = 3 if settings.box_scale == "unit" else None
    return [round(edge, digits) for edge in from_pixels(scaled, frame.sent, settings)]


def box_format(settings: ModelSettings) -> str:
    """A sentence for a prompt, less its full stop."""
    order, scale = ORDERS[settings.box_order], _SCALES[settings.box_scale]
    return f'"{settings.box_key}" is {order}, in {scale}, from the top left corner'


def _full_scale(sent: Size, settings: ModelSettings) -> Size:
    return {"thousandths": (1000, 1000), "pixels": sent, "unit": (1, 1)}[settings.box_scale]
