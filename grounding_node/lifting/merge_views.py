"""One object that two views of a look both show, whole or in halves, becomes one detection."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from shapely import MultiPoint
from shapely.geometry.base import BaseGeometry

from grounding_node.lifting.lift import convex_outline, width_across
from sightline.geometry import bearing, wrap
from sightline.pixel_boxes import area
from sightline.records import Detection, Lift, PixelBox
from sightline.views import View

SAME_SPOT_M = 0.2  # views taken further apart than this are left to the mission's memory
AIM_ERROR_RAD = 0.04  # between two pictures, unless they are cuts of one panorama
EDGE_ERROR = 0.12  # of a box's width
MIN_AGREEMENT = 0.45


class _AngularBox(NamedTuple):
    """A box as directions: its sides' azimuths from a shared heading, and its edges' slopes."""

    right: float
    left: float
    low: float
    high: float


def merge_seams(detections: Sequence[Detection], views: Sequence[View]) -> list[Detection]:
    """Merge the best matches first. Two boxes of one picture are two objects, and stay so."""
    by_index = {view.image_index: view for view in views}
    matches = [
        (-agreement, i, j)
        for i, first in enumerate(detections)
        for j, second in enumerate(detections[:i])
        if (first.role, first.name) == (second.role, second.name)
        and first.image_index != second.image_index
        and (agreement := _agreement(first, second, by_index)) >= MIN_AGREEMENT
    ]
    group_of = list(range(len(detections)))
    for _, i, j in sorted(matches):
        joined = [k for k, group in enumerate(group_of) if group in (group_of[i], group_of[j])]
        if len({detections[k].image_index for k in joined}) == len(joined):
            for k in joined:
                group_of[k] = joined[0]
    return [
        _merged([one for one, of in zip(detections, group_of, strict=True) if of == group])
        for group in sorted(set(group_of))
    ]


def _agreement(first: Detection, second: Detection, views: dict[int, View]) -> float:
    """How alike two boxes are within the strip that both of their views cover, from 0 to 1."""
    if math.dist(first.origin, second.origin) > SAME_SPOT_M or not _in_touch(first, second):
        return 0.0
    pair = [(one.box, views[one.image_index]) for one in (first, second)]
    heading = pair[0][1].heading + wrap(pair[1][1].heading - pair[0][1].heading) / 2
    fields = [_field(view, heading) for _, view in pair]
    left, right = min(left for _, left in fields), max(right for right, _ in fields)
    if right - left > AIM_ERROR_RAD:
        return 0.0
    a, b = (_patch(box, view, heading, (left + right) / 2) for box, view in pair)
    slack = 0.005 + EDGE_ERROR * max(a.left - a.right, b.left - b.right)
    slack += AIM_ERROR_RAD * (pair[0][1].stamp != pair[1][1].stamp)
    if any(one.right > left + slack or one.left < right - slack for one in (a, b)):
        return 0.0
    spans = [(min(max(one.right, right), left), max(min(one.left, left), right)) for one in (a, b)]
    across = _overlap(spans[0], spans[1], slack)
    # Each half of a long thing has its own height in the picture, so heights need only be alike.
    shared = min(a.high, b.high) - max(a.low, b.low) + 0.01
    upright = shared / (math.sqrt((a.high - a.low) * (b.high - b.low)) + 0.01)
    return across * max(0.0, upright)


def _overlap(a: tuple[float, float], b: tuple[float, float], slack: float) -> float:
    shared = min(a[1], b[1]) - max(a[0], b[0]) + slack
    return max(0.0, shared) / (max(a[1], b[1]) - min(a[0], b[0]) + slack)


def _azimuth(view: View, u: float, v: float, heading: float) -> float:
    x, y, _ = view.to_map(np.array(u - 0.5), np.array(v - 0.5), np.array(1.0))
    return wrap(bearing(view.origin, (x, y)) - heading)


def _field(view: View, heading: float) -> tuple[float, float]:
    turn, camera = wrap(view.heading - heading), view.camera
    return turn - camera.field_of_view / 2, turn + camera.field_of_view / 2


def _patch(box: PixelBox, view: View, heading: float, seam: float) -> _AngularBox:
    left, top, right, bottom = box
    middle = (top + bottom) / 2
    # Rows are compared along the seam, where both views look the same way.
    along = math.cos(wrap(heading + seam - view.heading))
    low, high = ((view.camera.cy + 0.5 - v) / view.camera.fy * along for v in (bottom, top))
    return _AngularBox(
        _azimuth(view, right, middle, heading), _azimuth(view, left, middle, heading), low, high
    )


def _in_touch(first: Detection, second: Detection) -> bool:
    """Whether the two reach the same range. With no depth, the boxes alone decide."""
    if first.lift is None or second.lift is None:
        return first.lift is second.lift
    gap = float(_shape(first.lift).distance(_shape(second.lift)))
    return gap < 0.15 + 0.06 * max(first.lift.range, second.lift.range)


def _shape(lift: Lift) -> BaseGeometry:
    return MultiPoint(lift.outline).convex_hull


def _merged(parts: list[Detection]) -> Detection:
    """The fullest box stands for the object, with the outlines of all."""
    if len(parts) == 1:
        return parts[0]
    main = max(parts, key=lambda one: (not one.cut, area(one.box)))
    verdicts = [one.matches_phrase for one in (main, *parts) if one.matches_phrase is not None]
    changes: dict[str, object] = {"matches_phrase": verdicts[0] if verdicts else None}
    changes["of_text"] = next((one.of_text for one in (main, *parts) if one.of_text), None)
    changes["score"] = max((one.score for one in parts if one.score is not None), default=None)
    if main.lift is not None:
        lift = _joined([one.lift for one in parts if one.lift], main.lift, main)
        changes |= {"lift": lift, "bearing": bearing(main.origin, lift.position[:2])}
    return main.model_copy(update=changes)


def _joined(lifts: list[Lift], fullest: Lift, main: Detection) -> Lift:
    corners = np.concatenate([lift.outline for lift in lifts])
    weights = [lift.extent + 0.01 for lift in lifts]
    x, y, _ = np.average([lift.position for lift in lifts], axis=0, weights=weights).tolist()
    bottom, top = min(lift.bottom for lift in lifts), max(lift.top for lift in lifts)
    return Lift(
        position=(x, y, (bottom + top) / 2),
        outline=convex_outline(corners),
        extent=width_across(corners, main.origin, (x, y)),
        bottom=bottom,
        top=top,
        height=fullest.height,
        range=math.dist(main.origin, (x, y)),
        inferred=all(lift.inferred for lift in lifts),
    )
