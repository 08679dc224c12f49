"""Regulated pure pursuit along one planned path."""

import math

import numpy as np

from sightline.geometry import Array, Point, Pose, bearing, wrap
from sightline_sim.bases.body import TURN_RAD_S
from sightline_sim.bases.costmap import Costmap

Velocity = tuple[float, float]  # forward in m/s, and turning in rad/s
STILL: Velocity = (0.0, 0.0)
NO_PATH = np.empty((0, 2))


class Follower:
    def __init__(self, costmap: Costmap, path: Array, speed_m_s: float) -> None:
        self._costmap, self._speed_m_s, self._path = costmap, speed_m_s, path
        self._points: list[Point] = [(x, y) for x, y in path.tolist()]
        self._rows, self._columns = costmap.cells(path)
        self._planned = costmap.clearance[self._rows, self._columns]
        self._revision = costmap.revision
        self._reached = 0
        self.end = self._points[-1]

    @property
    def rest(self) -> Array:
        """The points (n, 2) that are still to be passed."""
        return self._path[self._reached :]

    def remaining_m(self) -> float:
        return float(np.linalg.norm(np.diff(self.rest, axis=0), axis=1).sum())

    def outdated(self) -> bool:
        """Whether marks made since the plan have blocked, or crowded, the rest of it."""
        if self._revision == self._costmap.revision:
            return False
        self._revision = self._costmap.revision
        rest = self._rows[self._reached :], self._columns[self._reached :]
        now, planned = self._costmap.clearance[rest], self._planned[self._reached :]
        blocked = (now < self._costmap.lethal_m) & (now < planned)
        crowded = (now < self._costmap.lethal_m + 0.1) & (now < planned - 0.06)
        return bool((blocked | crowded | self._costmap.keep_out[rest]).any())

    def command(self, pose: Pose) -> Velocity:
        """Aim at a point further on. The less room there is, the closer it keeps to the path."""
        self._catch_up(pose.xy)
        rest = slice(self._reached, self._reached + 10)
        room = float(self._costmap.clearance[self._rows[rest], self._columns[rest]].min())
        room = min(room, self._costmap.clearance_at(pose.xy)) - self._costmap.lethal_m
        cells_ahead, turn_first = (8, 0.6) if room > 0.12 else (5, 0.4) if room > 0.04 else (3, 0.2)
        carrot = self._points[min(self._reached + cells_ahead, len(self._points) - 1)]
        error = wrap(bearing(pose.xy, carrot) - pose.yaw)
        if abs(error) > turn_first:
            return 0.0, math.copysign(TURN_RAD_S, error)
        # Twice pure pursuit's curvature: it swings less wide of the line to the carrot.
        curvature = 4 * math.sin(error) / max(math.dist(pose.xy, carrot), 0.2)
        speed = min(self._speed_m_s, TURN_RAD_S / max(abs(curvature), 1e-6))
        return speed, speed * curvature

    def _catch_up(self, place: Point) -> None:
        near = range(self._reached, min(self._reached + 6, len(self._points)))
        self._reached = min(near, key=lambda index: math.dist(place, self._points[index]))
