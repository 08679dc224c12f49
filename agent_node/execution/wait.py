"""Stand, and see whether a way clears."""

from agent_node.belief.ctx import Ctx
from agent_node.execution.robot_interface import Activity, RobotInterface
from agent_node.policy.actions import Wait

_LOOK_AGAIN_S = 2.0  # long enough for a sweep to come


def wait_for_way(robot: RobotInterface, ctx: Ctx, plan: Wait) -> Activity[str]:
    """Returns how the wait ended, in words for the next step's reason."""
    began, floor = robot.seconds, ctx.floor
    while robot.seconds - began < plan.seconds:
        floor.clear_dynamic_obstacles(plan.blocked)
        yield from robot.until(lambda: False, _LOOK_AGAIN_S)
        if not floor.dynamic_obstacles.block(plan.blocked).any():
            ctx.failed_goals.clear()  # any of them may have failed for this reason alone
            return f"the way cleared after {robot.seconds - began:.0f} s"
    floor.dynamic_obstacles.settle(plan.blocked)
    return f"the way was still blocked after {plan.seconds:.0f} s"
