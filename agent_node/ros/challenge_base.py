"""Drives the challenge robot, whose base takes a Pose2D and reports nothing back."""

from geometry_msgs.msg import Pose2D
from rclpy.node import Node

from sightline.events import Goto
from sightline.geometry import Pose
from sightline.settings.graph import GraphSettings


class WayPoints:
    def __init__(self, node: Node, settings: GraphSettings) -> None:
        self.driving = False
        self._topic = settings.way_point_topic
        self._publisher = node.create_publisher(Pose2D, self._topic, 5)
        self._pose: Pose | None = None

    def goto(self, goto: Goto) -> None:
        self.driving = True
        self._send(goto.pose)

    def halt(self) -> None:
        """The base has no cancel. The closest to one is a way point where the robot stands."""
        if self._pose is not None:
            self._send(self._pose)
        self.driving = False

    def check(self, pose: Pose | None) -> None:
        self._pose = pose

    def problems(self) -> tuple[str, ...]:
        if self._publisher.get_subscription_count():
            return ()
        return (f"the base is not running: nothing listens to {self._topic}",)

    def _send(self, pose: Pose) -> None:
        self._publisher.publish(Pose2D(x=float(pose.x), y=float(pose.y), theta=float(pose.yaw)))
