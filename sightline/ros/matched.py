"""A sensor subscription that is as reliable as its publishers allow.

Best effort matches any publisher, but on a busy machine DDS then loses most large frames. Reliable
saves them, but hears nothing from a best-effort publisher, and raises no error.
"""

from collections.abc import Callable
from typing import Any

from rclpy.node import Node
from rclpy.qos import ReliabilityPolicy

from sightline.ros.process import every
from sightline.ros.qos import sensor


class Matched:
    """Messages come as bytes. With `may_be_reliable` off, it stays best effort."""

    def __init__(
        self,
        node: Node,
        kind: Any,
        topic: str,
        on_data: Callable[[bytes], None],
        may_be_reliable: bool,
    ) -> None:
        self._node, self._kind, self._on_data = node, kind, on_data
        self._reliable = False
        self._subscription = node.create_subscription(kind, topic, on_data, sensor(2), raw=True)
        self.topic: str = self._subscription.topic_name
        if may_be_reliable:
            every(node, 0.5, self._match)

    def _match(self) -> None:
        publishers = self._node.get_publishers_info_by_topic(self.topic)
        reliable = all(p.qos_profile.reliability == ReliabilityPolicy.RELIABLE for p in publishers)
        if publishers and reliable != self._reliable:
            old, self._reliable = self._subscription, reliable
            self._subscription = self._node.create_subscription(
                self._kind, self.topic, self._on_data, sensor(2, reliable), raw=True
            )
            self._node.destroy_subscription(old)
