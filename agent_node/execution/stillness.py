"""How long the robot has stood still, by its pose and whatever its base says."""

import math

from agent_node.execution.robot_interface import RobotInterface
from sightline.geometry import wrap

STILL_M, _STILL_RAD = 0.03, 0.05


class Stillness:
    def __init__(self, robot: RobotInterface) -> None:
        self._robot, self._since, self._pose = robot, robot.seconds, robot.pose

    def seconds(self) -> float:
        """Call it at every input, as it knows only the poses that it is shown."""
        robot = self._robot
        turned = abs(wrap(self._pose.yaw - robot.pose.yaw))
        if math.dist(self._pose.xy, robot.pose.xy) > STILL_M or turned > _STILL_RAD:
            self._since, self._pose = robot.seconds, robot.pose
        return robot.seconds - self._since
