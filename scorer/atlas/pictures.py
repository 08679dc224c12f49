"""A recorded picture, made small for the page, with boxes on it."""

import base64
import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import cv2

from sightline.formats.images import decode_image
from sightline.pixel_boxes import PixelBox
from sightline.views import View

PICTURE_WIDTH_PX = 400
PICTURE_QUALITY = 55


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
    return {"index": view.image_index, "size": size, "url": _url(view, size), "boxes": drawn}


def _url(view: View, size: tuple[int, int]) -> str:
    """A small copy as a data URL, or nothing if the picture does not decode."""
    image = decode_image(view.picture)
    if image is None:
        return ""
    small = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    options = [cv2.IMWRITE_JPEG_QUALITY, PICTURE_QUALITY, cv2.IMWRITE_JPEG_OPTIMIZE, 1]
    jpeg = cv2.imencode(".jpg", small, options)[1].tobytes()
    return "data:image/jpeg;base64," + base64.b64encode(jpeg).decode()
