"""Stand, and see whether a way clears."""

from agent_node.belief.ctx import Ctx
from agent_node.execution.robot_interface import Activity, RobotInterface
from agent_node.policy.actions import Wait

_LOOK_AGAIN_S = 2.0  # long enough for a sweep to come


def wait_for_way(robot: RobotInterface, ctx: Ctx, wait: Wait) -> Activity[str]:
    """Returns how the wait ended, in words for the next step's reason."""
    began, floor = robot.seconds, ctx.floor
    while robot.seconds - began < wait.seconds:
        floor.clear_dynamic_obstacles(wait.blocked)
        yield from robot.until(lambda: False, _LOOK_AGAIN_S)
        if not floor.dynamic_obstacles.block(wait.blocked).any():
            ctx.failed_goals.clear()  # any of them may have failed for this reason alone
            return f"the way cleared after {robot.seconds - began:.0f} s"
    floor.dynamic_obstacles.settle(wait.blocked)
    return f"the way was still blocked after {wait.seconds:.0f} s"
