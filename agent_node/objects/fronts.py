"""A thing's front: a point in the air on its side of any wall."""

import math
from collections.abc import Iterable

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sightline.geometry import Point, ahead, bearing

FRONT_M = 0.4  # from a thing to the point in the air that stands for its side of any wall

_FLAT_LENGTH_M = 0.4  # at least
_FLAT_DEPTH_M = 0.3  # at most
_FLAT_ASPECT = 0.25  # depth over length, at most


def front_of_solid(middle: Point, outline: BaseGeometry, seen_from: Point) -> Point:
    """From its face, as the middle of a large thing is behind what the map takes for a wall."""
    sight = shapely.LineString([middle, seen_from])
    inside = (sight & outline).length
    return ahead(middle, bearing(middle, seen_from), min(inside + FRONT_M, sight.length))


def normal_if_flat(envelope: BaseGeometry) -> float | None:
    """The bearing square to the face of a rectangle that is long and thin."""
    sides = np.diff(shapely.get_coordinates(envelope), axis=0)
    if not len(sides):
        return None
    x, y = sides[np.hypot(*sides.T).argmax()]
    length = math.hypot(x, y)
    deepest = min(_FLAT_ASPECT * length, _FLAT_DEPTH_M)
    flat = length > _FLAT_LENGTH_M and envelope.area / length < deepest
    return math.atan2(x, -y) if flat else None


def front_of_flat(middle: Point, normal: float, seen_from: Iterable[Point]) -> Point:
    """All the views decide, since one from almost along its wall says little of its side."""
    facing = sum(math.cos(bearing(middle, spot) - normal) for spot in seen_from) > 0
    return ahead(middle, normal + (0.0 if facing else math.pi), FRONT_M)
