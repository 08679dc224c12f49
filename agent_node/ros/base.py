"""What the mission node and the watchdog need of a robot's base."""

from collections.abc import Callable
from typing import Protocol

from rclpy.node import Node

from agent_node.ros.challenge_base import WayPointPublisher
from agent_node.ros.goal_results import OnResult
from sightline.events import Goto
from sightline.geometry import Pose
from sightline.settings import Settings


class Base(Protocol):
    """No method waits."""

    @property
    def driving(self) -> bool:
        """Whether the base may still be acting on a goal of ours."""

    def goto(self, goto: Goto) -> None: ...

    def halt(self) -> None:
        """Stop, whoever gave the goal."""

    def check(self, pose: Pose | None) -> None:
        """Call ten times a second, with the last known pose. It keeps the time limits."""

    def problems(self) -> tuple[str, ...]: ...


def connect_base(
    node: Node,
    settings: Settings,
    on_result: OnResult,
    on_recovery: Callable[[], None] = lambda: None,
) -> Base:
    if settings.robot.kind == "panorama":
        return WayPointPublisher(node, settings.graph)
    from agent_node.ros.nav2 import Nav2  # the challenge's robot has no nav2_msgs

    return Nav2(node, settings.graph, on_result, on_recovery)
