"""The challenge's base, which moves every way point away from obstacles before driving to it."""

import numpy as np

from sightline.geometry import Array, Point
from sightline.settings.mission import RobotSettings

_STANDOFF = 0.75
_MAP_ERROR = 0.05
_PULL = 0.5  # how much the base favours a point near the robot


def standoff_for(robot: RobotSettings) -> float:
    """The least room round a place that the base will stop at."""
    return _STANDOFF + _MAP_ERROR if robot.kind == "panorama" else 0.0


def predict_stops(way_points: Array, robot: Point, roomy: Array) -> Array:
    """For each way point, the index of the point of `roomy` that the base would drive to."""
    to_way_point = np.linalg.norm(way_points[:, None] - roomy, axis=-1)
    return np.asarray(np.argmin(to_way_point + _PULL * np.linalg.norm(roomy - robot, axis=1), 1))
