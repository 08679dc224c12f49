"""Plane geometry. Metres and radians, in the map frame unless a name says otherwise."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

MAX_COORDINATE_M = 1e7  # room for UTM

Array = NDArray[Any]
Point = tuple[float, float]
Point3 = tuple[float, float, float]


class Pose(NamedTuple):
    """A place on the floor and a heading."""

    x: float
    y: float
    yaw: float

    @property
    def xy(self) -> Point:
        return (self.x, self.y)


def wrap(angle: float) -> float:
    """The same angle in [-pi, pi)."""
    return (angle + math.pi) % math.tau - math.pi


def bearing(origin: Point, target: Point) -> float:
    return math.atan2(target[1] - origin[1], target[0] - origin[0])


def ahead(origin: Point, heading: float, distance: float) -> Point:
    return (origin[0] + distance * math.cos(heading), origin[1] + distance * math.sin(heading))


def distance_to_segment(points: Array, a: Point, b: Point) -> Array:
    """Distance from each of `points` (..., 2) to the segment from `a` to `b`."""
    along = np.subtract(b, a)
    offset = points - np.asarray(a)
    share = np.clip(offset @ along / max(float(along @ along), 1e-12), 0.0, 1.0)
    return np.asarray(np.linalg.norm(offset - share[..., None] * along, axis=-1))
