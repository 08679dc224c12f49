"""Where to look from next: the next best view, by expected information gain for its time.

    best = argmax over viewpoints v of  gain(v) / (seconds to drive to v + seconds for a look)

`information_gain` defines the gain. A viewpoint is also tried as the first of two, so that a drive
to a room with much to see is not charged to one look alone. A long search of mapped floor looks
further ahead, by `lookahead`.
"""

import math
from dataclasses import dataclass
from itertools import count

import numpy as np
from scipy.spatial.distance import cdist

from agent_node.mapping.grid import distances
from agent_node.planning.costmap import CostMap
from agent_node.policy.exploration import lookahead
from agent_node.policy.exploration.information_gain import LEAST_GAIN, GainField
from agent_node.reference_resolution.unseen import lattice
from sightline.geometry import Array

# Candidate viewpoints.
_SPACING_M = 0.7
_LEAST_MOVE_M = 0.95
_MOST_VIEWPOINTS = 500  # those with the most stake round them, for the drive
_AROUND_M = 4.0
_STOPS_SHORT_M = 0.3  # Nav2's goal tolerance, in whole cells
_SPOILT_SHARE = 0.25  # what is left of a look that fails from there, as not every base stops short

# Their cost in time.
_START_S = 2.0  # a drive that sets off at a right angle, on top of its length
_LONG_DRIVE_S, _WAY_BACK_SHARE = 12.0, 0.7  # a longer drive may have to be driven back

# Lines of sight are traced for so many at a time, those by a frontier early.
_BATCH, _BATCHES = 50, 4  # and for more, while none is worth a look
_FRONTIER_PRIORITY = 3
_PAIR_FACTOR = 1.5  # a viewpoint may do so much better with a second one than alone


@dataclass(frozen=True)
class Pace:
    """What a look and a drive take."""

    speed: float
    look_s: float
    yaw: float | None  # where the robot faces, if a turn's second for each radian counts


@dataclass(frozen=True)
class Viewpoint:
    vertex: int | None  # None is where the robot stands
    gain: float  # the share of the answer that a look from there is expected to settle
    drive_s: float


def best_viewpoint(
    field: GainField,
    costmap: CostMap,
    stops: Array,
    pace: Pace,
    favoured: dict[int, float],
    exact: bool,
    plans_ahead: bool = False,
) -> Viewpoint:
    """The look that gains most for its time, from where the robot stands or a vertex in `stops`.

    `stops` is a mask of vertices, or for each one the chance that the base would get there.
    A `favoured` vertex is one that the robot is heading for, with the factor that it counts for.
    An `exact` look is one that a thing needs, which a base that stops short can spoil.
    """
    favoured = {
        vertex: factor for vertex, factor in favoured.items() if vertex >= 0 and stops[vertex]
    }
    vertices = np.array([*_candidates(field, costmap, stops > 0, pace), *favoured], int)
    origins = np.vstack([costmap.start, costmap.xy[vertices]])
    travel = np.concatenate([[0.0], _START_S + costmap.seconds(vertices, pace.speed)])
    if pace.yaw is not None:
        ways = np.arctan2(*(origins[1:] - costmap.start).T[::-1])
        travel[1:] += np.arccos(np.cos(ways - pace.yaw)) - math.pi / 2
    seconds = pace.look_s + travel
    if not plans_ahead:
        seconds += _WAY_BACK_SHARE * np.maximum(travel - _LONG_DRIVE_S, 0.0)
    for index, factor in enumerate(favoured.values(), start=len(origins) - len(favoured)):
        seconds[index] = (seconds[index] - _START_S) / factor
    rests = np.vstack([costmap.start, costmap.xy[costmap.short_of(vertices, _STOPS_SHORT_M)]])
    chances = np.concatenate([[1.0], stops[vertices]])
    settles = _settled(field, origins, rests if exact else None, seconds / chances, plans_ahead)
    settles *= chances[:, None]
    gain = settles @ field.weights
    useful = np.flatnonzero(gain > LEAST_GAIN)  # no other is taken, so none may end the search
    merit = np.zeros(len(origins)) if len(useful) else gain / seconds
    if len(useful) and plans_ahead:
        kept = useful[lookahead.worthwhile(settles[useful], field.weights, seconds[useful])]
        kept = np.union1d(kept, useful[useful >= len(origins) - len(favoured)])
        metres = lookahead.metres_between(costmap, costmap.vertex_at(origins[kept]))
        onward_s = _START_S + metres / pace.speed + pace.look_s
        merit[kept] = lookahead.rolled_out(settles[kept], field.weights, seconds[kept], onward_s)
    elif len(useful):
        more, onward_s = _second_looks(
            origins[useful], settles[useful], field.weights, travel[useful], pace.speed
        )
        pairs = (gain[useful, None] + more) / (seconds[useful, None] + onward_s + pace.look_s)
        merit[useful] = np.maximum(gain[useful] / seconds[useful], pairs.max(axis=1))
    best = int(np.argmax(merit))
    vertex = int(vertices[best - 1]) if best else None
    return Viewpoint(vertex, float(gain[best]), float(travel[best]))


