"""Which way the challenge's base will set off for a far way point, so that it can be steered.

Its local planner takes the free arc that ends nearest the way point's bearing, of those that start
within a right angle of it. It takes a short arc only if no long one is free, so it turns away from
a dead end. A bearing to one side can hide the way out from it. The arcs here are a coarse copy.
"""

import math

import numpy as np
from scipy.spatial import KDTree

from agent_node.challenge_base.model import obstacles_of
from sightline.events import Terrain
from sightline.geometry import Array, Point

_LENGTHS_M = np.arange(3.5, 0.9, -0.5)  # in the order that it tries them
_ROOM_M = 0.3  # that an arc keeps on each side
_LEAVING_M = 0.5  # nearer than this, no more room than the robot has
_FAN_RAD = math.radians(105)  # wider than its own, so that what is hidden is surely hidden
_STEP_M = 0.125

_BEARINGS = np.radians(np.arange(0, 360, 10))
_RADII = np.arange(_STEP_M, _LENGTHS_M[0] + _STEP_M / 2, _STEP_M)
_BENDS = np.radians([-48, -24, -8, 0, 8, 24, 48])[:, None] * np.sqrt(_RADII / _RADII[-1])
_ANGLES = (_BEARINGS[:, None, None] + _BENDS).reshape(-1, len(_RADII))  # (arcs, radii)
_POINTS = _RADII[:, None] * np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=-1)
_STARTS = _ANGLES[:, np.searchsorted(_RADII, _LEAVING_M)]
_IN_FAN = np.cos(np.repeat(_BEARINGS, len(_BENDS)) - _BEARINGS[:, None]) > math.cos(_FAN_RAD)
_STRAIGHT_WEIGHT = 0.1  # of two bearings that do as well, the plainer is surer
# It cuts each corner as finely as it may, so a bearing that keeps wide is worth some error.
_WIDE_M, _RAD_PER_METRE_TIGHT = 0.5, 4.0
_SOON = (_RADII > 0.2) & (_RADII < 1.1)


def bearing_for(wanted: float, robot: Point, terrain: Terrain) -> float:
    """The bearing of a far way point that sets the base off along `wanted`, with room to spare."""
    tree = KDTree(obstacles_of(terrain) - robot)
    room = np.minimum(tree.query(_POINTS, distance_upper_bound=_WIDE_M)[0], _WIDE_M)
    free_m = _free_lengths(room, tree.query((0, 0))[0])
    longest = np.where(_IN_FAN, free_m, 0.0).max(axis=1, keepdims=True)
    ends = _ANGLES[np.arange(len(_ANGLES)), np.searchsorted(_RADII, free_m - _STEP_M / 2)]
    offered = _IN_FAN & (free_m == longest)
    taken = np.where(offered, np.cos(ends - _BEARINGS[:, None]), -np.inf).argmax(axis=1)
    tight = _RAD_PER_METRE_TIGHT * (_WIDE_M - room[:, _SOON].min(axis=1))
    off = np.where(longest[:, 0] > 0, (_apart(_STARTS, wanted) + tight)[taken], math.tau)
    return float(_BEARINGS[np.argmin(off + _STRAIGHT_WEIGHT * _apart(_BEARINGS, wanted))])


def _free_lengths(room: Array, room_now: float) -> Array:
    """For each arc, the longest of the planner's lengths for which it is free, or 0."""
    needed = np.where(_RADII < _LEAVING_M, min(room_now, _ROOM_M), _ROOM_M)
    reach = np.logical_and.accumulate(room >= needed, axis=1).sum(axis=1) * _STEP_M
    return np.asarray(np.where(reach[:, None] >= _LENGTHS_M, _LENGTHS_M, 0.0).max(axis=1))


def _apart(angles: Array, angle: float) -> Array:
    return np.asarray(np.arccos(np.cos(angles - angle)))
