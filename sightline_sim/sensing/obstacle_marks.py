"""What a base's own 3D sensor finds of the obstacles around it, as a voxel layer would."""

import math
from collections.abc import Callable

import numpy as np

from sightline.geometry import Array, Pose
from sightline_sim.worlds.world import World

Coverage = Callable[[Array, Array, Array], Array]  # of offsets forward, left and up


class Lookout:
    """Holds points along the obstacles' edges, and gives each up when it first comes in sight."""

    def __init__(
        self, world: World, which: Array, height_m: float, range_m: float, covers: Coverage
    ) -> None:
        self._world, self._height_m, self._range_m, self._covers = world, height_m, range_m, covers
        points = world.outline(which)
        self._points = points[np.argsort(points[:, 0])]  # a building has too many to try them all
        self._x, self._is_new = self._points[:, 0].copy(), np.ones(len(points), bool)

    def look(self, pose: Pose) -> Array:
        """The places (n, 2) that are newly seen to be occupied, and those of passing obstacles."""
        first, last = np.searchsorted(self._x, (pose.x - self._range_m, pose.x + self._range_m))
        near = first + np.flatnonzero(self._is_new[first : last + 1])
        seen = near[self._seen(pose, self._points[near])]
        self._is_new[seen] = False
        found, passing = self._points[seen, :2], self._world.passing_outline()
        return np.vstack([found, passing[self._seen(pose, passing), :2]]) if len(passing) else found

    def _seen(self, pose: Pose, points: Array) -> Array:
        return in_view(self._world, pose, points, self._height_m, self._range_m, self._covers)


def in_view(
    world: World, pose: Pose, points: Array, height_m: float, range_m: float, covers: Coverage
) -> Array:
    """The indices of the points (n, 3) that a sensor at that height can see."""
    dx, dy = points[:, 0] - pose.x, points[:, 1] - pose.y
    near = np.flatnonzero(dx * dx + dy * dy <= range_m**2)
    dx, dy, up = dx[near], dy[near], points[near, 2] - height_m
    cos, sin = math.cos(pose.yaw), math.sin(pose.yaw)
    seen = near[covers(dx * cos + dy * sin, dy * cos - dx * sin, up)]
    if seen.size:
        seen = seen[world.in_sight((*pose.xy, height_m), points[seen])]
    return np.asarray(seen)
