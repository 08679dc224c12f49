"""A recorded picture, made small for the page, with boxes on it."""

import base64
import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import cv2
import numpy as np

from sightline.formats.images import decode_image
from sightline.geometry import Array
from sightline.pixel_boxes import PixelBox
from sightline.views import View

PICTURE_WIDTH_PX = 400
PICTURE_QUALITY = 55
CROP_SIDE_PX = 200


class CaptionedBox(NamedTuple):
    role: str
    text: str
    box: PixelBox


def picture_data(view: View, boxes: Iterable[CaptionedBox]) -> dict[str, Any]:
    shrink = PICTURE_WIDTH_PX / view.camera.width
    size = (PICTURE_WIDTH_PX, max(round(view.camera.height * shrink), 1))
    drawn = [
        {"role": role, "text": text, "box": [round(edge * shrink, 1) for edge in box]}
        for role, text, box in boxes
        if all(map(math.isfinite, box))
    ]
    url = _url(decode_image(view.picture), size)
    return {
        "index": view.image_index,
        "taken": view.stamp,
        "size": size,
        "url": url,
        "boxes": drawn,
    }


def crop_data(view: View, box: PixelBox) -> dict[str, Any]:
    """What is in the box, as a picture of its own."""
    image, limits = decode_image(view.picture), np.tile(view.camera[:2], 2)
    left, top, right, bottom = np.nan_to_num(box).clip(0, limits).round().astype(int).tolist()
    sides = np.maximum((right - left, bottom - top), 1)
    width, height = np.ceil(sides * CROP_SIDE_PX / sides.max()).astype(int).tolist()
    url = _url(None if image is None else image[top:bottom, left:right], (width, height))
    return {"taken": view.stamp, "size": (width, height), "url": url, "boxes": []}


def _url(image: Array | None, size: tuple[int, int]) -> str:
    """A small copy as a data URL, or nothing if the picture did not decode."""
    if image is None or not image.size:
        return ""
    small = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    options = [cv2.IMWRITE_JPEG_QUALITY, PICTURE_QUALITY, cv2.IMWRITE_JPEG_OPTIMIZE, 1]
    jpeg = cv2.imencode(".jpg", small, options)[1].tobytes()
    return "data:image/jpeg;base64," + base64.b64encode(jpeg).decode()
