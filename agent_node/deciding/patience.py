"""Whether to wait for a way to clear. People stand in doorways, and then move on."""

import math

import numpy as np

from agent_node.deciding.moment import Moment
from agent_node.deciding.plan import Wait
from agent_node.routing.route_map import route_length

_LONGEST_WAIT_S = 30.0
_WORTH_A_DETOUR_S = 12.0  # a way round that costs less than this is taken at once


def wait_for_the_way(moment: Moment) -> Wait | None:
    """Wait if the last drive was cut short by a newcomer, and there is no quick way round."""
    route, terrain = moment.leg.cut_short, moment.now.terrain
    if route is None:
        return None
    ahead = route[np.linalg.norm(route - terrain.start, axis=1).argmin() :]
    blocked = ahead[moment.ctx.floor.newcomers.block(ahead)]
    if not len(blocked):
        return None
    place, speed = int(terrain.place_at(ahead[-1])), moment.ctx.settings.robot.speed_m_s
    through_gap = moment.ctx.leg.kind == "pass_between"  # going round it is no use
    # The cost, and not the length: a way round over unknown floor is only a guess.
    way_round = float(terrain.cost[place]) if place >= 0 else math.inf
    if (way_round - route_length(ahead)) / speed < _WORTH_A_DETOUR_S and not through_gap:
        return None
    x, y = blocked[len(blocked) // 2]
    return Wait(f"something has come into the way at ({x:.1f}, {y:.1f})", blocked, _LONGEST_WAIT_S)
