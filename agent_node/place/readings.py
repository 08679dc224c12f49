"""What a scan, a cloud or a depth picture says of the surfaces round the robot."""

from typing import NamedTuple

import numpy as np

from agent_node.mapping.depth_frame import DepthFrame
from agent_node.mapping.grid import CELL
from agent_node.mapping.sweeps import ray_ends
from sightline.events import Cloud, Scan
from sightline.geometry import Array, Point
from sightline.spatial.rigid import Rigid

Sensed = Scan | Cloud | DepthFrame

_NEAREST_M = 0.3
_HEIGHTS_M = (0.2, 0.9)  # of the points that count, in a cloud or a depth picture
_ALL_ROUND_RAD = 6.0
_SPOT_M, _TURN_RAD = 0.5, 0.8  # one reading is taken for each spot and heading


class SurfaceReading(NamedTuple):
    origin: Point
    returns: Array  # (n, 2)
    ray_tips: Array  # the floor is open from the origin to each of these
    by_scan: bool

    def moved(self, move: Rigid) -> "SurfaceReading":
        returns, tips = move.points(self.returns), move.points(self.ray_tips)
        return SurfaceReading(move.point(self.origin), returns, tips, self.by_scan)


class SurfaceReader:
    """A robot that has a scan or a lidar is read by that alone."""

    def __init__(self, reach_m: float, depth_reach_m: float) -> None:
        self._reach_m, self._depth_reach_m = reach_m, depth_reach_m
        self.spots: set[tuple[int, ...]] = set()  # that it has been read from
        self.has_swept = False
        self.sees_all_round = False  # so that a turn would show nothing new

    def read(self, sensed: Sensed) -> SurfaceReading | None:
        """None if it has nothing new to say."""
        reading = None
        if isinstance(sensed, Scan):
            self.sees_all_round = abs(sensed.angle_step) * len(sensed.ranges) > _ALL_ROUND_RAD
            if self._is_new(sensed.sensor.xy, sensed.sensor.yaw, sweep=True):
                reading = self._of_scan(sensed)
        elif isinstance(sensed, Cloud):
            self.sees_all_round = True
            if self._is_new(sensed.origin[:2], 0.0, sweep=True):
                reading = self._of_points(sensed.origin[:2], sensed.points)
        elif not self.has_swept:
            view = sensed.view
            if self._is_new(view.origin, view.heading, sweep=False):
                reading = self._of_points(view.origin, sensed.surfaces(self._depth_reach_m))
        return reading if reading and len(reading.returns) else None

    def _is_new(self, xy: Point, heading: float, sweep: bool) -> bool:
        spot = (round(xy[0] / _SPOT_M), round(xy[1] / _SPOT_M), round(heading / _TURN_RAD), sweep)
        is_new, self.has_swept = spot not in self.spots, self.has_swept or sweep
        self.spots.add(spot)
        return is_new

    def _of_scan(self, scan: Scan) -> SurfaceReading:
        angles = scan.sensor.yaw + scan.angle_min + scan.angle_step * np.arange(len(scan.ranges))
        read, reach = scan.ranges > _NEAREST_M, min(scan.range_max, self._reach_m)
        ranges = scan.ranges[read]
        ends = ray_ends(scan.sensor.xy, angles[read], np.minimum(ranges, reach))
        # A ray with no return may have met glass, so it passes through nothing.
        return SurfaceReading(scan.sensor.xy, ends[ranges < reach], ends[np.isfinite(ranges)], True)

    def _of_points(self, origin: Point, points: Array) -> SurfaceReading:
        (low, high), distances = _HEIGHTS_M, np.linalg.norm(points[:, :2] - origin, axis=1)
        counts = (points[:, 2] > low) & (points[:, 2] < high)
        counts &= (distances > _NEAREST_M) & (distances < self._reach_m)
        ends = (np.unique(np.floor(points[counts, :2] / CELL), axis=0) + 0.5) * CELL
        return SurfaceReading(origin, ends, ends, False)
