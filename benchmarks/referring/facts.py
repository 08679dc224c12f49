"""What is plainly true of one of several like objects, from their boxes alone.

Each rule names an object only if it wins by a margin that a person would notice.
"""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from sightline.geometry import Pose, bearing, wrap
from sightline.truth.scene import Box


class Fact(NamedTuple):
    kind: str
    meant: Box
    anchors: tuple[Box, ...] = ()


def plan(box: Box) -> shapely.Polygon:
    return shapely.MultiPoint(box.corners).convex_hull


def _nth(
    boxes: Sequence[Box], key: Callable[[Box], float], margin: float, nth: int = 1
) -> list[Box]:
    """The nth lowest, if it is that far from those on either side."""
    ranked = sorted(boxes, key=key)
    gaps = np.diff([key(box) for box in ranked])[max(nth - 2, 0) : nth]
    return [ranked[nth - 1]] if len(ranked) > nth and gaps.min() > margin else []


def _only(
    boxes: Sequence[Box], holds: Callable[[Box], bool], may: Callable[[Box], bool]
) -> list[Box]:
    """The one of which it `holds`, if it `may` hold of no other."""
    found = [*filter(may, boxes)]
    return found if len(found) == 1 and holds(found[0]) else []


def of_size(boxes: Sequence[Box]) -> Iterator[Fact]:
    measures: dict[tuple[str, str], tuple[Callable[[Box], float], float]] = {
        ("smallest", "biggest"): (lambda b: math.log(np.prod(np.add(b.size, 0.02))), 0.5),
        ("shortest", "tallest"): (lambda b: math.log(b.size[2] + 0.02), 0.2),
        ("lowest", "highest"): (lambda b: b.center[2], 0.25),
    }
    for kinds, (measure, margin) in measures.items():
        for kind, sign in zip(kinds, (1, -1), strict=True):
            won = _nth(boxes, lambda box, m=measure, s=sign: s * m(box), margin)  # type: ignore[misc]
            yield from (Fact(kind, box) for box in won)


def of_the_robot(boxes: Sequence[Box], pose: Pose) -> Iterator[Fact]:
    def off(box: Box, degrees: float) -> float:
        return abs(math.degrees(wrap(bearing(pose.xy, box.center[:2]) - pose.yaw - degrees)))

    if min(math.dist(pose.xy, box.center[:2]) for box in boxes) < 0.8:
        return
    sides = {"your left": (1.5, 45, 88), "your right": (-1.5, 45, 88)}
    sides |= {"ahead": (0.0, 20, 70), "behind": (math.pi, 25, 75)}
    for kind, (way, within, beyond) in sides.items():
        near = [box for box in boxes if off(box, way) < beyond]
        if len(near) == 1 and off(near[0], way) < within:
            yield Fact(kind, near[0])
    for box in _nth(boxes, lambda box: math.dist(pose.xy, box.center[:2]), 0.6):
        yield Fact("nearest you", box)
    if all(off(box, 0.0) < 45 for box in boxes):
        for kind, sign, nth in (
            ("leftmost", -1, 1),
            ("rightmost", 1, 1),
            ("second from left", -1, 2),
        ):
            angles = {b: sign * wrap(bearing(pose.xy, b.center[:2]) - pose.yaw) for b in boxes}
            yield from (Fact(kind, box) for box in _nth(boxes, angles.__getitem__, 0.1, nth))


def of_an_anchor(boxes: Sequence[Box], anchor: Box) -> Iterator[Fact]:
    """Centres and edges must agree about which is nearest."""
    gaps = {box: plan(box).distance(plan(anchor)) for box in boxes}
    spans = {box: math.dist(box.center[:2], anchor.center[:2]) for box in boxes}
    for kind, sign, nth in (("closest", 1, 1), ("farthest", -1, 1), ("second closest", 1, 2)):
        by_gap, by_span = (
            _nth(boxes, {b: sign * d for b, d in one.items()}.__getitem__, 0.5, nth)
            for one in (gaps, spans)
        )
        for box in (box for box in by_gap if box in by_span and gaps[box] < 6):
            yield Fact(kind, box, (anchor,))
            if kind == "farthest" and gaps[box] > 2.5:
                yield Fact("far", box, (anchor,))
    for box in _only(boxes, lambda b: gaps[b] < 0.6, lambda b: gaps[b] < 2.0):
        yield Fact("near", box, (anchor,))
    for box in _only(boxes, lambda b: not gaps[b], lambda b: gaps[b] < 0.5):
        for kinds, upper, lower in (
            (("on", "above"), box, anchor),
            (("supports", "below"), anchor, box),
        ):
            rise = upper.bottom - lower.top
            if plan(lower).contains(shapely.Point(upper.center[:2])) and rise > -0.05:
                yield from [Fact(kinds[rise > 0.2], box, (anchor,))] * (not 0.05 < rise <= 0.2)


def between(boxes: Sequence[Box], one: Box, other: Box) -> Iterator[Fact]:
    line = shapely.LineString([one.center[:2], other.center[:2]])
    middle = shapely.LineString([line.interpolate(t, normalized=True) for t in (0.25, 0.75)])
    points = {box: shapely.Point(box.center[:2]) for box in boxes}
    found = _only(
        boxes, lambda b: middle.distance(points[b]) < 0.4, lambda b: line.distance(points[b]) < 1.3
    )
    yield from (Fact("between", box, (one, other)) for box in found if 1 < line.length < 5)


def of_its_room(boxes: Sequence[Box], rooms: Sequence[Box]) -> Iterator[Fact]:
    own = {
        box: next((r for r in rooms if plan(r).contains(shapely.Point(box.center[:2]))), None)
        for box in boxes
    }
    inside = {box: room for box, room in own.items() if room}
    if len(inside) < len(boxes):
        return
    to_corner = {
        b: shapely.MultiPoint(room.corners).distance(plan(b)) for b, room in inside.items()
    }
    for box in _only(boxes, lambda b: to_corner[b] < 0.5, lambda b: to_corner[b] < 1.5):
        yield Fact("corner", box)
    out = {b: math.dist(b.center[:2], r.center[:2]) / min(r.size[:2]) for b, r in inside.items()}
    for box in _only(boxes, lambda b: out[b] < 0.15, lambda b: out[b] < 0.42):
        yield Fact("middle", box)


def all_facts(
    boxes: Sequence[Box], anchors: list[Box], rooms: Sequence[Box], pose: Pose, rng: random.Random
) -> Iterator[Fact]:
    yield from (*of_size(boxes), *of_the_robot(boxes, pose), *of_its_room(boxes, rooms))
    for anchor in anchors:
        yield from of_an_anchor(boxes, anchor)
        yield from between(boxes, anchor, rng.choice(anchors))
