"""Turn on the spot by an angle that was asked for, more exactly than a base's goal tolerance."""

import math

from agent_node.execution.robot_interface import Activity, RobotInterface
from sightline.geometry import Pose, wrap

_PAST_RAD = 0.25  # Nav2 stops this far short by default. A base that does not is halted.
_NEAR_RAD = 0.05
_MOST_RAD = 2.5  # for one goal, so that the base turns the right way round
_GOAL_S = 12.0
_SETTLE_S = 0.3


def turn(robot: RobotInterface, angle: float) -> Activity[None]:
    """To the left. It may be more than half a turn."""
    sign, left, yaw = math.copysign(1.0, angle), abs(angle), robot.pose.yaw

    def remaining() -> float:
        nonlocal left, yaw
        left, yaw = left - sign * wrap(robot.pose.yaw - yaw), robot.pose.yaw
        return left

    while (before := remaining()) > _NEAR_RAD:
        robot.goto(Pose(*robot.pose.xy, wrap(yaw + sign * min(before + _PAST_RAD, _MOST_RAD))))
        yield from robot.until(lambda: remaining() <= _NEAR_RAD or robot.result, _GOAL_S)
        if robot.is_refused:
            yield from robot.wait_out_refusal()
        elif remaining() > max(before - _NEAR_RAD, _NEAR_RAD):
            break
    robot.halt("the turn is over")
    yield from robot.wait(_SETTLE_S)
    robot.new_look()
    yield from robot.picture()  # its depth shows the floor that is now ahead
    robot.new_look()
