"""Stops the robot when the mission node dies or hangs: a Nav2 goal outlives its client."""

import sys

from geometry_msgs.msg import PoseStamped
from rclpy.node import Node

from agent_node.recording.state_files import StateFiles, state_folder
from agent_node.ros.base import connect_base
from sightline import topics
from sightline.geometry import Pose
from sightline.ros.convert import planar_pose
from sightline.ros.heartbeat import Heart, Peer
from sightline.ros.process import NodeComponent, every, run_node
from sightline.runtime import nodes
from sightline.runtime.guard import OrphanedGoalGuard
from sightline.settings import Settings


class Watchdog(NodeComponent):
    def __init__(self, node: Node, settings: Settings) -> None:
        self._log = node.get_logger()
        self._base = connect_base(node, settings, lambda *_: None)
        files = StateFiles(state_folder(node.context.get_domain_id(), node.get_namespace()))
        self._guard = OrphanedGoalGuard(self._stop, settings.graph.stale_s, files.driver)
        Peer(node, nodes.MISSION, settings.graph.stale_s, self._guard.hear)
        self._heart = Heart(node, nodes.WATCHDOG)
        self._pose: Pose | None = None
        if settings.robot.kind == "panorama":
            node.create_subscription(PoseStamped, topics.relative(topics.POSE), self._on_pose, 1)
        every(node, 0.2, self._check)

    def may_close(self) -> bool:
        return self._guard.driver is None and not self._base.driving

    def _on_pose(self, message: PoseStamped) -> None:
        self._pose = planar_pose(message.pose)

    def _check(self) -> None:
        self._base.check(self._pose)
        self._guard.check()
        self._heart.beat(self._base.problems())

    def _stop(self, what_happened: str) -> None:
        self._base.halt()
        self._log.error(f"The mission node {what_happened} during a mission: stopping the robot.")


def main() -> int:
    return run_node(nodes.WATCHDOG, Watchdog)


if __name__ == "__main__":
    sys.exit(main())
