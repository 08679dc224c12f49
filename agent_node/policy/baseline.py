"""Where the `baseline` policy searches, which `full` is measured against."""

import math

import numpy as np
from scipy.spatial.distance import cdist

from agent_node.mapping.grid import distances
from agent_node.objects.sightings import lead_position
from agent_node.planning.costmap import away_from
from agent_node.policy.actions import Travel
from agent_node.policy.assessment import Assessment
from sightline.geometry import Point, ahead, bearing

_NEW_FLOOR_M = 1.0  # from every look so far
_AIM_SLACK_M = 1.2  # a vertex this near where a way or a lead points will do
_LEAD_VISITED_M = 1.5
_DRIVE_WEIGHT = 0.1  # metres of novelty that one metre of driving costs


def wander(now: Assessment) -> Travel | None:
    """Follow the model's way on, else a lead, else go to floor far from any look."""
    ctx, costmap, reach = now.ctx, now.costmap, now.ctx.settings.mission.way_max_m
    looked = [visit.xy for visit in ctx.visited if visit.leg == ctx.leg_number] or [costmap.start]
    novelty = cdist(costmap.xy, looked).min(axis=1)
    fresh = now.stops & (novelty > _NEW_FLOOR_M)
    fresh &= away_from(now.tried.viewpoints, costmap.xy, _NEW_FLOOR_M)
    if not fresh.any():
        return None
    aims: list[tuple[Point, str]] = []
    if way := ctx.leg_state.way:
        aims.append((ahead(way.origin, way.bearing, reach), "the model boxed a way on"))
    for lead in ctx.leads(ctx.leg_number):
        at = lead_position(lead)
        if at and min(math.dist(at, spot) for spot in looked) > _LEAD_VISITED_M:
            length = min(reach, math.dist(costmap.start, at))
            aim = ahead(costmap.start, bearing(costmap.start, at), length)
            aims.append((aim, f"an earlier sighting leads this way: {lead.what}"))
    for aim, reason in aims:
        off = np.where(fresh, distances(costmap.xy, aim), np.inf)
        if off.min() < _AIM_SLACK_M:
            return Travel(reason, costmap.route(int(off.argmin())), purpose="search")
    appeal = np.where(fresh, np.minimum(novelty, reach) - _DRIVE_WEIGHT * costmap.cost, -np.inf)
    reason = "this floor is far from every look so far"
    return Travel(reason, costmap.route(int(appeal.argmax())), purpose="search")
