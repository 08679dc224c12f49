"""The objects that the instruction names, fused across views and legs."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

import numpy as np
import shapely
from scipy.optimize import linear_sum_assignment

from agent_node.mapping.coarse_depth import PIXELS_PER_RADIAN, Sight, chance_of_noticing, clarity
from agent_node.mapping.occupancy import Occupancy
from agent_node.objects.priors import Prior
from agent_node.objects.track import Reading, Track
from sightline.records import Detection

_MOST_RIVALS = 40  # of one name; keeps a step's work level however much is remembered
_CROWD = 8  # with this many boxes of a name, a model stops listing them all
_NO_MATCH = 1e3


class Memory:
    def __init__(self, priors: Mapping[str, Prior | None], floor: Occupancy) -> None:
        self._priors, self._floor = priors, floor
        self._tracks: dict[str, list[Track]] = {}

    def __contains__(self, track: Track) -> bool:
        return track in self._tracks.get(track.name, ())

    def of(self, name: str) -> list[Track]:
        """The tracks of a name, the most believed first."""
        return self._tracks.get(name, [])[:_MOST_RIVALS]

    def forget(self, but: Iterable[Track] = ()) -> None:
        self._tracks = {}
        for track in but:
            self._tracks.setdefault(track.name, []).append(track)

    def observe(
        self,
        name: str,
        readings: Sequence[Reading],
        boxes: Sequence[Detection],
        sights: Sequence[Sight],
        thoroughness: float,
    ) -> None:
        """Take in one look's word on a name. `boxes` has the unlifted ones too.

        `thoroughness` is how far the absence of a box may be held against a track.
        """
        tracks = self._tracks.setdefault(name, [])
        for sight in sights:
            in_view = [r for r in readings if r.picture[1] == sight.view.image_index]
            if in_view:
                boxed = self._assign(tracks, in_view)
                for track, reading in boxed:
                    _gather_parts(track, reading, tracks, sight)
        for sight in sights:
            shown = [box for box in boxes if box.image_index == sight.view.image_index]
            if len(shown) < _CROWD:
                _count_misses(tracks, shown, sight, thoroughness)
        tracks.sort(key=lambda track: -track.belief)

    def join_across(self, name: str) -> None:
        """Join the two ends of a long piece of furniture whose middle is always hidden."""
        tracks = self._tracks.get(name, [])
        large = [t for t in self.of(name) if t.prior and t.widest > 2.0 and t.belief > 0.6]
        for one, other in combinations(large, 2):
            if (
                one.pictures.isdisjoint(other.pictures)
                and abs(one.top - other.top) < 0.12
                and math.dist(one.centre, other.centre) < 0.7 * one.widest
                and one in tracks
                and other in tracks
                and self._floor.solid_between(one.centre, other.centre)
            ):
                one.known_span = math.dist(one.centre, other.centre) + max(one.radius, other.radius)
                one.absorb(other)
                tracks.remove(other)

    def _assign(self, tracks: list[Track], readings: list[Reading]) -> list[tuple[Track, Reading]]:
        """Give each box of one picture to a track of its own."""
        near = [t for t in tracks if any(_within_reach(t, reading) for reading in readings)]
        costs = np.array([[_mismatch(t, reading) for t in near] for reading in readings])
        pairs = zip(*linear_sum_assignment(costs), strict=True)
        matched = {row: near[column] for row, column in pairs if costs[row, column] < _NO_MATCH}
        for row, reading in enumerate(readings):
            if row in matched:
                matched[row].add(reading)
            else:
                matched[row] = Track(reading, self._priors.get(reading.detection.name), self._floor)
                tracks.append(matched[row])
        return [(track, readings[row]) for row, track in matched.items()]


def _gather_parts(track: Track, reading: Reading, tracks: list[Track], sight: Sight) -> None:
    """Join parts of one large object that were first seen apart, and now share a box."""
    left, top, right, bottom = reading.detection.box
    for other in list(tracks):
        if not _within_reach(other, reading) or not track.pictures.isdisjoint(other.pictures):
            continue
        gap = shapely.distance(track.footprint, other.footprint)
        u, v, _ = sight.view.to_pixels(np.array(other.best.lift.position))
        inside = left < u < right and top < v < bottom
        reach = max(track.size, other.size) if inside else 0.0
        level = min(track.top, other.top) + 0.05 > max(track.bottom, other.bottom)
        span = math.dist(track.centre, other.centre) + (track.radius + other.radius) / 2
        if level and gap < max(reach, 0.08) and span < track.widest:
            track.absorb(other)
            tracks.remove(other)


def _within_reach(track: Track, reading: Reading) -> bool:
    apart = math.dist(track.centre, reading.lift.position[:2])
    return apart < track.radius + reading.lift.extent + 1.5


def _mismatch(track: Track, reading: Reading) -> float:
    lift = reading.lift
    slack = math.hypot(track.sigma, reading.sigma) + 0.1 * min(track.size, 2.0)
    gap = float(shapely.distance(track.footprint, reading.footprint))
    rise = max(lift.bottom - track.top, track.bottom - lift.top)
    if gap > slack + 0.05 or rise > 0.1 + 0.02 * lift.range:
        return _NO_MATCH
    # Of two tracks on one spot, the established one goes on.
    return math.dist(track.position, lift.position) + gap + 0.3 * (1 - track.belief)


def _count_misses(
    tracks: list[Track], shown: list[Detection], sight: Sight, thoroughness: float
) -> None:
    view = sight.view
    absent = [t for t in tracks if (view.look, view.image_index) not in t.pictures]
    if not absent:
        return
    points = np.array([track.best.lift.position for track in absent])
    rooms, pixels = sight.room_behind(points, margin=0.04), view.to_pixels(points)
    for index in np.flatnonzero(rooms > -1.0):
        track, (u, v, depth) = absent[index], pixels[index]
        # From the other side, a thing on a wall is hidden by no more than the wall's thickness.
        seen_from = np.subtract(track.best.detection.origin, points[index, :2])
        now_from = np.subtract(view.origin, points[index, :2])
        same_side = seen_from @ now_from > 0.3 * np.hypot(*seen_from) * np.hypot(*now_from)
        hidden = rooms[index] < -(0.1 + track.sigma) or not same_side
        boxed = any(
            box.lift is None and box.box[0] <= u <= box.box[2] and box.box[1] <= v <= box.box[3]
            for box in shown
        )
        if not hidden and not boxed:
            size = PIXELS_PER_RADIAN * track.size / depth
            weight = float(chance_of_noticing(size) / 0.82 * (0.55 + 0.95 * clarity(size)))
            track.miss(view.origin, weight * thoroughness)
