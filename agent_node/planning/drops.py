"""Drops in the floor as keep-outs, since Nav2 cannot see one."""

from functools import lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from agent_node.mapping.grid import CELL, distances
from agent_node.mapping.ground import Ground
from agent_node.planning.keep_outs import KeepOut
from sightline.geometry import Array, Point
from sightline.instruction import Constraint
from sightline.settings.mission import RobotSettings

DROP = Constraint(kind="avoid_near", phrases=(), text="a drop in the floor")

_MARGIN_M = 0.25  # from the robot's rim to the edge


def drop_zones(ground: Ground, robot: RobotSettings) -> tuple[KeepOut, ...]:
    return _zones(ground, ground.revision, robot.radius_m + _MARGIN_M)


def unmarked_edge(ground: Ground, robot: RobotSettings, start: Point, end: Point) -> Array:
    """The spots (n, 2) with no floor and no zone yet, that a move would bring within the margin.

    Where nothing shows beyond an edge, it takes a look from close by to make it a drop.
    """
    points = ground.missing_beside(end, robot.radius_m + _MARGIN_M)
    points = points[distances(points, end) < distances(points, start)]
    for zone in drop_zones(ground, robot):
        points = points[~shapely.contains_xy(zone.region, *points.T)]
    return np.asarray(points)


def doubted_floor(ground: Ground, robot: RobotSettings) -> BaseGeometry:
    """Where the robot's centre had better not be, if there is another way."""
    return _doubted(ground, ground.revision, robot.radius_m + _MARGIN_M)


@lru_cache(maxsize=1)
def _zones(ground: Ground, _revision: int, margin_m: float) -> tuple[KeepOut, ...]:
    seen, possible = map(_outline, ground.drops())
    regions = shapely.get_parts(possible.buffer(margin_m, quad_segs=3))
    return tuple(
        KeepOut(DROP, (), seen & region, region, chance=1.0, redrawn=True, least_m=margin_m - CELL)
        for region in regions
        if not region.is_empty
    )


@lru_cache(maxsize=1)
def _doubted(ground: Ground, _revision: int, margin_m: float) -> BaseGeometry:
    return _outline(ground.doubts()).buffer(margin_m, quad_segs=2)


def _outline(centres: Array) -> BaseGeometry:
    """Whole numbers keep the cells' edges exactly on each other, which the quick union needs."""
    x, y = np.floor(centres / CELL).T
    cells = shapely.coverage_union_all(shapely.box(x, y, x + 1, y + 1))
    return shapely.transform(shapely.make_valid(cells).simplify(0.0), lambda xy: xy * CELL)
