"""How long the robot has stood still, by its pose and whatever its base says."""

import math

from agent_node.acting.robot_io import Body
from sightline.geometry import wrap

STILL_M, _STILL_RAD = 0.03, 0.05


class Stillness:
    def __init__(self, body: Body) -> None:
        self._body, self._since, self._pose = body, body.seconds, body.pose

    def seconds(self) -> float:
        """Call it at every input, as it knows only the poses that it is shown."""
        body = self._body
        turned = abs(wrap(self._pose.yaw - body.pose.yaw))
        if math.dist(self._pose.xy, body.pose.xy) > STILL_M or turned > _STILL_RAD:
            self._since, self._pose = body.seconds, body.pose
        return body.seconds - self._since
