"""Keep-outs as regions of floor."""

import math
from dataclasses import dataclass, replace

import numpy as np
import shapely
from scipy.ndimage import maximum_filter1d
from shapely.affinity import rotate, translate
from shapely.geometry.base import BaseGeometry

from agent_node.mapping.grid import CELL
from agent_node.mapping.occupancy import Occupancy
from agent_node.objects.track import Track
from sightline.geometry import Point, Pose
from sightline.instruction import Constraint
from sightline.records import Zone
from sightline.settings import Settings

_GATE_MARGIN = 0.15  # beyond the robot's radius


@dataclass(frozen=True, eq=False)
class KeepOut:
    constraint: Constraint
    things: tuple[Track, ...]
    core: BaseGeometry  # the thing's footprint, or the line across the gap
    region: BaseGeometry  # where the robot's centre must not be
    chance: float  # 1 once it is located. One that is only possible is avoided if there is a way.

    @classmethod
    def around(
        cls,
        constraint: Constraint,
        things: tuple[Track, ...],
        chance: float,
        floor: Occupancy,
        settings: Settings,
    ) -> "KeepOut":
        if len(things) == 2:
            gate = shapely.LineString([thing.centre for thing in things])
            region = gate.buffer(settings.robot.radius_m + _GATE_MARGIN, quad_segs=4)
            return cls(constraint, things, gate, region, chance)
        thing, pad = things[0], settings.mission.keep_out_m
        near = thing.footprint.buffer(pad, quad_segs=6) & _its_room(thing, pad, floor)
        region = max(shapely.get_parts(near), key=lambda part: part.area)
        return cls(constraint, things, thing.footprint, region, chance)

    @property
    def firm(self) -> bool:
        return self.chance == 1.0

    def carried(self, old: Pose, new: Pose) -> "KeepOut":
        """The zone that lies from `new` as this one lay from `old`. No later look can move it."""

        def carry(shape: BaseGeometry) -> BaseGeometry:
            turned = rotate(shape, new.yaw - old.yaw, origin=old.xy, use_radians=True)
            return translate(turned, new.x - old.x, new.y - old.y)

        return replace(self, things=(), core=carry(self.core), region=carry(self.region))

    def zone(self) -> Zone:
        rim = shapely.get_coordinates(self.region.simplify(0.02))[:-1]
        return Zone(text=self.constraint.text, polygon=tuple(map(tuple, rim.round(3).tolist())))

    def barred(self, robot: Point) -> BaseGeometry:
        """A robot that finds itself inside may leave, but go no deeper and never across."""
        here = shapely.Point(robot)
        if self.region.distance(here) > CELL:
            return self.region
        depth = self.core.distance(here)
        if depth < 1.5 * CELL:  # it stands on the very line, and either way off it will do
            return (self.region & self.core.buffer(CELL)) - here.buffer(3 * CELL)
        return self.region & self.core.buffer(max(depth - CELL, CELL))


def _its_room(thing: Track, pad: float, floor: Occupancy) -> shapely.Polygon:
    """The floor round a thing as far as the walls, since the room next door is not near it."""
    angles = np.linspace(0, math.tau, 72, endpoint=False)
    rays = np.column_stack([np.cos(angles), np.sin(angles)])
    ranges = np.arange(0.15, 2 * thing.radius + pad + 0.6, CELL / 2)
    points = thing.front + rays[:, None] * ranges[:, None]
    walled = floor.walls[floor.grid.cells(points)]
    if thing.top - thing.bottom > 0.9:  # a tall thing is in the map as a wall
        walled &= ~shapely.contains_xy(thing.footprint.buffer(0.25), *np.moveaxis(points, -1, 0))
    reach = np.where(walled.any(axis=1), ranges[walled.argmax(axis=1)], ranges[-1])
    # A lamp or a pillar stops a few rays, and a wall stops many.
    reach = -maximum_filter1d(-maximum_filter1d(reach, 13, mode="wrap"), 11, mode="wrap")
    return shapely.Polygon(thing.front + rays * (reach[:, None] + CELL))
