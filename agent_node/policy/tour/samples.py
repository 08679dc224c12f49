"""Points that stand for a tour's floor, and what a look from somewhere would show of them."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist

from agent_node.planning.costmap import CostMap
from agent_node.policy.exploration.information_gain import BEARINGS
from agent_node.policy.exploration.object_gain import SURFACE_M
from agent_node.policy.tour.so_far import SoFar
from agent_node.policy.tour.territory import WELL_SEEN, Territory
from agent_node.reference_resolution.unseen import lattice
from sightline.geometry import Array, Point
from sightline.settings.sensor import SensorModel
from sightline.views import View

_SAMPLE_M = 0.5  # between the points
_MOST_SAMPLES = 1500  # the nearest: a larger floor is toured a part at a time

# The share of the doubt that a look settles, by range as a share of `sensor.search_range_m`.
_NEAREST_M, _BLIND_SHARE = (0.5, 1.2), 0.2  # floor at the robot's feet is under the picture
_RANGES, _SHARES = (0.45, 0.7, 1.0), (1.0, 0.7, 0.0)
# Floor that has had one look still counts for much, since one box makes a poor record of a thing.
_DOUBTS, _UNSEEN_SHARES = (WELL_SEEN, 0.35, 1.0), (0.0, 0.4, 1.0)
_LISTED_SHARE = 0.75  # of the recall, as the model lists only the largest things
# What is left of floor that a look should have shown and did not, as behind glass; and against
# dithering, of floor whose stop was put off.
_LOOKED_FADE, _PUT_OFF_FADE = 0.7, 0.85


class Samples:
    """`unseen` and `doubted` are the square metres that each point has left to show."""

    def __init__(
        self, territory: Territory, costmap: CostMap, sensor: SensorModel, so_far: SoFar
    ) -> None:
        self._costmap, self._sensor, self._range_m = costmap, sensor, sensor.search_range_m
        self._walls = costmap.walls | costmap.far_walls
        doubted, square = territory.worth * territory.doubt, lattice(costmap.xy, _SAMPLE_M)
        # A square may reach through a wall, so the vertex with most to show stands for it.
        order = np.argsort(-doubted / costmap.area, kind="stable")
        heads = order[np.unique(square[order], return_index=True)[1]]
        worth = np.bincount(square, territory.worth)
        doubt = np.bincount(square, doubted) / np.maximum(worth, 1e-9)
        near = costmap.cost[heads] < 2 * self._range_m  # a bonus is not driven far for
        kept = np.flatnonzero((worth > 0) & (near | (doubt > WELL_SEEN)))
        kept = kept[np.argsort(costmap.cost[heads[kept]], kind="stable")[:_MOST_SAMPLES]]
        self._xy = costmap.xy[heads[kept]]
        worth, doubt = (
            worth[kept] * self._faded(so_far),
            doubt[kept] * self._left_by(so_far.awaited),
        )
        # The tour must show the first, and the second is a bonus.
        self.unseen: Array = (worth * np.interp(doubt, _DOUBTS, _UNSEEN_SHARES)).astype(np.float32)
        self.doubted: Array = (worth * doubt).astype(np.float32)

    def shown_from(self, origins: Array) -> Array:
        """(origins, points): the share of each that a look all round would settle."""
        ranges = cdist(origins, self._xy)
        rows, columns = np.nonzero(ranges < self._range_m)
        hidden = self._costmap.grid.crosses(
            self._walls, origins[rows], self._xy[columns], SURFACE_M
        )
        rows, columns = rows[~hidden], columns[~hidden]
        shown, ranges = np.zeros(ranges.shape, np.float32), ranges[rows, columns]
        shown[rows, columns] = np.minimum(
            np.interp(ranges, _NEAREST_M, (_BLIND_SHARE, 1.0)),
            np.interp(ranges / self._range_m, _RANGES, _SHARES),
        )
        return shown

    def by_bearing(self, origin: Point) -> Array:
        """What a look from there would show in each direction of `BEARINGS`."""
        shown = self.shown_from(np.array([origin]))[0] * self.doubted
        sectors = np.round(np.arctan2(*(self._xy - origin).T[::-1]) / BEARINGS[1]).astype(int)
        return np.bincount(sectors % len(BEARINGS), shown, len(BEARINGS))

    def _faded(self, so_far: SoFar) -> Array:
        left = np.ones(len(self._xy))
        for spots, fade in ((so_far.used, _LOOKED_FADE), (so_far.put_off, _PUT_OFF_FADE)):
            left *= np.prod(1 - (1 - fade) * self.shown_from(np.reshape(spots, (-1, 2))), axis=0)
        return left

    def _left_by(self, views: Sequence[View]) -> Array:
        """The share of the doubt that they should leave. Pictures from one spot count once."""
        left, framed = np.ones(len(self._xy)), np.zeros(len(self._xy), bool)
        origins = np.reshape([view.origin for view in views], (-1, 2))
        moved = np.linalg.norm(np.diff(origins, axis=0, prepend=origins[:1]), axis=1)
        for view, shown, metres in zip(views, self.shown_from(origins), moved, strict=True):
            turn = np.arctan2(*(self._xy - view.origin).T[::-1]) - view.heading
            inside = np.cos(turn) > np.cos(view.camera.field_of_view / 2)
            framed &= metres < self._sensor.same_spot_m
            left *= 1 - _LISTED_SHARE * self._sensor.recall * shown * (inside & ~framed)
            framed |= inside
        return left


def left_after(shown: Array) -> Array:
    """Floor that a stop shows fairly well needs no other, as the way there shows it too."""
    return np.asarray(np.maximum(1 - shown / _SHARES[1], 0.0))
