"""One object that a picture has boxed twice becomes one detection (non-maximum suppression)."""

import math
from collections.abc import Sequence

from sightline.pixel_boxes import area, overlap, shared_area
from sightline.records import Detection

_SURELY_SAME_IOU = 0.75
_MAYBE_SAME_IOU = 0.35  # then depth decides, since chairs in a row overlap as much
_PART_SHARE = 0.8  # of a box inside another; only a scored detector boxes parts
_SAME_PLACE_M, _SAME_PLACE_SHARE = 0.08, 0.3  # the share is of the object's width


def drop_doubles(detections: Sequence[Detection]) -> list[Detection]:
    """Of each set of doubles, the best scored stays, or else the first. Their order is kept."""
    kept: list[Detection] = []
    for one in sorted(detections, key=lambda one: (-(one.score or 0.0), one.lift is None)):
        if not any(_same_object(other, one) for other in kept):
            kept.append(one)
    return [one for one in detections if any(one is other for other in kept)]


def _same_object(one: Detection, other: Detection) -> bool:
    if (one.role, one.name, one.image_index) != (other.role, other.name, other.image_index):
        return False
    iou = overlap(one.box, other.box)
    if one.lift is None or other.lift is None or iou > _SURELY_SAME_IOU:
        return iou > (_MAYBE_SAME_IOU + _SURELY_SAME_IOU) / 2
    apart = math.dist(one.lift.position[:2], other.lift.position[:2])
    small, large = sorted((one.lift.extent, other.lift.extent))
    inside = shared_area(one.box, other.box) > _PART_SHARE * min(area(one.box), area(other.box))
    if inside and one.score is not None:
        return apart < _SAME_PLACE_M + large / 2
    return iou > _MAYBE_SAME_IOU and apart < _SAME_PLACE_M + _SAME_PLACE_SHARE * small
