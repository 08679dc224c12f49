"""Which keep-out, if any, is why the robot can get no nearer to a spot."""

import math

import numpy as np
import shapely

from agent_node.mapping.grid import distances
from agent_node.planning.costmap import CostMap
from agent_node.planning.keep_outs import KeepOut
from agent_node.policy.assessment import LEAST_DRIVE_M, Assessment
from sightline.geometry import Point


def zone_in_the_way(now: Assessment, to: Point) -> KeepOut | None:
    """A no-go zone on the route that there would be without any; or a keep-out on the line."""
    line = shapely.LineString([now.pose.xy, to])
    on_the_line = (zone for zone in now.keep_outs if zone.firm and zone.region.intersects(line))
    return no_go_in_the_way(now, to) or next(on_the_line, None)


def no_go_in_the_way(now: Assessment, to: Point) -> KeepOut | None:
    standing = [zone for zone in now.keep_outs if zone.standing]
    if not standing:
        return None
    ctx, others = now.ctx, [zone for zone in now.keep_outs if not zone.standing]
    costmap = CostMap(ctx.floor, ctx.settings.robot, now.pose.xy, others, (), False, ())
    apart = np.where(costmap.at(costmap.known), distances(costmap.xy, to), np.inf)
    if apart.min() > math.dist(now.pose.xy, to) - LEAST_DRIVE_M:
        return None
    route = shapely.LineString(costmap.route(int(apart.argmin())))
    return next((zone for zone in standing if zone.region.intersects(route)), None)
