"""Each leg's share of a mission's time and model calls."""

from dataclasses import dataclass

import numpy as np

from agent_node.deciding.situation import Situation
from agent_node.resolving.choice import Option

_LEG_RESERVE = 0.17  # of each limit, kept for each later leg


@dataclass(frozen=True)
class Spent:
    """What the mission has used up."""

    seconds: float
    calls: int
    call_seconds: float  # of a typical call


def out_of_time(now: Situation, spent: Spent, best: Option | None) -> bool:
    """Whether this leg must now go for its best guess, to leave the later legs their share.

    The first leg may use most, since its search also maps the place for the rest.
    """
    ctx, limits = now.ctx, now.ctx.settings.mission
    if not ctx.uses("economy"):
        return spent.calls >= limits.max_model_calls
    later, legs = len(ctx.later_legs), len(ctx.instruction.legs)
    share = 1 - min(_LEG_RESERVE * later, later / legs)
    travel = 0.0
    if best:
        nearest = np.linalg.norm(now.terrain.xy - best.things[0].front, axis=1).argmin()
        travel = float(now.terrain.seconds(nearest, ctx.settings.robot.speed_m_s))
    margin = min(spent.call_seconds + 35.0, 0.15 * limits.time_limit_s)
    late = spent.seconds + travel + margin > limits.time_limit_s * share
    return late or spent.calls >= limits.max_model_calls * share
