"""Before a leg is given up with time in hand: wait, go back and look again.

Doors open and things are moved. Going back to where the robot has looked scans each doorway anew,
and the search takes over if one has opened.
"""

import math

import numpy as np

from agent_node.planning.barriers import blockages
from agent_node.planning.costmap import away_from
from agent_node.policy.actions import Action, Look, Stand, Travel
from agent_node.policy.arbiter import AMPLE_S
from agent_node.policy.assessment import Assessment
from sightline.geometry import Array

_WAIT_S = 15.0
_MOST_S = 150.0  # from the start of the wait
_SPOTS_APART_M = 3.0
_AT_SPOT_M = 1.0


def recover(now: Assessment) -> Action | None:
    """The next step of it, or None when it is over."""
    ctx, costmap, tried = now.ctx, now.costmap, now.tried.since_recovery()
    if now.over_budget or now.budget.seconds < AMPLE_S or not ctx.uses.frontiers:
        return None
    if ctx.leg.kind == "face":  # it may not drive
        return None
    if not tried.recovering:
        return Stand(f"{now.summary}; waiting, in case a way opens", _WAIT_S, purpose="recovery")
    if now.spent.seconds > tried.attempts[0].began + _MOST_S:
        return None
    reason = f"{now.summary}; looking again, in case something has changed"
    for spot in sorted(_still_to_see(now), key=lambda xy: math.dist(xy, now.pose.xy)):
        if math.dist(spot, now.pose.xy) < _AT_SPOT_M:
            return Look.all_round(reason, "recovery")
        if (vertex := int(costmap.vertex_at(spot))) >= 0 and now.stops[vertex]:
            return Travel(reason, costmap.route(vertex), purpose="recovery")
    return None


def _still_to_see(now: Assessment) -> list[Array]:
    """From beside whatever blocks a way, and from where the robot has looked before."""
    seen_from = [a.ended_at for a in now.tried.finished("recovery") if isinstance(a.action, Look)]
    by_blockages = now.costmap.xy[[one.stand for one in blockages(now.costmap, now.ctx.floor)]]
    earlier = np.reshape([visit.xy for visit in now.ctx.visited], (-1, 2))
    return [
        *by_blockages[away_from(seen_from, by_blockages, _AT_SPOT_M)],
        *earlier[away_from(seen_from, earlier, _SPOTS_APART_M)],
    ]
