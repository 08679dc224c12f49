"""Whether a wall parts a remembered thing from another, or from a patch of floor."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.spatial.distance import cdist

from agent_node.objects.track import Track
from agent_node.planning.costmap import CostMap
from sightline.geometry import Array

_RANGE_M = 7.0  # things further apart are not tested
_SHIFTS_M = (-0.45, 0.0, 0.45)  # a lamp or a pillar blocks only one line of the three
_TALL_FURNITURE_M, _TALL_FURNITURE_M2 = 1.0, 0.08  # the map holds it as a wall, which it is not
_TALL_FURNITURE_PAD_M = 0.12
_MOST_TRACKS = 6  # the most believed of each name are taken off the map, and tested with patches


class WallOcclusion:
    def __init__(self, costmap: CostMap, names: Iterable[Sequence[Track]]) -> None:
        """`names` has the tracks of each name that will be asked about."""
        self._costmap, self._walls = costmap, costmap.partitions.copy()
        for track in (track for tracks in names for track in tracks[:_MOST_TRACKS]):
            tall = track.top > _TALL_FURNITURE_M > track.bottom
            if tall and track.footprint.area > _TALL_FURNITURE_M2:
                padded = track.footprint.buffer(_TALL_FURNITURE_PAD_M)
                self._walls[costmap.grid.cells_in(padded)] = False

    def between_things(self, rows: Sequence[Track], columns: Sequence[Track]) -> Array:
        return self._parted(self._walls, _fronts(rows), _fronts(columns))

    def to_patches(self, tracks: Sequence[Track], patches: Array, size: float) -> Array:
        """(tracks, patches). Only a wall that was seen to be tall counts, short of the patch."""
        parted = np.zeros((len(tracks), len(patches)), bool)
        if tracks:
            tall = self._walls & self._costmap.seen_walls | self._costmap.far_walls
            fronts = _fronts(tracks[:_MOST_TRACKS])
            parted[:_MOST_TRACKS] = self._parted(tall, fronts, patches, size / 2)
        return parted

    def _parted(self, walls: Array, starts: Array, ends: Array, spare: float = 0.0) -> Array:
        parted = cdist(starts, ends) < _RANGE_M
        for shift in _SHIFTS_M:
            rows, columns = np.nonzero(parted)
            along = ends[columns] - starts[rows]
            side = shift * along[:, ::-1] * (1, -1) / np.maximum(np.hypot(*along.T), 1e-6)[:, None]
            lines = starts[rows] + side, ends[columns] + side
            parted[rows, columns] = self._costmap.grid.crosses(walls, *lines, spare)
        return np.asarray(parted)


def _fronts(tracks: Sequence[Track]) -> Array:
    return np.reshape([track.front for track in tracks], (-1, 2))
