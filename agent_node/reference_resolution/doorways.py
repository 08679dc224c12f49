"""Which doorway a phrase means. An opening is found in the map, since many have nothing to box."""

import math
from dataclasses import replace

import numpy as np

from agent_node.planning.costmap import CostMap
from agent_node.planning.openings import find_openings, vertex_beyond
from agent_node.reference_resolution.choice import Choice, Option
from sightline.geometry import Pose, ahead, bearing, wrap
from sightline.instruction import Constraint, Phrase

_PLAIN = {"open", "nearest", "closest"}
_SIDES = {"left": 1, "your_left": 1, "right": -1, "your_right": -1, "ahead": 0}
_SIDE_RAD = 1.2  # "on the left" is a little ahead of abeam
_ANY_SIDE_RAD = 0.15  # a doorway must be this far off the course to have a side
_METRES_PER_RAD = 3.0  # what being off the expected bearing counts for, beside being far
_CLEARLY_BETTER_M = 0.7  # each so much of a lead multiplies the odds by e
_HIDDEN_M, _ODD_M = 8.0, 4.0  # and being behind a wall, or not plainly a doorway
_STANDING_IN_M = 0.7
_ODD_CONFIDENCE = 0.6
_SAME_DOOR_M = 1.5  # from a boxed door to the middle of its opening


def is_about_a_doorway(leg: Constraint) -> bool:
    """Whether it goes through one, or stops in one that only the map can pick out."""
    if len(leg.phrases) != 1 or not (phrase := leg.phrases[0]).is_doorway:
        return False
    opening = phrase.noun.endswith(("way", "arch", "opening"))
    return leg.through or (leg.kind == "goto" and opening and _is_plain(phrase))


def choose_doorway(
    leg: Constraint, costmap: CostMap, start: Pose, boxed: Choice, held: Option | None
) -> Choice:
    """An option's pose is the middle of the opening, facing the way through.

    `boxed` is the phrase taken as a thing. It says where to search, and picks out "the red door".
    `held` is the option that the robot has set off for, which it keeps to while it is open.
    """
    if held and held.pose and not held.things and _is_open(held.pose, costmap):
        return Choice([held])
    phrase = leg.phrases[0]
    gates = _open_gates(costmap, start)
    if _is_plain(phrase) and (options := _by_bearing(phrase, gates, costmap, start)):
        return Choice(options)
    for index, option in enumerate(boxed.options):
        door = option.things[0].centre
        gate = min(gates, key=lambda one: math.dist(one.xy, door), default=None)
        if gate and leg.through and math.dist(gate.xy, door) < _SAME_DOOR_M:
            boxed.options[index] = replace(option, pose=gate)
    return boxed


def _open_gates(costmap: CostMap, start: Pose) -> dict[Pose, bool]:
    """Each opening that can be driven through, and whether it is plainly a doorway."""
    found = find_openings(costmap, start.xy)
    gates = {_facing_away(gate, start): plain for gate, plain in found.items()}
    return {gate: plain for gate, plain in gates.items() if _is_open(gate, costmap)}


def _is_plain(phrase: Phrase) -> bool:
    described = phrase.relations or phrase.room or phrase.rank or " " in phrase.noun
    placed = not phrase.qualifier and set(phrase.spots) <= _SIDES.keys()
    return not described and placed and set(phrase.attributes) <= _PLAIN


def _is_open(gate: Pose, costmap: CostMap) -> bool:
    return vertex_beyond(gate, costmap, costmap.outside_zones) is not None


def _by_bearing(
    phrase: Phrase, gates: dict[Pose, bool], costmap: CostMap, start: Pose
) -> list[Option]:
    """Those that are near, ahead, and in sight from where the leg began come first."""
    side = next((_SIDES[spot] for spot in phrase.spots if _SIDES[spot]), 0)
    costs: dict[Pose, float] = {}
    for gate, plain in gates.items():
        metres = math.dist(start.xy, gate.xy)
        off = wrap(bearing(start.xy, gate.xy) - start.yaw) if metres > _STANDING_IN_M else 0.0
        if side * off > _ANY_SIDE_RAD or not side:
            before = np.array([ahead(gate.xy, gate.yaw, -_STANDING_IN_M / 2)])
            hidden = costmap.grid.crosses(costmap.partitions, before, np.array(start.xy))[0]
            turning = 0.0 if phrase.from_robot else _METRES_PER_RAD * abs(off - side * _SIDE_RAD)
            costs[gate] = metres + turning + _HIDDEN_M * hidden + _ODD_M * (not plain)
    ranked = sorted(costs, key=lambda gate: costs[gate])
    odds = np.array([math.exp((costs[ranked[0]] - costs[g]) / _CLEARLY_BETTER_M) for g in ranked])
    chances = odds / odds.sum() * [1.0 if gates[gate] else _ODD_CONFIDENCE for gate in ranked]
    return [
        Option((), p, p, 1.0, pose=gate, label=f"the doorway at ({gate.x:.1f}, {gate.y:.1f})")
        for gate, p in zip(ranked, chances.round(2).tolist(), strict=True)
    ]


def _facing_away(gate: Pose, start: Pose) -> Pose:
    """From where the leg began. A robot that stands in it goes on the way that it faces."""
    inside = math.dist(start.xy, gate.xy) < _STANDING_IN_M
    onward = start.yaw if inside else bearing(start.xy, gate.xy)
    return Pose(*gate.xy, wrap(gate.yaw + math.pi * (math.cos(gate.yaw - onward) < 0)))
