"""Whether a stored map is of the building that the robot is in, in the frame that it is in now.

A surface that the robot meets agrees if the map has one there, and clashes if the map has open
floor. A wall of the map that the robot sees through clashes too. Each square of floor counts once:

    fit = agreeing squares / (agreeing + clashing squares)

Moved furniture and opened doors take a few squares. Another building or frame takes most.
"""

import copy
import math

import numpy as np
from scipy.spatial import KDTree

from agent_node.mapping.given_map import GivenMap
from agent_node.mapping.grid import CELL, grown
from agent_node.place.packing import floor_of
from agent_node.place.readings import Sensed, SurfaceReader, SurfaceReading
from sightline.geometry import Array, Point
from sightline.place import PackedCells
from sightline.spatial.rigid import Rigid

_FITS, _MISFITS = 0.8, 0.7  # between the two, the last word stands
_LEAST_SQUARES = 25
_SAME_MAP = 0.9  # of the obstacles in either. A shift of one cell leaves far fewer in common.
_SQUARE_M = 0.2
_SLACK_M = 0.2  # localisation may be this far off
_CLEAR_OF_RETURNS_M = 0.35  # a ray that ends or grazes nearer than this has not gone through
_REACH_M, _DEPTH_REACH_M = 6.0, 3.5


class MapFit:
    def __init__(self, cells: PackedCells) -> None:
        floor = floor_of(cells)
        self._grid, self._solid = floor.grid, grown(floor.occupied, _SLACK_M)
        self._open = floor.known & ~self._solid
        self._scanned_walls, self._tall_walls = floor.walls & ~floor.unscanned, floor.seen_walls
        self._given = floor.given
        self._reader = SurfaceReader(_REACH_M, _DEPTH_REACH_M)
        self.frame = Rigid()  # the stored map's, in the live one
        self.holds: bool | None = None  # None until the robot has seen enough of what is mapped
        self.start_again()

    def in_frame(self, frame: Rigid, holds: bool | None = None) -> "MapFit":
        """A new test of the same map."""
        other = copy.copy(self)
        other.frame, other.holds, other._reader = frame, holds, copy.copy(self._reader)
        other.start_again()
        return other

    def start_again(self) -> None:
        """The last word stands until enough has been seen afresh."""
        self._agreeing: set[Point] = set()
        self._clashing: set[Point] = set()
        self._reader.spots = set()
        self.latest_share = 1.0  # of the last reading alone

    @property
    def share(self) -> float:
        return _share(self._agreeing, self._clashing)

    @property
    def holds_well(self) -> bool:
        """It would be taken up now, and does not only stand from an earlier reading."""
        return bool(self.holds) and self.share >= _FITS and self._has_seen_enough

    @property
    def tried(self) -> bool:
        return bool(self._reader.spots)

    def was_made_on(self, given: GivenMap) -> bool:
        """Whether the robot's own map is the one that it had then, in the same frame."""
        then = self._given > 0
        if not then.any():
            return False
        now = (given.read(self._grid)[1] > 0) & (self._given != 0)
        return bool((then & now).sum() >= _SAME_MAP * (then | now).sum())

    def weigh(self, sensed: Sensed) -> None:
        if reading := self._reader.read(sensed):
            self._count(reading.moved(self.frame.inverse))
        if self._has_seen_enough:
            self.holds = self.share >= (_MISFITS if self.holds else _FITS)

    @property
    def _has_seen_enough(self) -> bool:
        return len(self._agreeing) + len(self._clashing) >= _LEAST_SQUARES

    def _count(self, reading: SurfaceReading) -> None:
        origin, returns, ray_tips, by_scan = reading
        walls = self._scanned_walls if by_scan else self._tall_walls
        cells = self._grid.cells(returns)
        shares = np.linspace(0, 1, math.ceil(_REACH_M / CELL))[:, None, None]
        along = (origin + shares * (ray_tips - origin)).reshape(-1, 2)
        met = along[walls[self._grid.cells(along)]]
        apart = KDTree(np.vstack([returns, ray_tips])).query(met)[0]
        agreeing = _squares(returns[self._solid[cells]])
        clashing = _squares(returns[self._open[cells]]) | _squares(met[apart > _CLEAR_OF_RETURNS_M])
        self._agreeing |= agreeing
        self._clashing |= clashing
        self.latest_share = _share(agreeing, clashing)


def _share(agreeing: set[Point], clashing: set[Point]) -> float:
    return len(agreeing) / max(len(agreeing) + len(clashing), 1)


def _squares(points: Array) -> set[Point]:
    return set(map(tuple, np.floor(points / _SQUARE_M).tolist()))
