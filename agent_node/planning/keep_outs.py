"""Keep-outs as regions of floor."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from scipy.ndimage import maximum_filter1d
from shapely.affinity import translate
from shapely.geometry.base import BaseGeometry

from agent_node.mapping.grid import CELL
from agent_node.mapping.layers import Layers
from agent_node.mapping.occupancy import Occupancy
from agent_node.objects.evidence import ENOUGH_LEAD
from agent_node.objects.track import Track
from agent_node.planning.thing_outline import SAME_OBSTACLE_M, as_mapped
from sightline.geometry import Point, Pose
from sightline.instruction import Constraint
from sightline.records import Zone
from sightline.settings import Settings
from sightline.spatial.rigid import Rigid

_GATE_MARGIN_M = 0.15  # beyond the robot's radius
_USUAL_DEPTH_SHARE, _MOST_HIDDEN_M = 0.5, 0.7  # of its length; and what that may add
_SQUARE_UP_TO_M = 1.1
_MOST_MISSING_M = 0.3  # is added to the radius of a thing that has only been glimpsed
_LYING_SIZE_M = 1.5  # the usual size of a flat thing whose noun has no prior
ROOM_MARGIN_M = 0.15  # beyond the robot's radius, so that none of its body is in the room
_WAY_OUT_M = 0.8  # to each side of the track that led into a room
_OUTLINE_TOLERANCE_M = 0.02
ON_THE_LINE_M = 1.5 * CELL

# Rays from a thing to the walls of its room.
_RAYS = 72
_RAY_START_M, _RAY_SPARE_M = 0.15, 0.6
_TALL_THING_M, _TALL_THING_PAD_M = 0.9, 0.25  # a tall thing is in the map as a wall
_CLOSING_RAYS = (13, 11)  # a lamp or a pillar stops fewer rays than this, and a wall stops more


def bars_all(constraint: Constraint) -> bool:
    """Whether it is a keep-out from every instance: "the rugs", "any chair"."""
    return constraint.kind == "avoid_near" and constraint.phrases[0].plural


@dataclass(frozen=True, eq=False)
class KeepOut:
    constraint: Constraint
    things: tuple[Track, ...]
    core: BaseGeometry  # the thing's footprint, or the line across the gap
    region: BaseGeometry  # where the robot's centre must not be
    chance: float  # that this is the place meant
    way_out: BaseGeometry | None = None  # of a room: the floor by which a robot in it may leave
    redrawn: bool = False  # at every step, as a room is, and so not kept
    least_m: float = CELL  # from the core: a robot that is in the region comes no nearer
    standing: bool = False  # it is a no-go zone of the place, and not of the instruction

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
            region = gate.buffer(settings.robot.radius_m + _GATE_MARGIN_M, quad_segs=4)
            return cls(constraint, things, gate, region, chance)
        thing = things[0]
        pad = settings.mission.keep_out_m + missing_radius(thing)
        local = floor.near(np.array([thing.front]), 3 * thing.radius + pad + 2 * _RAY_SPARE_M)
        parts = [_with_unseen_side(thing, local), as_mapped(thing, local)]
        outline = shapely.GeometryCollection(parts).convex_hull
        near = outline.buffer(pad, quad_segs=6) & _its_rooms(thing, pad, local)
        region = shapely.Polygon(max(shapely.get_parts(near), key=lambda part: part.area).exterior)
        return cls(constraint, things, thing.footprint, region, chance)

    @classmethod
    def of_room(
        cls,
        constraint: Constraint,
        room: BaseGeometry,
        chance: float,
        track: Sequence[Point],
        radius_m: float,
    ) -> "KeepOut":
        """A robot in it leaves by the way that it came, or by any if it began there."""
        region = room.buffer(radius_m + ROOM_MARGIN_M, quad_segs=4)
        outside = np.flatnonzero(~shapely.contains_xy(region, *np.transpose(track)))
        way_out = region
        if len(outside):
            way_out = shapely.multipoints(track[outside[-1] :]).buffer(_WAY_OUT_M, quad_segs=2)
        return cls(constraint, (), room, region, chance, way_out=way_out, redrawn=True)

    def carried(self, old: Pose, new: Pose) -> "KeepOut":
        """The zone moved rigidly with the robot, from pose `old` to pose `new`.

        It is no longer tied to its things, so no later look can move it.
        """
        return replace(self.moved(Rigid.between(old, new)), things=(), redrawn=False)

    def moved(self, move: Rigid) -> "KeepOut":
        core, region = move.shape(self.core), move.shape(self.region)
        return replace(self, core=core, region=region, way_out=self.way_out and region)

    @property
    def firm(self) -> bool:
        """Whether it is located, and so never entered. Any other is avoided if there is a way."""
        return self.chance >= 1

    @property
    def lead(self) -> float:
        """The least `Evidence.lead` of its things."""
        return min((thing.evidence.lead for thing in self.things), default=math.inf)

    @property
    def is_proven(self) -> bool:
        """Whether it is located, at things that are too well seen to be lookalikes."""
        return self.firm and self.lead >= ENOUGH_LEAD

    @property
    def name(self) -> str:
        """For a sentence."""
        text = self.constraint.text
        return f'the keep-out "{text}"' if self.constraint.phrases else text

    def outlines(self) -> list[Zone]:
        """A `Zone` has no holes, so a drop all round the robot is several."""
        rims = (
            shapely.get_coordinates(piece)[:-1].round(3).tolist()
            for piece in _without_holes(self.region.simplify(_OUTLINE_TOLERANCE_M))
        )
        return [Zone(text=self.constraint.text, polygon=tuple(map(tuple, rim))) for rim in rims]

    def barred(self, robot: Point) -> BaseGeometry:
        """A robot that finds itself inside may leave, but go no deeper and never across."""
        here = shapely.Point(robot)
        if self.region.distance(here) > CELL:
            return self.region
        if self.way_out:
            return self.region - self.way_out
        depth = self.core.distance(here)
        if depth < ON_THE_LINE_M:  # either way off it will do
            return (self.region & self.core.buffer(CELL)) - here.buffer(3 * CELL)
        return self.region & self.core.buffer(max(depth - CELL, min(depth, self.least_m)))


def _without_holes(region: BaseGeometry) -> list[BaseGeometry]:
    pieces: list[BaseGeometry] = []
    for part in shapely.get_parts(region):
        solid = shapely.constrained_delaunay_triangles(part) if part.interiors else part
        pieces.extend(shapely.get_parts(solid))
    return pieces


def missing_radius(thing: Track) -> float:
    """What a thing lacks of its noun's usual size, if it may have shown only in part.

    A close look and the map show the whole of a standing thing, but not the whole of a rug.
    """
    usual = thing.prior.size if thing.prior else _LYING_SIZE_M * thing.is_lying
    if thing.best.close and not thing.is_lying:
        return 0.0
    return float(np.clip(usual / 2 - thing.radius, 0.0, _MOST_MISSING_M))


def _with_unseen_side(thing: Track, floor: Layers) -> BaseGeometry:
    """Its footprint, drawn out away from the camera to the depth that so wide a thing may have.

    A long thing is taken to be half as deep. Where the map allows it, a short one may be square.
    """
    heading = thing.best.detection.bearing
    away, width = np.array([math.cos(heading), math.sin(heading)]), 2 * thing.radius
    seen = float(np.ptp(shapely.get_coordinates(thing.footprint) @ away))

    def drawn_out(depth: float) -> BaseGeometry:
        far_side = translate(thing.footprint, *(np.clip(depth - seen, 0.0, _MOST_HIDDEN_M) * away))
        return shapely.GeometryCollection([thing.footprint, far_side]).convex_hull

    usual = drawn_out(_USUAL_DEPTH_SHARE * width)
    cells = floor.grid.cells_in(drawn_out(min(width, _SQUARE_UP_TO_M)).buffer(CELL / 2))
    possible = floor.grid.centres(*cells)[thing.is_lying | (floor.occupied | ~floor.known)[cells]]
    return shapely.GeometryCollection([usual, shapely.MultiPoint(possible)]).convex_hull


def _its_rooms(thing: Track, pad: float, floor: Layers) -> BaseGeometry:
    """Each room that it was seen from. Two things back to back at a wall may be taken for one."""
    rooms: BaseGeometry = _its_room(thing, thing.front, pad, floor)
    for observation in thing.views:
        beside = (
            observation.close and thing.footprint.distance(observation.footprint) < SAME_OBSTACLE_M
        )
        if beside and not rooms.contains(shapely.Point(observation.front)):
            rooms |= _its_room(thing, observation.front, pad, floor).buffer(CELL, quad_segs=1)
    return rooms


def _its_room(thing: Track, front: Point, pad: float, floor: Layers) -> shapely.Polygon:
    """The floor round a thing as far as the walls, since the room next door is not near it."""
    angles = np.linspace(0, math.tau, _RAYS, endpoint=False)
    rays = np.column_stack([np.cos(angles), np.sin(angles)])
    ranges = np.arange(_RAY_START_M, 2 * thing.radius + pad + _RAY_SPARE_M, CELL / 2)
    points = front + rays[:, None] * ranges[:, None]
    walled = floor.walls[floor.grid.cells(points)]
    if thing.top - thing.bottom > _TALL_THING_M:
        itself = thing.footprint.buffer(_TALL_THING_PAD_M)
        walled &= ~shapely.contains_xy(itself, *np.moveaxis(points, -1, 0))
    reach = np.where(walled.any(axis=1), ranges[walled.argmax(axis=1)], ranges[-1])
    widen, narrow = _CLOSING_RAYS
    reach = -maximum_filter1d(-maximum_filter1d(reach, widen, mode="wrap"), narrow, mode="wrap")
    return shapely.Polygon(front + rays * (reach[:, None] + CELL))
