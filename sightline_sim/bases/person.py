"""The person who stands for a while in the first narrow gap that the base is about to pass."""

import math

import numpy as np

from sightline.geometry import Array, Pose
from sightline_sim.bases.costmap import RESOLUTION_M, Costmap, true_map
from sightline_sim.worlds.raycast import unit_vectors
from sightline_sim.worlds.visited import VisitedWorld

STAY_S = 20.0
GAP_M = 1.5  # a gap is narrower than this

_AHEAD_M = (0.7, 1.6)  # the person steps in this far from the robot, which leaves it room to stop
_THROUGH_M = 0.2  # the path goes on at least this far past the gap
_OPEN_BEYOND_M = 0.8  # and so does the free floor, which tells a gap from a room's corner
_SLANTS = np.radians(np.arange(-45, 46, 15))  # of the ways through a gap, from the path's heading
_STEPS_M = np.arange(0.0, GAP_M + RESOLUTION_M, RESOLUTION_M / 2)
_PERIOD_S = 0.3


class Person:
    """Comes once in a run. On leaving, it takes its marks off the base's costmap."""

    def __init__(self, world: VisitedWorld, costmap: Costmap) -> None:
        self._world, self._costmap = world, costmap
        self._occupied = true_map(world).cells != 0
        self._looked_at = -math.inf
        self._came_at: float | None = None
        self._own_cells: Array | None = None

    def update(self, time: float, robot: Pose, path: Array) -> None:
        """`path` (n, 2) is what the base has still to drive."""
        if self._came_at is None:
            if abs(time - self._looked_at) >= _PERIOD_S - 1e-6:
                self._looked_at = time
                if gap := self._gap_ahead(robot, path):
                    self._come(time, gap)
        elif self._own_cells is not None and time - self._came_at >= STAY_S - 1e-6:
            self._world.set_person(None)
            self._costmap.unmark(self._own_cells)
            self._own_cells = None

    def _come(self, time: float, gap: Pose) -> None:
        self._world.set_person(gap)
        box = self._world.boxes[-1]
        spread = (box.corners - gap.xy) * 1.5 + gap.xy  # marks fall in the cells round it too
        covered = self._costmap.draw([spread]).cells != 0
        self._own_cells = covered & ~self._occupied & (self._costmap.clearance > 0)
        self._came_at = time

    def _gap_ahead(self, robot: Pose, path: Array) -> Pose | None:
        """The middle of the narrowest gap on the next stretch of the path, and the way through."""
        steps = np.diff(path, axis=0)
        along = np.cumsum(np.hypot(*steps.T))
        if not along.size:
            return None
        near = (along <= _AHEAD_M[1]) & (along <= along[-1] - _THROUGH_M)
        points = path[1:][near, None]
        headings = np.arctan2(steps[near, 1], steps[near, 0])[:, None] + _SLANTS
        left, right = (
            self._free_m(points, headings + side) for side in (math.pi / 2, -math.pi / 2)
        )
        middles = points + unit_vectors(headings + math.pi / 2) * (left - right)[..., None] / 2
        fits = (left + right < GAP_M) & (np.minimum(left, right) > 0)
        fits &= np.linalg.norm(middles - robot.xy, axis=-1) >= _AHEAD_M[0]
        fits &= self._free_m(middles, headings) >= _OPEN_BEYOND_M
        if not fits.any():
            return None
        best = np.where(fits, left + right, np.inf).argmin()
        x, y = middles.reshape(-1, 2)[best].tolist()
        return Pose(x, y, float(headings.flat[best]))

    def _free_m(self, points: Array, headings: Array) -> Array:
        """How far the floor is free from each point, up to a little over `GAP_M`."""
        rays = points[..., None, :] + unit_vectors(headings)[..., None, :] * _STEPS_M[:, None]
        cells = np.ravel_multi_index(
            self._costmap.cells(rays.reshape(-1, 2)), self._costmap.shape, mode="clip"
        )
        blocked = self._occupied.take(cells).reshape(rays.shape[:-1])
        return np.asarray(np.where(blocked, _STEPS_M, _STEPS_M[-1]).min(axis=-1))
