"""Pictures as they are sent to the model."""

import base64
import math
from typing import NamedTuple

import cv2
import numpy as np

from grounding_node.camera.limits import check_size
from sightline.errors import InputError
from sightline.formats.images import decode_image
from sightline.geometry import Array
from sightline.records import PixelBox
from sightline.settings.model import ModelSettings
from sightline.views import View

MAX_PICTURES = 24
MAX_SENT_BYTES = 3_500_000  # under the strictest host's 5 MB, once it is base64
CROP_MARGIN = 0.1  # of the box's longer side
CROP_SIDE_PX, MIN_CROP_SIDE_PX = 384, 32

Size = tuple[int, int]  # width, height


class EncodedPicture(NamedTuple):
    image_index: int
    size: Size
    url: str


def sent_size(size: Size, settings: ModelSettings) -> Size:
    """A size that the server will not change, so that a box in pixels can be scaled back."""
    shrink = min(1.0, math.sqrt(settings.picture_max_pixels / (size[0] * size[1])))
    step = settings.picture_multiple
    width, height = (max(step, int(side * shrink / step) * step) for side in size)
    return width, height


def prepare(view: View, settings: ModelSettings) -> EncodedPicture:
    """The view's own bytes, unless the picture has to be resized or is too heavy."""
    own = (view.camera.width, view.camera.height)
    check_size(*own)
    size, data, kind = sent_size(own, settings), view.picture, view.picture_format
    if size != own or len(data) > MAX_SENT_BYTES:
        colour = colour_of(view)
        colour = cv2.resize(colour, size, interpolation=cv2.INTER_AREA)
        data = cv2.imencode(f".{kind}", colour)[1].tobytes()
        if len(data) > MAX_SENT_BYTES:
            data, kind = cv2.imencode(".jpeg", colour)[1].tobytes(), "jpeg"
    return EncodedPicture(view.image_index, size, _url(data, kind))


def prepare_crop(view: View, box: PixelBox, image_index: int) -> EncodedPicture:
    """A box with a margin round it, at a size that any server takes."""
    crop = cut_out(colour_of(view), box)
    scale = CROP_SIDE_PX / max(crop.shape[:2])
    height, width = (max(round(side * scale), MIN_CROP_SIDE_PX) for side in crop.shape[:2])
    data = cv2.imencode(".jpeg", cv2.resize(crop, (width, height), interpolation=cv2.INTER_AREA))[1]
    return EncodedPicture(image_index, (width, height), _url(data.tobytes(), "jpeg"))


def colour_of(view: View) -> Array:
    """The view's picture, as BGR."""
    colour = decode_image(view.picture)
    if colour is None:
        raise InputError(f"picture {view.image_index} is not a readable {view.picture_format} file")
    return np.asarray(colour)


def cut_out(picture: Array, box: PixelBox) -> Array:
    """The pixels of a box and of a margin round it, as far as the picture reaches."""
    left, top, right, bottom = box
    margin = CROP_MARGIN * max(right - left, bottom - top) + 1
    rows = slice(max(int(top - margin), 0), math.ceil(bottom + margin))
    crop = picture[rows, max(int(left - margin), 0) : math.ceil(right + margin)]
    if not crop.size:
        raise InputError(f"the box {box} lies outside its picture")
    return crop


def _url(data: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
