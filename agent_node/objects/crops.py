"""Cuts the small pictures that a place keeps of its things. None of them shows a person."""

import base64
from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from agent_node.objects.boxes import Boxed
from agent_node.objects.naming import is_human
from agent_node.objects.thing import MOST_CROPS, MappedThing
from sightline.formats.images import decode_image
from sightline.pixel_boxes import PixelBox, shared_area
from sightline.place import Picture
from sightline.views import View

_SIDE_PX, _JPEG_QUALITY, _MARGIN = 128, 80, 0.08
_MAY_BE_HUMAN = 0.1  # the share of a box's names


def keep_crops(view: View, boxes: Sequence[Boxed], things: Mapping[Boxed, MappedThing]) -> None:
    """Give each of the things its crop from this view, if that is among its best."""
    people = [boxed.detection.box for boxed in boxes if _may_be_human(boxed)]
    wanted = [
        (thing.survivor, boxed.weight, window)
        for boxed, thing in things.items()
        if _is_better(boxed, thing.survivor) and (window := _window(boxed.detection.box, view))
        if not any(shared_area(window, person) for person in people)
    ]
    if not wanted or (picture := decode_image(view.picture)) is None:
        return
    for thing, quality, window in wanted:
        left, top, right, bottom = map(int, window)
        crop = picture[top:bottom, left:right]
        scale = min(_SIDE_PX / max(crop.shape), 1.0)
        size = [max(round(side * scale), 1) for side in crop.shape[1::-1]]
        small = cv2.resize(crop, size, interpolation=cv2.INTER_AREA)
        jpeg = cv2.imencode(".jpeg", small, (cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY))[1]
        text = base64.b64encode(jpeg.tobytes()).decode()
        thing.keep([Picture(thing=thing.id, jpeg=text, quality=round(quality, 3))])


def _may_be_human(boxed: Boxed) -> bool:
    return sum(share for name, share in boxed.names.items() if is_human(name)) > _MAY_BE_HUMAN


def _is_better(boxed: Boxed, thing: MappedThing) -> bool:
    return len(thing.crops) < MOST_CROPS or boxed.weight > thing.crops[-1].quality


def _window(box: PixelBox, view: View) -> PixelBox | None:
    low, high, size = np.array(box[:2]), np.array(box[2:]), view.camera[:2]
    margin = _MARGIN * (high - low).max() + 1
    low, high = (np.clip(end, 0, size).round() for end in (low - margin, high + margin))
    return (*low.tolist(), *high.tolist()) if (high > low).all() else None
