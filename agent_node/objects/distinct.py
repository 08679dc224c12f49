"""The fewest things that explain all the boxes of a name. In a count, a split track is an error.

Each track starts as a thing. Boxes are matched to things afresh and the things placed again, by
turns, and a thing is dropped if the others can explain its boxes. Two may so end on one object and
leave another with none, and one track may hold two neighbours, so a thing is added where
unexplained boxes cross.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from agent_node.objects import hull
from agent_node.objects.rays import NO_MATCH, UNMATCHED, Rays, best_pairs
from agent_node.objects.track import Track
from sightline.geometry import Array, Point
from sightline.records import OrientedBox

_SIZE_PERCENTILE = 75  # of its boxes, many of which show only a part
_ROUNDS = 2
# A thing is needed if only it explains boxes from over half its spots, or from several of them.
_MOST_SHARE, _SEVERAL_SPOTS, _SOME_SHARE = 0.5, 3, 0.2
_MOST_ADDED, _MOST_CROSSED = 3, 24


class Individual(NamedTuple):
    track: Track  # that it began as, or else the nearest
    place: Point  # where its boxes' bearings cross

    @property
    def box(self) -> OrientedBox:
        thing = self.track.thing
        box = hull.oriented_box(thing.solid if thing else hull.of_lift(self.track.best.lift))
        x, y = np.round(self.place, 3).tolist()
        return box.model_copy(update={"centre": (x, y, box.centre[2])})


def distinct(tracks: Sequence[Track]) -> list[Individual]:
    boxed = [track for track in tracks if track.views]
    if not boxed:
        return []
    things = _Explanation(boxed)
    things.prune()
    for _ in range(_MOST_ADDED):
        if not things.add_one():
            break
        things.prune()
    return things.sorted_out()


class _Explanation:
    def __init__(self, tracks: list[Track]) -> None:
        self._rays = rays = Rays([view for track in tracks for view in track.views])
        self._tracks = list(tracks)  # one for each row
        self._matches = np.repeat(np.arange(len(tracks)), [len(track.views) for track in tracks])
        sizes = np.column_stack([rays.widths, rays.heights])
        self._rows = np.array(
            [
                (*track.position, *np.percentile(sizes[self._matches == i], _SIZE_PERCENTILE, 0))
                for i, track in enumerate(tracks)
            ]
        )
        self._kept: Array = np.ones(len(tracks), bool)

    def prune(self) -> None:
        while True:
            for _ in range(_ROUNDS):
                self._place()
                self._matches = self._rays.match(costs := self._costs())
            if (spare := self._least_needed(costs)) is None:
                return
            self._kept[spare] = False

    def add_one(self) -> bool:
        """Add the thing that explains most of the boxes that are left over."""
        rays, left = self._rays, np.flatnonzero(self._matches == UNMATCHED)
        places = rays.crossings(left[rays.whole[left]][:_MOST_CROSSED])
        ranks = [(rays.spots(left[c < NO_MATCH]), -c.sum()) for c in rays.costs(places)[left].T]
        if not ranks or max(ranks)[0] < _SEVERAL_SPOTS:
            return False
        new = places[ranks.index(max(ranks))]
        self._rows = np.vstack([self._rows, new])
        self._tracks.append(min(self._tracks, key=lambda track: math.dist(track.centre, new[:2])))
        self._kept = np.append(self._kept, True)
        self._matches = rays.match(self._costs())
        return True

    def sorted_out(self) -> list[Individual]:
        kept = np.flatnonzero(self._kept)
        return [Individual(self._tracks[i], tuple(self._rows[i, :2].tolist())) for i in kept]

    def _costs(self) -> Array:
        return np.where(self._kept, self._rays.costs(self._rows), NO_MATCH)

    def _place(self) -> None:
        for i in np.flatnonzero(self._kept):
            if len(own := np.flatnonzero((self._matches == i) & self._rays.whole)):
                self._rows[i, :2] = self._rays.triangulate(self._rows[i], own)

    def _least_needed(self, costs: Array) -> int | None:
        only_its: dict[int, list[int]] = {i: [] for i in np.flatnonzero(self._kept).tolist()}
        is_shared = (costs < NO_MATCH).sum(axis=1) > 1
        for picture in self._rays.pictures:
            matched = picture[self._matches[picture] != UNMATCHED]
            for ray, thing in zip(matched, self._matches[matched], strict=True):
                others = np.delete(costs[picture], thing, axis=1) if is_shared[ray] else None
                if others is None or len(best_pairs(others)[0]) < len(matched):
                    only_its[thing].append(ray)
        spots = {
            thing: (self._rays.spots(rays), self._rays.spots(self._matches == thing))
            for thing, rays in only_its.items()
        }
        spare = (thing for thing in spots if not _is_needed(*spots[thing]))
        return min(spare, key=spots.__getitem__, default=None)


def _is_needed(only_its: int, all_its: int) -> bool:
    return only_its > all_its * (_SOME_SHARE if only_its >= _SEVERAL_SPOTS else _MOST_SHARE)
