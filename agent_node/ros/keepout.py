"""Feeds Nav2's keepout filters. The mission's way points and its guard avoid the zones anyway."""

from dataclasses import replace

from nav2_msgs.msg import CostmapFilterInfo
from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node

from agent_node.planning.keepout_mask import draw_mask, is_inside
from agent_node.ros.mask_messages import filter_info, mask_message
from agent_node.ros.stock_filter import StockFilter
from sightline.events import KeepOuts, Map
from sightline.geometry import Point, Pose
from sightline.records import Zone
from sightline.ros.qos import latched
from sightline.runtime import nodes
from sightline.settings import Settings


class KeepoutMask:
    def __init__(self, node: Node, settings: Settings) -> None:
        self._frame, self._radius_m = settings.graph.map_frame, settings.robot.radius_m
        self._masks = node.create_publisher(OccupancyGrid, nodes.KEEPOUT_MASK, latched())
        info = filter_info(self._frame, self._masks.topic_name)
        node.create_publisher(CostmapFilterInfo, nodes.KEEPOUT_INFO, latched()).publish(info)
        self._stock = StockFilter(node, settings.graph)
        self._grid: Map | None = None
        self._zones: list[Zone] = []
        self._withheld: list[Zone] = []  # Nav2 cannot drive a robot out of a zone that it is in

    def set_grid(self, grid: Map) -> None:
        old, self._grid = self._grid, grid
        if old is None or _layout(old) != _layout(grid):
            self._publish()

    def set_zones(self, keep_outs: KeepOuts) -> None:
        self._zones = list(keep_outs.zones)
        self._withheld = [zone for zone in self._zones if is_inside(zone, keep_outs.robot)]
        self._publish()

    def set_robot(self, robot: Point) -> None:
        still = [zone for zone in self._withheld if is_inside(zone, robot)]
        if still != self._withheld:
            self._withheld = still
            self._publish()

    def _publish(self) -> None:
        zones = [zone for zone in self._zones if zone not in self._withheld]
        self._stock.update(zones, self._grid)
        if grid := self._grid:
            mask = replace(grid, cells=draw_mask(zones, grid, self._radius_m))
            self._masks.publish(mask_message(mask, self._frame))


def _layout(grid: Map) -> tuple[Pose, float, tuple[int, ...]]:
    return grid.origin, grid.resolution, grid.cells.shape
