"""A scene's annotation as a place. The robot's own code may never read one."""

import math
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from agent_node.mapping.derived import distance_to
from agent_node.mapping.grid import CELL
from agent_node.mapping.occupancy import Occupancy
from agent_node.place.packing import pack
from sightline.errors import InputError
from sightline.geometry import Array, ahead
from sightline.language.nouns import canonical_noun
from sightline.place import Place, Remembered
from sightline.records import Lift, OrientedBox
from sightline.settings.mission import RobotSettings
from sightline.truth.scene import Box, find_file, read_boxes

MAX_SPAN_M = 200.0

_EYE_LEVEL_M = 1.1  # what reaches it blocks the view, as in a robot's own map
_THICKEST_WALL_M = 0.6  # a thicker "wall" is the box round several
_MARGIN_M = 1.5  # of floor round a scene that has none of its own
_FRONT_M, _SEEN_FROM_M = 0.3, 1.0  # from a thing's face
_AMPLE_M = 0.6  # of open air, in front of a thing
_LEAST_SIZE_M = 0.05


def annotated_place(path: Path, robot: RobotSettings) -> Place:
    """Its map is of the `world.txt` beside it, or else of its own boxes, which may lack walls."""
    boxes, world = read_boxes(path), find_file(path.parent, "world.txt")
    solids = read_boxes(world) if world else [box for box in boxes if not _is_hollow(box)]
    corners = np.vstack([box.corners for box in (*boxes, *solids)])
    if np.ptp(corners, axis=0).max() > MAX_SPAN_M:
        raise InputError(f"{path}: spans over the limit of {MAX_SPAN_M:g} m; lengths are in metres")
    floor, now = _floor(solids, corners, robot), time.time()
    facings = _facings(boxes, solids, floor)
    things = tuple(_thing(box, side, now) for box, side in zip(boxes, facings, strict=True))
    return Place(floor=pack(floor.save()), things=things)


def _is_wall(box: Box) -> bool:
    return canonical_noun(box.label).endswith("wall")


def _is_hollow(box: Box) -> bool:
    return _is_wall(box) and min(box.size[:2]) > _THICKEST_WALL_M


def _plan(box: Box) -> BaseGeometry:
    return shapely.MultiPoint(box.corners).convex_hull


def _floor(solids: Sequence[Box], corners: Array, robot: RobotSettings) -> Occupancy:
    floor = Occupancy(robot, tuple(corners[0]))
    grid, around = floor.grid, shapely.MultiPoint(corners).convex_hull.buffer(_MARGIN_M)
    grid.hold(shapely.get_coordinates(around))
    mapped, seen_over = grid.layer("mapped", np.int8(0)), grid.layer("seen_over", np.int8(0))
    level = [_plan(box) for box in solids if canonical_noun(box.label) == "floor"]
    ground = grid.cells_in(shapely.union_all(level).buffer(CELL) if level else around)
    mapped[ground], seen_over[ground] = -1, 1
    for box in solids:
        if box.top > robot.step_m and box.bottom < robot.height_m:
            cells = grid.cells_in(_plan(box).buffer(CELL / 2, quad_segs=1))
            mapped[cells] = 1
            if box.top > _EYE_LEVEL_M:
                seen_over[cells] = -1
    return floor


def _facings(boxes: Sequence[Box], solids: Sequence[Box], floor: Occupancy) -> Array:
    """For each box, which of its four sides it would be seen from: its own side of any wall."""
    centres = np.array([box.center[:2] for box in boxes])[:, None]
    angles = np.array([box.yaw for box in boxes])[:, None] + np.arange(4) * math.pi / 2
    reaches = np.array([box.size[:2] * 2 for box in boxes]) / 2 + _FRONT_M
    fronts = centres + reaches[..., None] * np.dstack([np.cos(angles), np.sin(angles)])
    lines = np.asarray(shapely.linestrings(np.stack(np.broadcast_arrays(centres, fronts), axis=2)))
    walls = [_plan(box) for box in solids if _is_wall(box) and box.bottom < _EYE_LEVEL_M < box.top]
    walled = np.zeros(lines.shape, bool)
    walled.flat[shapely.STRtree(walls).query(lines.ravel(), "crosses")[0]] = True
    closed = ~floor.known
    closed[floor.grid.cells_in(shapely.union_all(walls).buffer(CELL / 2, quad_segs=1))] = True
    cells, free = floor.grid.cells(fronts), floor.known & ~floor.occupied
    air = np.minimum(distance_to(closed)[cells], _AMPLE_M)
    to_floor = np.minimum(distance_to(free)[cells], _AMPLE_M)
    return np.asarray((air - to_floor / 4 - walled).argmax(axis=1))


def _thing(box: Box, side: int, now: float) -> Remembered:
    centre, heading = box.center[:2], box.yaw + side * math.pi / 2
    face = ahead(centre, heading, box.size[side % 2] / 2)
    lift = Lift(
        position=(*face, box.center[2]),
        outline=tuple(map(tuple, box.corners.tolist())),
        extent=box.size[1 - side % 2],
        bottom=box.bottom,
        top=box.top,
        height=box.size[2],
        range=_SEEN_FROM_M,
    )
    noun = canonical_noun(box.label)
    return Remembered(
        id=str(box.id),
        names={noun: 1.0},
        presence=1.0,
        noun=noun,
        position=box.center,
        radius=math.hypot(*box.size[:2]) / 2,
        size=max(*box.size, _LEAST_SIZE_M),
        front=ahead(face, heading, _FRONT_M),
        lift=lift,
        seen_from=ahead(face, heading, _SEEN_FROM_M),
        belief=1.0,
        seen_at=now,
        checked=True,
        box=OrientedBox(centre=box.center, size=box.size, heading=box.yaw),
    )
