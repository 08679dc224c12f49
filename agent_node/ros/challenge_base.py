"""Drives the challenge robot, whose base takes a Pose2D and reports nothing back."""

import time
from collections import deque

import numpy as np
from geometry_msgs.msg import Pose2D
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.serialization import deserialize_message

from sightline.events import Goto
from sightline.geometry import Pose
from sightline.ros.convert import planar_pose
from sightline.ros.qos import sensor
from sightline.settings.graph import GraphSettings
from sightline.spatial.sensor_events import stamp_of

_HALT_DELAY_S = 0.1  # until the base acts on a way point
_MOST_LEAD_S = 0.4  # older odometry is not carried further forward
_KEPT_POSES = 10  # the velocity is taken over these: the message's own is in the sensor's frame


class WayPointPublisher:
    def __init__(self, node: Node, settings: GraphSettings) -> None:
        self.driving = self._halt_is_owed = False
        self._topic = settings.way_point_topic
        self._publisher = node.create_publisher(Pose2D, self._topic, 5)
        self._pose: Pose | None = None
        self._odometry: deque[bytes] = deque(maxlen=_KEPT_POSES)  # read only for a halt
        self._heard_at = 0.0
        node.create_subscription(Odometry, settings.odometry_topic, self._hear, sensor(1), raw=True)

    def goto(self, goto: Goto) -> None:
        self.driving, self._halt_is_owed = True, False
        self._send(goto.pose)

    def halt(self) -> None:
        """The base has no cancel, but stops for a way point within 0.3 m of where it is.

        It would turn back for one at an old pose, so this is where it will be on hearing it.
        """
        pose = self._expected_pose() or self._pose
        # A node that has just started may know no pose, or not be heard yet.
        self.driving = self._halt_is_owed = pose is None or bool(self.problems())
        if pose:
            self._send(pose)

    def check(self, pose: Pose | None) -> None:
        self._pose = pose
        if self._halt_is_owed:
            self.halt()

    def problems(self) -> tuple[str, ...]:
        if self._publisher.get_subscription_count():
            return ()
        return (f"the base is not running: nothing listens to {self._topic}",)

    def _hear(self, data: bytes) -> None:
        self._odometry.append(data)
        self._heard_at = time.monotonic()

    def _expected_pose(self) -> Pose | None:
        if not self._odometry:
            return None
        old, new = (deserialize_message(self._odometry[i], Odometry) for i in (0, -1))
        before, pose = planar_pose(old.pose.pose), planar_pose(new.pose.pose)
        seconds = stamp_of(new) - stamp_of(old)
        lead_s = min(time.monotonic() - self._heard_at + _HALT_DELAY_S, _MOST_LEAD_S)
        x, y = pose.xy + np.subtract(pose.xy, before.xy) * (lead_s / seconds if seconds > 0 else 0)
        return Pose(x, y, pose.yaw)

    def _send(self, pose: Pose) -> None:
        self._publisher.publish(Pose2D(x=float(pose.x), y=float(pose.y), theta=float(pose.yaw)))
