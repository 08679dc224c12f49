"""What a base's own 3D sensor finds of the obstacles around it, as a voxel layer would."""

import math
from collections.abc import Callable

import numpy as np

from sightline.geometry import Array, Pose
from sightline_sim.worlds.raycast import in_sight
from sightline_sim.worlds.world import HEIGHT_M, STEP_M, World

Coverage = Callable[[Array, Array, Array], Array]  # of offsets forward, left and up

_SPACING_M = 0.05
_SKIN_M = 0.003  # points stand this far off their box, or it would hide them


class Lookout:
    """Holds points along the obstacles' edges, and gives each up when it first comes in sight."""

    def __init__(
        self, world: World, which: Array, height_m: float, range_m: float, covers: Coverage
    ) -> None:
        self._world, self._height_m, self._range_m, self._covers = world, height_m, range_m, covers
        self._points = np.vstack([np.empty((0, 3)), *(_edge_points(world, box) for box in which)])
        self._blockers = np.flatnonzero((world.top > STEP_M) & (world.bottom < HEIGHT_M + 0.1))

    def look(self, pose: Pose) -> Array:
        """The places (n, 2) that are newly seen to be occupied."""
        eye = (pose.x, pose.y, self._height_m)
        dx, dy = self._points[:, 0] - pose.x, self._points[:, 1] - pose.y
        near = np.flatnonzero(dx * dx + dy * dy <= self._range_m**2)
        dx, dy, up = dx[near], dy[near], self._points[near, 2] - self._height_m
        cos, sin = math.cos(pose.yaw), math.sin(pose.yaw)
        seen = near[self._covers(dx * cos + dy * sin, dy * cos - dx * sin, up)]
        if seen.size:
            close = self._world.distances(pose.xy, self._blockers) <= self._range_m
            seen = seen[in_sight(self._world, self._blockers[close], eye, self._points[seen])]
        found = self._points[seen, :2]
        if seen.size:
            self._points = np.delete(self._points, seen, axis=0)
        return found


def _edge_points(world: World, box: int) -> Array:
    """A box's outline, at the top and the bottom of the part that the robot could touch."""
    half_x, half_y = world.half[box] + _SKIN_M
    xs = np.linspace(-half_x, half_x, int(2 * half_x / _SPACING_M) + 2)
    ys = np.linspace(-half_y, half_y, int(2 * half_y / _SPACING_M) + 2)
    x = np.concatenate([xs, xs, np.full_like(ys, -half_x), np.full_like(ys, half_x)])
    y = np.concatenate([np.full_like(xs, -half_y), np.full_like(xs, half_y), ys, ys])
    cos, sin = world.cos[box], world.sin[box]
    outline = np.stack([x * cos - y * sin, x * sin + y * cos], axis=-1) + world.centre[box]
    heights = (min(world.top[box], HEIGHT_M) + _SKIN_M, max(world.bottom[box], STEP_M))
    return np.vstack([np.column_stack([outline, np.full(len(x), z)]) for z in heights])
