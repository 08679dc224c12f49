"""What a tour has done so far, from the log of its attempts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from agent_node.policy.actions import Look, Travel
from agent_node.policy.attempts import Tried
from sightline.geometry import Point
from sightline.views import View

AT_A_STOP_M = 1.0  # a drive that has ended this near got there
_ANOTHER_STOP_M = 2.5


@dataclass(frozen=True)
class SoFar:
    used: Sequence[Point]  # where the robot has looked from, or could not get to
    put_off: Sequence[Point]  # stops that it turned away from, once for each time
    heading_for: Point | None
    awaited: Sequence[View]  # pictures that the model has yet to answer

    @classmethod
    def of(cls, tried: Tried, awaited: Sequence[View]) -> "SoFar":
        own = [one for one in tried.attempts if one.action.purpose == "search"]
        used = [one.ended_at for one in tried.finished("search") if isinstance(one.action, Look)]
        used += [d.end for d, end in tried.drives("search") if end.short_by > AT_A_STOP_M]
        ends = [_stop_of(one.action) if isinstance(one.action, Travel) else None for one in own]
        put_off = [a for a, b in pairwise(ends) if a and b and math.dist(a, b) > _ANOTHER_STOP_M]
        return cls(used, put_off, ends[-1] if ends else None, awaited)


def _stop_of(drive: Travel) -> Point:
    return drive.beyond or drive.end
