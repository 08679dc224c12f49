"""The challenge base's terrain map: what its lidar has lately seen, or saw close by."""

import math

import cv2
import numpy as np

from sightline.geometry import Array, Point, Pose
from sightline_sim.sensing.obstacle_marks import in_view
from sightline_sim.sensing.panorama_sensors import LIDAR_HEIGHT_M, lidar_covers
from sightline_sim.worlds import raycast
from sightline_sim.worlds.world import World

RANGE_M = 5.0
LOWEST_M, HIGHEST_M = 0.05, 1.5  # of an obstacle
KEPT_S, KEPT_WITHIN_M = 1.5, 1.6  # a point is forgotten once it is both older and further off
FLOOR_CELL_M = 0.1

_FRESH_S = 0.9  # a point this new is not looked for again
_ANGLES = np.linspace(0, math.tau, 180, endpoint=False)


class TerrainMap:
    def __init__(self, world: World) -> None:
        self._world = world
        solid = np.flatnonzero((world.top > LOWEST_M) & (world.bottom < HIGHEST_M))
        self._edges = world.outline(solid)
        self._edge_seen_at = np.full(len(self._edges), -np.inf)
        self._corner, far = map(np.array, world.bounds(RANGE_M + 1))
        columns, rows = np.ceil((far - self._corner) / FLOOR_CELL_M).astype(int)
        self._floor_seen_at = np.full((rows, columns), -np.inf, np.float32)
        self._covered = np.zeros((rows, columns), np.uint8)  # a bed's top is not floor
        polygons, points = world.footprints()
        for polygon in polygons:
            cv2.fillPoly(self._covered, [self._cells(polygon)], (1,))
        self._covered[tuple(self._cells(points).T[::-1])] = 1
        cells = np.argwhere(self._covered == 0)  # nor is a hole in the floor
        holes = ~world.supports((cells[:, ::-1] + 0.5) * FLOOR_CELL_M + self._corner)
        self._covered[tuple(cells[holes].T)] = 1
        self._still: tuple[object, float] = None, 0.0  # the pose and the world, and since when
        self.obstacles: Array = np.empty((0, 2))
        self.floor: Array = np.empty((0, 2))

    def update(self, time: float, pose: Pose) -> None:
        state, since = self._still
        if state != (pose, self._world.revision):
            self._still = (pose, self._world.revision), time
        elif time - since > 2 * KEPT_S:  # nothing more can change
            return
        self._update_obstacles(time, pose)
        self._update_floor(time, pose)

    def _update_obstacles(self, time: float, pose: Pose) -> None:
        seen_at, distance = self._edge_seen_at, np.hypot(*(self._edges[:, :2] - pose.xy).T)
        _forget(seen_at, time, distance)
        close = (distance < KEPT_WITHIN_M / 2) & np.isfinite(seen_at)
        stale = np.flatnonzero((abs(time - seen_at) > _FRESH_S) & (distance < RANGE_M) & ~close)
        seen_at[stale[self._shows(pose, self._edges[stale])]] = time
        passing = self._world.passing_outline()
        held = self._edges[np.isfinite(seen_at)], passing[self._shows(pose, passing)]
        self.obstacles = np.vstack(held)[:, :2]

    def _update_floor(self, time: float, pose: Pose) -> None:
        corners = self._cells(np.add(pose.xy, [[-RANGE_M], [RANGE_M]])).clip(min=0)
        window = np.s_[corners[0, 1] : corners[1, 1], corners[0, 0] : corners[1, 0]]
        seen_at = self._floor_seen_at[window]
        rows, columns = np.indices(seen_at.shape)
        xy = (np.dstack([columns, rows]) + corners[0] + 0.5) * FLOOR_CELL_M + self._corner
        dx, dy = xy[..., 0] - pose.x, xy[..., 1] - pose.y
        _forget(seen_at, time, np.hypot(dx, dy))
        reach = np.minimum(self._world.ranges((*pose.xy, LIDAR_HEIGHT_M), _ANGLES), RANGE_M)
        swept = np.zeros(seen_at.shape, np.uint8)
        outline = self._cells(raycast.unit_vectors(_ANGLES) * reach[:, None] + pose.xy)
        cv2.fillPoly(swept, [outline - corners[0]], (1,))
        cos, sin = math.cos(pose.yaw), math.sin(pose.yaw)
        lit = lidar_covers(dx * cos + dy * sin, dy * cos - dx * sin, np.array(-LIDAR_HEIGHT_M))
        seen_at[(swept > self._covered[window]) & lit] = time
        self.floor = xy[np.isfinite(seen_at)]

    def _shows(self, pose: Pose, points: Array) -> Array:
        return in_view(self._world, pose, points, LIDAR_HEIGHT_M, RANGE_M, lidar_covers)

    def _cells(self, points: Array | Point) -> Array:
        """Columns and rows."""
        return np.asarray(np.floor((points - self._corner) / FLOOR_CELL_M), np.int32)


def _forget(seen_at: Array, time: float, distance: Array) -> None:
    seen_at[(abs(time - seen_at) > KEPT_S) & (distance > KEPT_WITHIN_M)] = -np.inf
