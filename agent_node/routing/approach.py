"""Where to stand to be at a thing, and how to drive through a gap."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import shapely

from agent_node.objects.track import Track
from agent_node.routing.challenge_base import predict_rests
from agent_node.routing.route_map import Terrain
from sightline.geometry import Array, Point

_STAND_OFF = 0.5  # from the thing's edge to the robot's centre
_CLOSENESS = 7.0  # metres of driving that one metre nearer the thing is worth
_BEYOND = 0.85  # past the gap: a base stops short, and the gap's line is only an estimate


def distance_from(thing: Track, xy: Point) -> float:
    return float(thing.footprint.distance(shapely.Point(xy)))


def on_its_side(thing: Track, terrain: Terrain, points: Array, walls: Array | None = None) -> Array:
    """Which points have no wall between them and the thing."""
    walls = terrain.walls if walls is None else walls
    return ~terrain.grid.crosses(walls, points, np.array(thing.front), spare=0.1)


def approach_place(
    thing: Track, terrain: Terrain, stops: Array, own_side: bool, will_look: bool
) -> int | None:
    """Reachable floor beside a thing, or as near to it as there is.

    To a scan, a bath or a counter is a wall too. If a look is still to come, it may show as much.
    """
    places = np.flatnonzero(stops)
    if not len(places):
        return None
    apart = np.linalg.norm(terrain.xy[places] - thing.centre, axis=1)
    places = places[apart < max(apart.min() + 1.5, thing.radius + 2.0)]
    places = places[:: 1 + len(places) // 900]
    gap = shapely.distance(thing.footprint, shapely.points(terrain.xy[places]))
    cost = terrain.cost[places] + _CLOSENESS * np.maximum(gap - _STAND_OFF, 0.0)
    cost += 20.0 * np.maximum(gap - 0.9, 0.0) + 0.7 * terrain.toll[places]
    cost += 3.0 * ~terrain.known[terrain.cells][places]
    if own_side:
        points = terrain.xy[places]
        parted = ~on_its_side(thing, terrain, points)
        walled = ~on_its_side(thing, terrain, points, terrain.seen_walls) if will_look else parted
        cost += 10.0 * parted
        cost += 50.0 * walled
    return int(places[np.argmin(cost)])


def sidle_place(thing: Track, terrain: Terrain, stops: Array) -> int | None:
    """For a base that stops short of every target: the target that leaves it nearest the thing.

    That is one to the side, since falling short of it costs little distance.
    """
    places = np.flatnonzero(stops & (terrain.cost < 2.5))
    rests = predict_rests(terrain.xy[places], terrain.start)
    gap = shapely.distance(thing.footprint, shapely.points(rests)) + 0.02 * terrain.cost[places]
    gap += ~on_its_side(thing, terrain, rests)
    gains = len(places) and gap.min() < distance_from(thing, terrain.start) - 0.03
    return int(places[np.argmin(gap)]) if gains else None


def has_crossed(things: Sequence[Track], trail: Sequence[Point]) -> bool:
    """Whether the driven track went through the gap, well clear of doubt about its line."""
    one, other = (np.array(thing.centre) for thing in things)
    length = max(float(np.linalg.norm(other - one)), 1e-6)
    direction = (other - one) / length
    offsets = np.reshape(trail, (-1, 2)) - one
    along, across = offsets @ direction, offsets @ (-direction[1], direction[0])
    margin = 0.25
    clear = np.flatnonzero(abs(across) > margin)
    for before, after in pairwise(clear):
        if across[before] * across[after] < 0:
            inside = along[before : after + 1][np.argmin(abs(across[before : after + 1]))]
            if 0.15 < inside < length - 0.15:
                return True
    return False


def gate_place(things: Sequence[Track], terrain: Terrain) -> int | None:
    """The roomiest reachable place on the line between two things."""
    one, other = (np.array(thing.centre) for thing in things)
    shares = np.linspace(0.05, 0.95, 60)
    places = terrain.place_at(one + shares[:, None] * (other - one))
    room = np.minimum(terrain.clearance[terrain.cells][places], 0.9) - 0.3 * abs(shares - 0.5)
    return int(places[np.argmax(np.where(places >= 0, room, -9))]) if (places >= 0).any() else None


def passage(things: Sequence[Track], terrain: Terrain, stops: Array) -> Array | None:
    """A route that lines up before the gap and ends beyond it."""
    gate = gate_place(things, terrain)
    if gate is None:
        return None
    direction = np.subtract(things[1].centre, things[0].centre)
    normal = np.array([-direction[1], direction[0]]) / max(np.hypot(*direction), 1e-6)
    offsets = terrain.xy - terrain.xy[gate]
    near = np.flatnonzero(np.linalg.norm(offsets, axis=1) < 3.2)
    blocked = terrain.grid.crosses(terrain.occupied, terrain.xy[near], terrain.xy[gate])
    sides = []
    for sign in (1, -1):
        beyond = sign * offsets[near] @ normal
        cost = np.linalg.norm(offsets[near] - sign * _BEYOND * normal, axis=1)
        cost += 3.0 * np.maximum(_BEYOND - beyond, 0) + 3.0 * blocked + 6.0 * ~stops[near]
        cost += 0.2 * terrain.toll[near]
        if not (beyond > 0.2).any():
            return None
        sides.append(int(near[np.argmin(np.where(beyond > 0.2, cost, np.inf))]))
    before, after = sorted(sides, key=lambda place: terrain.cost[place])
    # From close by on the near side, backing off to line up would only waste time.
    side = np.sign(offsets[before] @ normal)
    from_gate = np.subtract(terrain.start, terrain.xy[gate])
    lined_up = side * from_gate @ normal > 0.3 and terrain.cost[gate] < terrain.cost[before] + 0.5
    return terrain.route(gate, after) if lined_up else terrain.route(before, gate, after)
