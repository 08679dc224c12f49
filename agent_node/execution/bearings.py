"""What the robot does when it needs its place, and cannot tell where that lies.

It turns on the spot, and then drives a little. It never drives while anything is barred, since it
cannot know where that is. No model is asked.
"""

from collections.abc import Callable

import numpy as np
from scipy.spatial import KDTree

from agent_node.belief.ctx import Ctx
from agent_node.execution.look import take_pictures
from agent_node.execution.robot_interface import Activity, RobotInterface
from agent_node.planning.costmap import CostMap, away_from
from agent_node.planning.drops import drop_zones
from agent_node.planning.fit import standoff_for
from agent_node.policy.actions import Action, Look, Travel

_SEARCH_S = 30.0  # the longest wait for one
_MOST_DRIVES, _DRIVE_COST = 5, 5.0  # each of so many metres of open floor
_NEW_SPOT_M = 0.8
_WHY = "to find where the remembered place lies"


def await_search(robot: RobotInterface, ctx: Ctx) -> Activity[None]:
    yield from robot.until(lambda: not ctx.recall.is_searching, _SEARCH_S)


def find_bearings(
    robot: RobotInterface,
    ctx: Ctx,
    announce: Callable[[Action], None],
    carry_out: Callable[[Action], Activity[object]],
) -> Activity[None]:
    """Raises an error if the place is still not found."""
    recall, may_move = ctx.recall, not ctx.settings.mission.dry_run
    may_drive = may_move and not (recall.zones or ctx.instruction.keep_outs)

    def is_still_lost() -> Activity[bool]:
        yield from await_search(robot, ctx)
        recall.search()
        yield from await_search(robot, ctx)
        return recall.is_lost

    if robot.has_goal:
        robot.halt("the remembered map does not fit")
    while (yield from is_still_lost()):
        if may_move and not recall.sees_all_round:
            announce(look := Look.all_round(f"a look all round, {_WHY}"))
            yield from take_pictures(robot, look)
            robot.new_look()
            if not (yield from is_still_lost()):
                return
        is_worth_it = may_drive and recall.may_be_found and ctx.drives_for_bearings < _MOST_DRIVES
        if not (is_worth_it and (travel := _to_a_new_spot(robot, ctx))):
            raise recall.unplaced(ctx.in_need_of_the_place)
        ctx.drives_for_bearings += 1
        announce(travel)
        yield from carry_out(travel)


def _to_a_new_spot(robot: RobotInterface, ctx: Ctx) -> Travel | None:
    """The nearby floor that is furthest from wherever the robot has been."""
    body = ctx.settings.robot
    drops = drop_zones(ctx.floor.ground, body)
    costmap = CostMap(ctx.floor, body, robot.pose.xy, drops, (), False, ctx.refusals)
    roomy = costmap.at(costmap.known & (costmap.clearance >= standoff_for(body)))
    stops = roomy & costmap.outside_zones & away_from(ctx.failed_goals, costmap.xy, _NEW_SPOT_M)
    stops &= costmap.cost <= costmap.cost[stops].min(initial=np.inf) + _DRIVE_COST
    apart = KDTree(np.array(ctx.track)).query(costmap.xy)[0] * stops
    if apart.max() < _NEW_SPOT_M:
        return None
    route = costmap.route(int(apart.argmax()))
    return Travel(f"a short drive, {_WHY}", route, purpose="search", then_look=False)
