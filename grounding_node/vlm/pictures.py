"""Pictures as they are sent to the model."""

import base64
import math
from typing import NamedTuple

import cv2
import numpy as np

from grounding_node.camera.limits import check_size
from sightline.errors import InputError
from sightline.settings.model import ModelSettings
from sightline.views import View

MAX_PICTURES = 24
MAX_SENT_BYTES = 3_500_000  # under the strictest host's 5 MB, once it is base64

Size = tuple[int, int]  # width, height


class Picture(NamedTuple):
    image_index: int
    size: Size
    url: str


def sent_size(size: Size, settings: ModelSettings) -> Size:
    """A size that the server will not change, so that a box in pixels can be scaled back."""
    shrink = min(1.0, math.sqrt(settings.picture_max_pixels / (size[0] * size[1])))
    step = settings.picture_multiple
    width, height = (max(step, int(side * shrink / step) * step) for side in size)
    return width, height


def prepare(view: View, settings: ModelSettings) -> Picture:
    """The view's own bytes, unless the picture has to be resized or is too heavy."""
    own = (view.camera.width, view.camera.height)
    check_size(*own)
    size, data, kind = sent_size(own, settings), view.picture, view.picture_format
    if size != own or len(data) > MAX_SENT_BYTES:
        colour = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR) if data else None
        if colour is None:
            raise InputError(f"picture {view.image_index} is not a readable {kind} file")
        # A lossless picture keeps its exact colours, which the simulator's model depends on.
        blend = cv2.INTER_NEAREST_EXACT if kind == "png" else cv2.INTER_AREA
        colour = cv2.resize(colour, size, interpolation=blend)
        data = cv2.imencode(f".{kind}", colour)[1].tobytes()
        if len(data) > MAX_SENT_BYTES:
            data, kind = cv2.imencode(".jpeg", colour)[1].tobytes(), "jpeg"
    url = f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
    return Picture(view.image_index, size, url)
