"""The challenge base's local planner: of a fixed fan of arcs, those free and nearest the goal.

It plans no detour. Only if no arc is free does it try narrower ones, and then shorter ones.
"""

import math

import cv2
import numpy as np

from sightline.geometry import Array, Point, bearing

LENGTH_M, LEAST_LENGTH_M, _LENGTH_STEP_M = 3.5, 1.0, 0.5
ROOM_M = 0.45 * np.array([0.875, 0.775, 0.675])  # that an arc keeps on each side
MOST_OFF_RAD = math.pi / 2
_PAST_GOAL_M = 0.35  # an obstacle further beyond the goal blocks no arc
_LEAVING_M = 0.5  # over its start, an arc need only keep the room that the robot has
_CELL_M, _HALF_M = 0.05, 4.2

# An arc is a bearing that changes with the distance out. A group's arcs start alike.
_RADII = np.arange(0.125, LENGTH_M + 0.01, 0.125)
_TURNS = np.radians(np.arange(0, 360, 10))
_BENDS = np.radians(
    np.meshgrid([-27, -13, 0, 13, 27], [-18, -9, 0, 9, 18], [-11, 0, 11], indexing="ij")
)
_SHARES = np.clip(_RADII - np.arange(3)[:, None], 0, 1)
_ANGLES = _TURNS[:, None, None, None] + np.tensordot(_BENDS.reshape(3, 5, -1), _SHARES, (0, 0))
_POINTS = _RADII[:, None] * np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=-1)
_SIDE = round(2 * _HALF_M / _CELL_M)
_CELLS = (np.floor((_POINTS + _HALF_M) / _CELL_M) @ (1, _SIDE)).astype(np.int32)


def choose_arc(robot: Point, goal: Point, obstacles: Array, wider_m: float = 0.0) -> Array | None:
    """Its points (n, 2), or None if every arc is blocked. A wider body needs that much more."""
    heading, to_goal = bearing(robot, goal), math.dist(robot, goal)
    turns = np.flatnonzero(np.cos(_TURNS - heading) >= math.cos(MOST_OFF_RAD))
    clearance = _clearance(obstacles - robot, to_goal + _PAST_GOAL_M + wider_m) - wider_m
    room = clearance.take(_CELLS[turns])
    here = clearance[_SIDE // 2, _SIDE // 2] - _CELL_M / 2
    room[(_RADII < _LEAVING_M) & (room >= here)] = np.inf
    room = np.minimum.accumulate(room, axis=-1)
    shorter = np.arange(LENGTH_M, LEAST_LENGTH_M - 0.01, -_LENGTH_STEP_M)[1:]
    tries = [(LENGTH_M, needed) for needed in ROOM_M] + [(m, ROOM_M[-1]) for m in shorter]
    for length, needed in tries:
        last = min(int(np.searchsorted(_RADII, min(length, to_goal))), len(_RADII) - 1)
        free = room[..., last] >= needed
        if free.any():
            off = np.degrees(np.arccos(np.cos(_ANGLES[turns][..., last] - heading)))
            scores = np.maximum(1 - (off / 50) ** 0.25, 1e-3 * (1 - off / 180)) * free
            turn, group = np.unravel_index(scores.sum(axis=-1).argmax(), scores.shape[:2])
            arc = _POINTS[turns[turn], group, scores[turn, group].argmax()]
            return np.asarray(np.vstack([(0.0, 0.0), arc[: last + 1]]) + robot)
    return None


def _clearance(offsets: Array, within: float) -> Array:
    near = offsets[np.hypot(*offsets.T) < min(within, _HALF_M - _CELL_M)]
    free = np.ones((_SIDE, _SIDE), np.uint8)
    columns, rows = np.floor((near + _HALF_M) / _CELL_M).astype(int).T
    free[rows, columns] = 0
    return np.asarray(cv2.distanceTransform(free, cv2.DIST_L2, 5) * _CELL_M)
