"""Where to stand to be at a thing, and how to drive through a gap."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import shapely

from agent_node.mapping.grid import distances
from agent_node.objects.track import Track
from agent_node.planning.costmap import CostMap
from sightline.geometry import Array, Point

_OWN_SURFACE_M = 0.1  # the end of a line to a thing, which its own cells may block

# Stops by a thing that are weighed: so much further than the nearest, or so far past its rim.
_PAST_NEAREST_M, _PAST_RIM_M = 1.5, 2.0
_MOST_VERTICES = 900
# Their costs, in metres of driving.
_PER_METRE_OFF = 7.0  # for each metre past the stand-off
_PER_METRE_NOT_AT = 20.0  # and on top, for each past the distance that counts as at the thing
_TIGHT_STOP_WEIGHT = 0.7  # times the cell's cost
_UNKNOWN_STOP_COST = 3.0
_MAYBE_WALLED_COST, _WALLED_COST = 10.0, 50.0

# A gap.
_CLEAR_OF_LINE_M = 0.25  # on each side, before the trail counts as across
_CLEAR_OF_ENDS_M = 0.15
_GATE_SHARES = np.linspace(0.05, 0.95, 60)  # of its line, where the way through is looked for
_AMPLE_ROOM_M = 0.9
_OFF_MIDDLE_M = 0.3  # the room that a whole line's length from the middle is worth
_BEYOND_M = 0.85  # past the gap: a base stops short, and the gap's line is only an estimate
_LEAST_BEYOND_M = 0.2
_PASSAGE_REACH_M = 3.2
# The cost of a vertex at which to start or end a passage, in metres from the ideal one.
_PER_METRE_SHORT, _NO_LINE_COST, _NO_STOP_COST, _TIGHT_END_WEIGHT = 3.0, 3.0, 6.0, 0.2
_LINED_UP_M, _LINED_UP_DETOUR_M = 0.3, 0.5  # off the line, and further to the gate than the start


def distance_from(thing: Track, xy: Point) -> float:
    return float(thing.footprint.distance(shapely.Point(xy)))


def on_its_side(thing: Track, costmap: CostMap, points: Array, walls: Array | None = None) -> Array:
    """Which points have no wall between them and the thing."""
    walls = costmap.walls if walls is None else walls
    return ~costmap.grid.crosses(walls, points, np.array(thing.front), _OWN_SURFACE_M)


def approach_vertex(
    thing: Track, costmap: CostMap, stops: Array, own_side: bool, will_look: bool
) -> int | None:
    """Reachable floor beside a thing, or as near to it as there is.

    A scan cannot tell a bath or a counter from a wall, but a look can. So if the robot `will_look`,
    only an obstacle that has been seen to be tall is worth a long way round. An earlier mission
    has had that look at a remembered thing.
    """
    vertices = np.flatnonzero(stops)
    if not len(vertices):
        return None
    apart = distances(costmap.xy, thing.centre)[vertices]
    vertices = vertices[apart < max(apart.min() + _PAST_NEAREST_M, thing.radius + _PAST_RIM_M)]
    vertices = vertices[:: 1 + len(vertices) // _MOST_VERTICES]
    gap = shapely.distance(thing.footprint, shapely.points(costmap.xy[vertices]))
    cost = costmap.cost[vertices] + _PER_METRE_OFF * np.maximum(gap - costmap.reach.stand_off, 0.0)
    tight = _TIGHT_STOP_WEIGHT * costmap.cell_cost[vertices]
    cost += _PER_METRE_NOT_AT * np.maximum(gap - costmap.reach.at, 0.0) + tight
    cost += _UNKNOWN_STOP_COST * ~costmap.at(costmap.known)[vertices]
    if own_side:
        points = costmap.xy[vertices]
        parted = ~on_its_side(thing, costmap, points)
        may_see = will_look and not thing.records
        walled = ~on_its_side(thing, costmap, points, costmap.seen_walls) if may_see else parted
        cost += _MAYBE_WALLED_COST * parted
        cost += _WALLED_COST * walled
    return int(vertices[np.argmin(cost)])


def has_crossed(things: Sequence[Track], trail: Sequence[Point]) -> bool:
    """Whether the trail went through the gap, by a margin for the error in the gap's line."""
    one, other = (np.array(thing.centre) for thing in things)
    length = max(float(np.linalg.norm(other - one)), 1e-6)
    direction = (other - one) / length
    offsets = np.reshape(trail, (-1, 2)) - one
    along, across = offsets @ direction, offsets @ (-direction[1], direction[0])
    clear = np.flatnonzero(abs(across) > _CLEAR_OF_LINE_M)
    for before, after in pairwise(clear):
        if across[before] * across[after] < 0:
            inside = along[before : after + 1][np.argmin(abs(across[before : after + 1]))]
            if _CLEAR_OF_ENDS_M < inside < length - _CLEAR_OF_ENDS_M:
                return True
    return False


def gate_vertex(things: Sequence[Track], costmap: CostMap) -> int | None:
    """The roomiest reachable vertex on the line between two things."""
    one, other = (np.array(thing.centre) for thing in things)
    vertices = costmap.vertex_at(one + _GATE_SHARES[:, None] * (other - one))
    room = np.minimum(costmap.at(costmap.clearance)[vertices], _AMPLE_ROOM_M)
    room = room - _OFF_MIDDLE_M * abs(_GATE_SHARES - 0.5)
    reachable = vertices >= 0
    return int(vertices[np.argmax(np.where(reachable, room, -np.inf))]) if reachable.any() else None


def passage(things: Sequence[Track], costmap: CostMap, stops: Array) -> Array | None:
    """A route that lines up before the gap and ends beyond it."""
    gate = gate_vertex(things, costmap)
    if gate is None:
        return None
    direction = np.subtract(things[1].centre, things[0].centre)
    normal = np.array([-direction[1], direction[0]]) / max(np.hypot(*direction), 1e-6)
    offsets = costmap.xy - costmap.xy[gate]
    near = np.flatnonzero(np.linalg.norm(offsets, axis=1) < _PASSAGE_REACH_M)
    blocked = costmap.grid.crosses(costmap.occupied, costmap.xy[near], costmap.xy[gate])
    walled = costmap.grid.crosses(costmap.seen_walls, costmap.xy[near], costmap.xy[gate])
    sides = []
    for sign in (1, -1):
        beyond = sign * offsets[near] @ normal
        cost = np.linalg.norm(offsets[near] - sign * _BEYOND_M * normal, axis=1)
        short = _PER_METRE_SHORT * np.maximum(_BEYOND_M - beyond, 0)
        cost += short + _NO_LINE_COST * blocked + _NO_STOP_COST * ~stops[near]
        cost += _TIGHT_END_WEIGHT * costmap.cell_cost[near] + _MAYBE_WALLED_COST * walled
        if not (beyond > _LEAST_BEYOND_M).any():
            return None
        sides.append(int(near[np.argmin(np.where(beyond > _LEAST_BEYOND_M, cost, np.inf))]))
    before, after = sorted(sides, key=lambda vertex: costmap.cost[vertex])
    # From close by on the near side, backing off to line up would only waste time.
    side = np.sign(offsets[before] @ normal)
    from_gate = np.subtract(costmap.start, costmap.xy[gate])
    no_detour = costmap.cost[gate] < costmap.cost[before] + _LINED_UP_DETOUR_M
    lined_up = side * from_gate @ normal > _LINED_UP_M and no_detour
    return costmap.route(gate, after) if lined_up else costmap.route(before, gate, after)
