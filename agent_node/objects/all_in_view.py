"""What single pictures say of a count.

Things that were boxed side by side are that many things, however their tracks have run. So the
fullest picture is a lower bound. It is an upper bound too if the model says that it shows them all.
A model overlooks what is hidden, so that word must be borne out from other sides, or by geometry.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from agent_node.objects.track import Observation, Track
from sightline.geometry import Point, bearing, wrap

Shown = list[tuple[Track, Observation]]  # the boxes of one picture. A track may hold two things.


class AllInView(NamedTuple):
    """The model's word on one picture, of that look and from that spot."""

    look: str
    origin: Point
    things: int

    def holds(self, view: Observation) -> bool:
        """A thing on a seam has its box in just one of the pictures from a spot."""
        return view.picture[0] == self.look and _is_from(view, self.origin)


def fullest_picture(likely: Collection[Track]) -> Shown:
    """One object may get two boxes, so each must have its own support, or a second spot agree."""
    pictures = _by_picture(likely)
    for shown in pictures:
        origin = shown[0][1].detection.origin
        is_repeated = any(len(o) >= len(shown) and not _is_from(o[0][1], origin) for o in pictures)
        seen_apart = {t for t, _ in shown if not all(_is_from(view, origin) for view in t.views)}
        if is_repeated or len(seen_apart) == len(shown):
            return shown
    return []


def shown_together(totals: Sequence[AllInView], likely: Collection[Track], placed: int) -> Shown:
    """The boxes of the highest total, if it is borne out. Geometry has `placed` so many things."""
    most = max([0, *map(len, _by_picture(likely)), *(total.things for total in totals)])
    boxes = [(thing, view) for thing in likely for view in thing.views]
    claims = ([box for box in boxes if t.holds(box[1])] for t in totals if t.things == most)
    if not (matched := [shown for shown in claims if len(shown) == most]):
        return []
    witnesses = _sides(matched) + (placed == most)
    is_enough = witnesses >= matched[0][0][1].sensor.total_witnesses
    return max(matched, key=lambda shown: sum(v.pixels for _, v in shown)) if is_enough else []


def _by_picture(things: Collection[Track]) -> list[Shown]:
    """The fullest first."""
    pictures: dict[tuple[str, int], Shown] = defaultdict(list)
    for thing in things:
        for view in thing.views:
            if not view.recalled:
                pictures[view.picture].append((thing, view))
    return sorted(pictures.values(), key=len, reverse=True)


def _sides(pictures: Sequence[Shown]) -> int:
    """From how many sides they show the group. From one side, the same thing stays hidden."""
    x, y = np.mean([thing.centre for thing, _ in pictures[0]], axis=0)
    sides: list[float] = []
    for view in (shown[0][1] for shown in pictures):
        side = bearing((x, y), view.detection.origin)
        if all(abs(wrap(side - other)) > view.sensor.side_rad for other in sides):
            sides.append(side)
    return len(sides)


def _is_from(view: Observation, spot: Point) -> bool:
    return math.dist(view.detection.origin, spot) < view.sensor.same_spot_m
