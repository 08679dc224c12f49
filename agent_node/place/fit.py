"""Whether a stored map is of the building that the robot is in, in the frame that it is in now.

A surface that the robot meets agrees if the map has one there, and clashes if the map has open
floor. A wall of the map that the robot sees through clashes too. Each square of floor counts once:

    fit = agreeing squares / (agreeing + clashing squares)

Moved furniture and opened doors take a few squares. Another building or frame takes most.
"""

import math

import numpy as np
from scipy.spatial import KDTree

from agent_node.mapping.depth_frame import DepthFrame
from agent_node.mapping.grid import CELL, grown
from agent_node.mapping.sweeps import ray_ends
from agent_node.place.packing import floor_of
from sightline.events import Cloud, Scan
from sightline.geometry import Array, Point
from sightline.place import PackedCells

Sensed = Scan | Cloud | DepthFrame

_FITS, _MISFITS = 0.8, 0.7  # between the two, the last word stands
_LEAST_SQUARES = 25
_SQUARE_M = 0.2
_SLACK_M = 0.2  # localisation may be this far off
_CLEAR_OF_RETURNS_M = 0.35  # a ray that ends or grazes nearer than this has not gone through
_NEAREST_M, _REACH_M, _DEPTH_REACH_M = 0.3, 6.0, 3.5
_HEIGHTS_M = (0.2, 0.9)  # of the points that count, in a cloud or a depth picture
_SPOT_M, _TURN_RAD = 0.5, 0.8  # one reading is weighed for each spot and heading


class MapFit:
    def __init__(self, cells: PackedCells) -> None:
        floor = floor_of(cells)
        self._grid, self._solid = floor.grid, grown(floor.occupied, _SLACK_M)
        self._open = floor.known & ~self._solid
        self._scanned_walls, self._tall_walls = floor.walls & ~floor.unscanned, floor.seen_walls
        self._swept = False
        self.holds: bool | None = None  # None until the robot has seen enough of what is mapped
        self.start_again()

    def start_again(self) -> None:
        """The last word stands until enough has been seen afresh."""
        self._agreeing: set[Point] = set()
        self._clashing: set[Point] = set()
        self._spots: set[tuple[int, ...]] = set()

    @property
    def share(self) -> float:
        return len(self._agreeing) / max(len(self._agreeing) + len(self._clashing), 1)

    @property
    def holds_well(self) -> bool:
        """It would be taken up now, and does not only stand from an earlier reading."""
        return bool(self.holds) and self.share >= _FITS and self._has_seen_enough

    @property
    def tried(self) -> bool:
        return bool(self._spots)

    def weigh(self, sensed: Sensed) -> None:
        if isinstance(sensed, Scan):
            if self._is_new(sensed.sensor.xy, sensed.sensor.yaw, sweep=True):
                self._weigh_scan(sensed)
        elif isinstance(sensed, Cloud):
            if self._is_new(sensed.origin[:2], 0.0, sweep=True):
                self._weigh_points(sensed.origin[:2], sensed.points)
        elif not self._swept and self._is_new(sensed.view.origin, sensed.view.heading, sweep=False):
            self._weigh_points(sensed.view.origin, sensed.surfaces(_DEPTH_REACH_M))
        if self._has_seen_enough:
            self.holds = self.share >= (_MISFITS if self.holds else _FITS)

    @property
    def _has_seen_enough(self) -> bool:
        return len(self._agreeing) + len(self._clashing) >= _LEAST_SQUARES

    def _is_new(self, xy: Point, heading: float, sweep: bool) -> bool:
        spot = (round(xy[0] / _SPOT_M), round(xy[1] / _SPOT_M), round(heading / _TURN_RAD), sweep)
        is_new, self._swept = spot not in self._spots, self._swept or sweep
        self._spots.add(spot)
        return is_new

    def _weigh_scan(self, scan: Scan) -> None:
        angles = scan.sensor.yaw + scan.angle_min + scan.angle_step * np.arange(len(scan.ranges))
        read, reach = scan.ranges > _NEAREST_M, min(scan.range_max, _REACH_M)
        ranges = scan.ranges[read]
        ends = ray_ends(scan.sensor.xy, angles[read], np.minimum(ranges, reach))
        # A ray with no return may have met glass, so it passes through nothing.
        rays = ends[np.isfinite(ranges)]
        self._count(scan.sensor.xy, ends[ranges < reach], rays, self._scanned_walls)

    def _weigh_points(self, origin: Point, points: Array) -> None:
        (low, high), distances = _HEIGHTS_M, np.linalg.norm(points[:, :2] - origin, axis=1)
        counts = (points[:, 2] > low) & (points[:, 2] < high)
        counts &= (distances > _NEAREST_M) & (distances < _REACH_M)
        ends = (np.unique(np.floor(points[counts, :2] / CELL), axis=0) + 0.5) * CELL
        self._count(origin, ends, ends, self._tall_walls)

    def _count(self, origin: Point, returns: Array, ray_tips: Array, walls: Array) -> None:
        if not len(returns):
            return
        cells = self._grid.cells(returns)
        self._agreeing |= _squares(returns[self._solid[cells]])
        self._clashing |= _squares(returns[self._open[cells]])
        shares = np.linspace(0, 1, math.ceil(_REACH_M / CELL))[:, None, None]
        along = (origin + shares * (ray_tips - origin)).reshape(-1, 2)
        met = along[walls[self._grid.cells(along)]]
        apart = KDTree(np.vstack([returns, ray_tips])).query(met)[0]
        self._clashing |= _squares(met[apart > _CLEAR_OF_RETURNS_M])


def _squares(points: Array) -> set[Point]:
    return set(map(tuple, np.floor(points / _SQUARE_M).tolist()))
