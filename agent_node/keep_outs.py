"""Keep-outs as regions of floor."""

from dataclasses import dataclass, replace

import numpy as np
import shapely
from shapely.affinity import rotate, translate

from agent_node.grid import CELL, Grid
from agent_node.track import Track
from sightline.geometry import Array, Point, Pose
from sightline.instruction import Constraint
from sightline.records import Zone
from sightline.settings import Settings

_GATE_MARGIN = 0.25  # beyond the robot's radius


@dataclass(frozen=True, eq=False)
class KeepOut:
    constraint: Constraint
    things: tuple[Track, ...]
    core: shapely.Geometry  # the thing's footprint, or the line across the gap
    pad: float
    chance: float  # 1 once it is located. One that is only possible is avoided if there is a way.

    @property
    def firm(self) -> bool:
        return self.chance == 1.0

    @classmethod
    def around(
        cls, constraint: Constraint, things: tuple[Track, ...], chance: float, settings: Settings
    ) -> "KeepOut":
        if len(things) == 1:
            return cls(constraint, things, things[0].footprint, settings.mission.keep_out_m, chance)
        gate = shapely.LineString([thing.centre for thing in things])
        return cls(constraint, things, gate, settings.robot.radius_m + _GATE_MARGIN, chance)

    def carried(self, old: Pose, new: Pose) -> "KeepOut":
        """The zone that lies from `new` as this one lay from `old`. No later look can move it."""
        turned = rotate(self.core, new.yaw - old.yaw, origin=old.xy, use_radians=True)
        return replace(self, things=(), core=translate(turned, new.x - old.x, new.y - old.y))

    def zone(self) -> Zone:
        rim = shapely.get_coordinates(self.core.buffer(self.pad, quad_segs=4))[:-1]
        return Zone(text=self.constraint.text, polygon=tuple(map(tuple, rim.round(3).tolist())))

    def barred_within(self, robot: Point) -> float:
        """A robot that finds itself inside may leave, but go no deeper and never across."""
        inside = float(self.core.distance(shapely.Point(robot))) - CELL
        return min(self.pad, max(inside, CELL))

    def cells(self, grid: Grid, robot: Point) -> tuple[tuple[Array, ...], tuple[Array, ...]]:
        """The cells that the robot may not enter, and all the cells inside."""
        bounds = np.reshape(self.core.bounds, (2, 2)) + np.array([[-self.pad], [self.pad]])
        (bottom, top), (left, right) = grid.cells(bounds)
        rows, columns = np.mgrid[bottom : top + 1, left : right + 1].reshape(2, -1)
        distance = shapely.distance(self.core, shapely.points(grid.centres(rows, columns)))
        barred = distance < self.barred_within(robot)
        costly = distance < self.pad
        return (rows[barred], columns[barred]), (rows[costly], columns[costly])
