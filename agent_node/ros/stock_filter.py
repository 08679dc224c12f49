"""Feeds the keepout filter that Nav2 ships from Kilted on, and keeps the site's own mask in it.

A filter holds only the last mask that it heard. So this listens on the site's topic, and follows
each of the site's masks with one that has Sightline's zones as well.
"""

from collections.abc import Sequence
from typing import Any

from builtin_interfaces.msg import Time
from nav2_msgs.msg import CostmapFilterInfo
from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node

from agent_node.planning.keepout_mask import merge_mask
from agent_node.ros.mask_messages import filter_info, mask_message
from sightline.errors import InputError
from sightline.events import Map
from sightline.records import Zone
from sightline.ros.process import every
from sightline.ros.qos import latched
from sightline.settings.graph import GraphSettings
from sightline.spatial.sensor_events import map_event
from sightline.spatial.transforms import TransformBuffer

STOCK_MASK = "keepout_filter_mask"
CHECK_PERIOD_S = 2.0  # long enough to have heard a mask that was latched before this node began

_OURS = Time(nanosec=1)  # the stamp that tells our own messages from the site's


class StockFilter:
    def __init__(self, node: Node, names: GraphSettings) -> None:
        self._node, self._names = node, names
        self._zones: Sequence[Zone] = ()
        self._grid: Map | None = None
        self._own_info: Any = None  # a publisher, while the site has none
        self._masks: Any = None
        self._subscription: Any = None
        self._listen_on(STOCK_MASK)
        node.create_subscription(
            CostmapFilterInfo, names.keepout_info_topic, self._on_info, latched()
        )
        every(node, CHECK_PERIOD_S, self._check)

    def update(self, zones: Sequence[Zone], grid: Map | None) -> None:
        self._zones, self._grid = zones, grid
        self._publish()

    def _listen_on(self, topic: str) -> None:
        if self._masks:
            self._node.destroy_publisher(self._masks)
            self._node.destroy_subscription(self._subscription)
        self._site: Map | None = None
        self._may_publish = self._foreign = False
        self._listeners: set[tuple[int, ...]] = set()
        self._masks = self._node.create_publisher(OccupancyGrid, topic, latched())
        self._subscription = self._node.create_subscription(
            OccupancyGrid, topic, self._on_mask, latched(10)
        )

    def _on_info(self, info: CostmapFilterInfo) -> None:
        if info.header.stamp == _OURS:
            return
        if self._own_info:  # or a filter that restarts might hear it last
            self._node.destroy_publisher(self._own_info)
            self._own_info = None
        if self._node.resolve_topic_name(info.filter_mask_topic) != self._masks.topic_name:
            self._listen_on(info.filter_mask_topic)

    def _on_mask(self, message: OccupancyGrid) -> None:
        if message.header.stamp == _OURS:
            return
        try:
            self._site = map_event(message, TransformBuffer(), self._names.map_frame, 0.0)
        except InputError:
            self._site = None
        self._may_publish, self._foreign = True, self._site is None
        if self._foreign:
            self._node.get_logger().warning(
                f"The mask on {self._masks.topic_name} is not a grid in graph.map_frame, so it is "
                "left as it is, without Sightline's zones."
            )
        self._publish()

    def _check(self) -> None:
        """A filter that has just started hears the site's mask and ours in either order."""
        node, topic = self._node, self._names.keepout_info_topic
        self._may_publish = True
        if node.count_subscribers(topic) > 1 and not node.count_publishers(topic):
            self._own_info = node.create_publisher(CostmapFilterInfo, topic, latched())
            info = filter_info(self._names.map_frame, self._masks.topic_name)
            info.header.stamp = _OURS
            self._own_info.publish(info)
        found = node.get_subscriptions_info_by_topic(self._masks.topic_name)
        listeners = {tuple(listener.endpoint_gid) for listener in found}
        if listeners != self._listeners:
            self._listeners = listeners
            self._publish()

    def _publish(self) -> None:
        is_heard = self._node.count_subscribers(self._masks.topic_name) > 1
        if self._may_publish and is_heard and not self._foreign:
            mask = merge_mask(self._zones, self._site, self._grid)
            message = mask_message(mask, self._names.map_frame)
            message.header.stamp = _OURS
            self._masks.publish(message)
