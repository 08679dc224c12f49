"""Where a leg that names no place is to end: a turn, a move, a wait, or a way back."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from agent_node.reference_resolution.choice import Choice, Option
from sightline.geometry import Point, Pose, ahead, bearing, wrap
from sightline.instruction import SIGHTS, Constraint

_MOVES = ("turn", "move", "wait", "go_back")
_END_FACING_IT = ("goto", *SIGHTS)
_DROVE_M = 0.5  # a leg that ended nearer than this to its start went nowhere
_HEADING_OVER_M = 1.0  # of the end of a trail


@dataclass(frozen=True)
class Course:
    """What "left", "forward" and "back" are measured from.

    The robot turns about to look, so its yaw is no guide to the way that a speaker has it facing.
    """

    start: Pose  # of the mission
    leg: Pose  # where this leg began, facing the way that the last one left it
    previous: Pose | None = None  # where the last leg that drove began
    jumped: bool = False  # localisation has jumped since the start
    jumped_in_leg: bool = False

    def after_jump(self, pose: Pose) -> "Course":
        return replace(self, leg=pose, jumped=True, jumped_in_leg=True)

    def after(self, leg: Constraint, taken: Option | None, trail: Sequence[Point]) -> "Course":
        """For the next leg. `trail` ends where the robot stands."""
        xy = trail[-1]
        drove = math.dist(xy, self.leg.xy) > _DROVE_M or leg.kind == "move"
        return Course(
            self.start,
            Pose(*xy, self._heading_after(leg, taken, trail)),
            self.leg if drove else self.previous,
            self.jumped,
        )

    def way_back(self, leg: Constraint, errand_start: Pose | None) -> Pose | None:
        """A robot that has not yet gone anywhere goes back to where its last errand began."""
        if self.previous is None and leg.back_to != "asker":
            return errand_start
        return self.previous if leg.back_to == "previous" else self.start

    def _heading_after(
        self, leg: Constraint, taken: Option | None, trail: Sequence[Point]
    ) -> float:
        xy = trail[-1]
        if taken and (leg.kind == "face" or (taken.things and leg.kind in _END_FACING_IT)):
            return bearing(xy, (taken.things[0].centre if taken.things else taken.position[:2]))
        if taken and taken.pose and ends_facing(leg):
            return taken.pose.yaw
        earlier = next((p for p in trail[::-1] if math.dist(p, xy) > _HEADING_OVER_M), trail[0])
        return bearing(earlier, xy) if math.dist(earlier, xy) > _DROVE_M else self.leg.yaw


def is_a_move(leg: Constraint) -> bool:
    """A photo of nothing in particular is taken from where the last leg left the robot."""
    return leg.kind in _MOVES or (leg.kind == "photograph" and not leg.phrases)


def ends_facing(leg: Constraint) -> bool:
    """Whether the yaw of a pose that the leg drives to is part of what it means."""
    return leg.kind != "pass_near" or leg.phrases[0].is_doorway


def choose_move(leg: Constraint, course: Course, errand_start: Pose | None) -> Choice:
    here = course.leg
    if leg.radians is not None:
        pose = Pose(*here.xy, wrap(here.yaw + leg.radians))
        side = "left" if leg.radians > 0 else "right"
        label = f"a turn of {math.degrees(abs(leg.radians)):.0f} degrees to the {side}"
    elif leg.metres is not None:
        pose = Pose(*ahead(here.xy, here.yaw, leg.metres), here.yaw)
        label = f"a move of {abs(leg.metres):.2f} m {'forward' if leg.metres > 0 else 'back'}"
    elif leg.kind == "go_back":
        pose = course.way_back(leg, errand_start) or here
        what = "the last leg" if leg.back_to == "previous" else "the instruction"
        if not (course.previous or leg.back_to == "asker"):
            what = "the last errand" if errand_start else "the robot"
        label = f"where {what} began, at ({pose.x:.1f}, {pose.y:.1f})"
    elif leg.kind == "photograph":
        pose, label = here, "the view from here"
    else:
        pose, label = here, "a wait" + (f" of {leg.seconds:g} s" if leg.seconds else "")
    return Choice([Option((), 1.0, 1.0, 1.0, pose=pose, label=label)])
