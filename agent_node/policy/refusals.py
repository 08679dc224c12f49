"""Where the base will not go, though the robot's own map shows a way.

Nav2 plans on a map of its own, which may end sooner, or hold what the robot has not seen.
"""

import math
from collections.abc import Sequence
from itertools import takewhile

import numpy as np
from scipy.spatial.distance import cdist

from agent_node.planning.costmap import CostMap
from agent_node.policy.actions import Look, Travel
from agent_node.policy.attempts import Tried
from sightline.geometry import Array, Point

_ALIKE_M = 2.0  # goals this near each other fail for the same cause
_FLUKES = 2  # so many failed goals tell nothing: one drive leaves its way point and its end
_CHANCE_KEPT = 0.4  # by each one more
_UNDERFOOT_M = 0.8  # every route begins here
_UNMOVED_M = 0.15
_DRIVES_BEFORE_A_LOOK, _MOST_GOAL_DRIVES = 4, 6


def chance_of_getting_there(costmap: CostMap, failed_goals: Sequence[Point]) -> Array:
    """By vertex. It falls with the most goals that have failed round any point on the way."""
    if len(failed_goals) <= _FLUKES:
        return np.ones(len(costmap.xy))
    failed = (cdist(failed_goals, costmap.xy) < _ALIKE_M).sum(axis=0)
    failed *= cdist([costmap.start], costmap.xy)[0] > _UNDERFOOT_M
    return np.asarray(_CHANCE_KEPT ** np.maximum(costmap.behind(failed) - _FLUKES, 0))


def is_due_a_look_round(tried: Tried) -> bool:
    """After several drives that never began. It may show the cause, and that the base can turn."""
    since_a_look = takewhile(lambda one: not isinstance(one.action, Look), reversed(tried.attempts))
    return len(_never_begun(Tried(list(since_a_look)[::-1]))) >= _DRIVES_BEFORE_A_LOOK


def will_not_set_off(tried: Tried) -> bool:
    """For the leg's goal. The wait that begins a recovery gives it as many tries again."""
    drives = _never_begun(tried.since_recovery())
    return sum(drive.purpose in ("goal", "passage") for drive in drives) >= _MOST_GOAL_DRIVES


def _never_begun(tried: Tried) -> list[Travel]:
    """The drives that have failed since the robot last moved."""
    failed = []
    for attempt in reversed(tried.attempts):
        if isinstance(drive := attempt.action, Travel):
            if math.dist(attempt.ended_at, drive.route[0]) > _UNMOVED_M:
                break
            failed += [drive] * attempt.fell_short
    return failed
