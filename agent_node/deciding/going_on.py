"""Start the next leg while the model is still confirming the thing that the robot has reached.

The leg stays open meanwhile. When the answers are in, it is decided again as from where the robot
arrived. It closes if they settle it, and otherwise the robot turns back.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from agent_node.deciding.goals import goal_of
from agent_node.routing.approach import Arrived

if TYPE_CHECKING:
    from agent_node.deciding.moment import Moment

_LEAST_CONFIDENCE = 0.7  # with less, the answers seldom end the search


def may_go_on(moment: Moment) -> bool:
    """Whether the robot has arrived, and is likely to be proved right."""
    ctx, best = moment.ctx, moment.leg.binding
    if ctx.left_open or not (ctx.is_on_the_way and ctx.awaiting):
        return False
    if best is None or best.confidence < _LEAST_CONFIDENCE or moment.lacks_a_look(best):
        return False
    return isinstance(goal_of(moment, best).next_move(), Arrived)
