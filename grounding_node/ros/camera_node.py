"""Makes views on request. It is the only listener to /tf, so it also relays pose and scans."""

import sys

from geometry_msgs.msg import PoseArray, PoseStamped
from rclpy.node import Node

from grounding_node.ros.feed import POSE_PERIOD_S, Feed
from sightline import topics
from sightline.events import Capture
from sightline.geometry import Pose
from sightline.records import Status
from sightline.ros.batches import Batches
from sightline.ros.convert import header, pose_message, pose_stamped
from sightline.ros.heartbeat import Heart
from sightline.ros.link import RANGING, Sender, listen
from sightline.ros.process import NodeComponent, every, run_node
from sightline.runtime import nodes
from sightline.settings import Settings


class CameraNode(NodeComponent):
    def __init__(self, node: Node, settings: Settings) -> None:
        self._frame, self._log = settings.graph.map_frame, node.get_logger()
        sender = Sender(node, (*topics.VIEW_PARTS, *RANGING))
        self._poses = node.create_publisher(PoseStamped, topics.relative(topics.POSE), 1)
        self._links = node.create_publisher(PoseArray, topics.relative(topics.LOCALISATION), 1)
        self._heart = Heart(node, nodes.CAMERA)
        self._sensors = Batches(node, POSE_PERIOD_S)
        self._feed = Feed(
            node, settings, sender.send, self._publish_pose, group=self._sensors.group
        )
        self._in_mission = False
        listen(node, [topics.CAPTURE], self._on_capture)
        listen(node, [topics.STATUS], self._on_status)
        every(node, 0.2, self._beat)

    def _on_capture(self, capture: Capture) -> None:
        self._feed.captures.ask(capture)
        self._set_pace()

    def _on_status(self, status: Status) -> None:
        """It is latched, so a node that restarts during a mission hears of it too."""
        self._in_mission = bool(status.mission) and not status.outcome
        self._set_pace()

    def _set_pace(self) -> None:
        if self._in_mission or self._feed.captures.wanted:
            self._sensors.wake()
        else:
            self._sensors.rest()

    def _publish_pose(self, stamp: float, pose: Pose, odom: Pose | None) -> None:
        both = [pose_message(one) for one in (pose, odom) if one]
        self._links.publish(PoseArray(header=header(stamp, self._frame), poses=both))
        self._poses.publish(pose_stamped(stamp, self._frame, pose))

    def _beat(self) -> None:
        if awaited := self._feed.captures.check():
            self._log.warning(f"Waiting for {awaited}", throttle_duration_sec=10.0)
        self._set_pace()
        self._heart.beat(self._feed.problems())


def main() -> int:
    return run_node(nodes.CAMERA, CameraNode)


if __name__ == "__main__":
    sys.exit(main())
