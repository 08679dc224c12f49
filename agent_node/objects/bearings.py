"""Places a thing that gives no depth, such as glass, where the bearings of two boxes cross."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from agent_node.mapping.depth_frame import DepthFrame
from sightline.geometry import Array
from sightline.records import Detection, Lift

_LEAST_ANGLE_RAD = 0.2  # at a narrower crossing, a small error of bearing is a large one of range
_NEAREST_M = 0.4
_HEIGHT_RATIO = 1.5  # the most that the two boxes may disagree about the thing's height,
_LEVEL_M = 0.25  # and about how high its middle is
_HIDDEN_M = 0.4  # depth this far in front of the crossing shows that the boxes are of other things


@dataclass(frozen=True, eq=False)
class Bearing:
    """A box with no depth, and the view that it is in."""

    box: Detection
    frame: DepthFrame

    @property
    def direction(self) -> Array:
        return np.array([math.cos(self.box.bearing), math.sin(self.box.bearing)])

    def lift_at(self, distance: float) -> Lift:
        """As if it were flat, and faced the camera from that far along the floor."""
        view, (left, top, right, bottom) = self.frame.view, self.box.box
        u, v = (left + right) / 2, (top + bottom) / 2
        across, down = np.array([u, left, right, u, u]), np.array([v, v, v, top, bottom])
        unit = view.to_map(across[:1], down[:1], np.ones(1))[0]
        depth = distance / math.dist(unit[:2], view.origin)
        middle, one_side, other_side, high, low = view.to_map(across, down, np.full(5, depth))
        return Lift(
            position=tuple(middle.tolist()),
            outline=(tuple(middle[:2].tolist()),),  # which way it faces is not known
            extent=math.dist(one_side[:2], other_side[:2]),
            bottom=max(float(low[2]), 0.0),
            top=float(high[2]),
            height=float(high[2] - low[2]),
            range=distance,
            inferred=True,
        )


def cross_bearings(new: Bearing, earlier: Iterable[Bearing], reach_m: float) -> Lift | None:
    """Where `new` is, by the earlier box of its name that agrees and crosses it most squarely."""
    best, widest = None, math.sin(_LEAST_ANGLE_RAD)
    for other in earlier:
        directions = np.column_stack([new.direction, -other.direction])
        sine = abs(float(np.linalg.det(directions)))
        if other.box.name != new.box.name or sine <= widest or new.box.cut or other.box.cut:
            continue
        ranges = np.linalg.solve(directions, np.subtract(other.box.origin, new.box.origin)).tolist()
        if min(ranges) < _NEAREST_M or ranges[0] > reach_m:
            continue
        mine, theirs = new.lift_at(ranges[0]), other.lift_at(ranges[1])
        if _agree(mine, theirs) and not (_hidden(new, mine) or _hidden(other, theirs)):
            best, widest = mine, sine
    return best


def _agree(one: Lift, other: Lift) -> bool:
    short, tall = sorted((one.height, other.height))
    return tall < _HEIGHT_RATIO * short and abs(one.position[2] - other.position[2]) < _LEVEL_M


def _hidden(bearing: Bearing, lift: Lift) -> bool:
    return bool(bearing.frame.room_behind(np.array([lift.position]))[0] < -_HIDDEN_M)
