"""The challenge's base, which moves every way point away from obstacles before driving to it."""

from functools import lru_cache

import cv2
import numpy as np

from agent_node.mapping.occupancy import Occupancy
from agent_node.planning.fit import room_needed
from sightline.events import Terrain
from sightline.geometry import Array, Point
from sightline.settings.mission import RobotSettings

_TERRAIN_STANDOFF_M = 0.75
UNMOVED_FROM_M = 5.0  # a way point further off is left as it is
_ARRIVAL_M = 0.3  # it stops this far short
_PULL = 0.5  # how much the base favours a point near the robot
_PRESSED_M = 0.15  # from the robot's rim to an obstacle on the map


def is_pressed(xy: Point, floor: Occupancy, robot: RobotSettings) -> bool:
    """Whether it is so near an obstacle that it may touch as it sets off, still turning."""
    return bool(floor.clearance_at(np.array([xy]))[0] - room_needed(robot) < _PRESSED_M)


@lru_cache(maxsize=1)
def obstacles_of(terrain: Terrain) -> Array:
    """As points (n, 2)."""
    cells = np.argwhere(terrain.cells == 100)[:, ::-1] + 0.5
    return np.asarray(cells * terrain.resolution + terrain.origin.xy)


def roomy_floor(terrain: Terrain) -> Array:
    """The points (n, 2) that the base may move a way point to."""
    open_cells = (terrain.cells != 100).view(np.uint8)
    room = cv2.distanceTransform(open_cells, cv2.DIST_L2, 5) * terrain.resolution
    rows, columns = np.nonzero((terrain.cells == 0) & (room >= _TERRAIN_STANDOFF_M))
    cells = np.column_stack([columns, rows]) + 0.5
    return np.asarray(cells * terrain.resolution + terrain.origin.xy)


def predict_targets(way_points: Array, robot: Point, roomy: Array) -> Array:
    """For each way point, the point of `roomy` that the base would move it to."""
    to_way_point = np.linalg.norm(way_points[:, None] - roomy, axis=-1)
    costs = to_way_point + _PULL * np.linalg.norm(roomy - robot, axis=1)
    return np.asarray(roomy[np.argmin(costs, axis=1)])


def predict_rests(targets: Array, robot: Point) -> Array:
    """Where the base comes to rest on a straight run to each target: short of it."""
    offsets = targets - robot
    lengths = np.maximum(np.linalg.norm(offsets, axis=1, keepdims=True), 1e-6)
    return np.asarray(robot + offsets * np.maximum(1 - _ARRIVAL_M / lengths, 0.0))