def _candidates(field: GainField, costmap: CostMap, stops: Array, pace: Pace) -> Array:
    """The roomiest vertex in each square of a lattice; on a large floor, the most promising."""
    moved = distances(costmap.xy, costmap.start) > _LEAST_MOVE_M
    vertices, points = np.flatnonzero(stops & moved), field.xy
    if not (len(vertices) and len(points)):
        return vertices[:0]
    vertices = vertices[np.argsort(costmap.cell_cost[vertices].round(1), kind="stable")]
    vertices = vertices[np.unique(lattice(costmap.xy[vertices], _SPACING_M), return_index=True)[1]]
    if len(vertices) <= _MOST_VIEWPOINTS:
        return vertices
    xy = costmap.xy[vertices]
    inside = ((xy > points.min(axis=0) - _AROUND_M) & (xy < points.max(axis=0) + _AROUND_M)).all(1)
    vertices = vertices[inside]
    stake = (cdist(xy[inside], points) < _AROUND_M) @ field.weights
    promise = stake / (pace.look_s + costmap.seconds(vertices, pace.speed))
    return np.sort(vertices[np.argsort(-promise, kind="stable")[:_MOST_VIEWPOINTS]])


def _settled(
    field: GainField, origins: Array, rests: Array | None, seconds: Array, every: bool
) -> Array:
    """(origins, points): the share of each stake that a look would settle, if it could win.

    Branch and bound: lines of sight are slow, so only those whose bound is high enough are traced,
    unless `every` one is wanted.
    """
    weights, frontier = field.weights, field.frontier_gain(origins)
    frontier[0] = 0.0
    bound = np.maximum(field.gain_bound(origins), frontier) @ weights
    bound *= (bound > LEAST_GAIN) / seconds
    priority = bound + _FRONTIER_PRIORITY * frontier @ weights / seconds
    waiting, settles = np.argsort(-priority, kind="stable"), np.zeros(frontier.shape)
    for batches in count(1):
        batch, waiting = waiting[:_BATCH], waiting[_BATCH:]
        shares = field.fresh_gain(origins[batch], field.visible_gain(origins[batch]))
        if rests is not None:
            short = field.fresh_gain(rests[batch], field.gain_bound(rests[batch]))
            shares = np.clip(short, _SPOILT_SHARE * shares, shares)
        settles[batch] = np.maximum(shares, frontier[batch])
        gain = settles @ weights
        to_beat = 0.0 if every else (gain / seconds * (gain > LEAST_GAIN)).max()
        waiting = waiting[bound[waiting] * _PAIR_FACTOR > to_beat]
        if not len(waiting) or (batches >= _BATCHES and to_beat):
            break
    return settles


def _second_looks(
    origins: Array, settles: Array, weights: Array, travel_s: Array, speed: float
) -> tuple[Array, Array]:
    """(first, second): what a look from a nearby second viewpoint adds, and the seconds to it."""
    apart = cdist(origins, origins)
    more = ((1 - settles) * weights) @ settles.T * ((apart > _LEAST_MOVE_M) & (apart < _AROUND_M))
    # Two that are much further apart by route than by line have a wall between them.
    return more, _START_S + np.maximum(apart / speed, abs(travel_s - travel_s[:, None]))
