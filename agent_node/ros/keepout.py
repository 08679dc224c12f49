"""Feeds Nav2's keepout filter. A second guard: the mission's way points avoid the zones anyway."""

import array

from nav2_msgs.msg import CostmapFilterInfo
from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node

from agent_node.routing.keepout_mask import draw_mask, is_inside
from sightline.events import KeepOuts, Map
from sightline.geometry import Point, Pose
from sightline.records import Zone
from sightline.ros.convert import header, pose_message
from sightline.ros.qos import latched
from sightline.runtime import nodes
from sightline.settings import Settings

KEEPOUT_FILTER = 0


class KeepoutMask:
    def __init__(self, node: Node, settings: Settings) -> None:
        self._frame, self._radius_m = settings.graph.map_frame, settings.robot.radius_m
        self._masks = node.create_publisher(OccupancyGrid, nodes.KEEPOUT_MASK, latched())
        node.create_publisher(CostmapFilterInfo, nodes.KEEPOUT_INFO, latched()).publish(
            CostmapFilterInfo(
                header=header(0.0, self._frame),
                type=KEEPOUT_FILTER,
                filter_mask_topic=self._masks.topic_name,  # absolute: costmaps have namespaces
                base=0.0,
                multiplier=1.0,
            )
        )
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
        grid = self._grid
        if grid is None:
            return
        zones = [zone for zone in self._zones if zone not in self._withheld]
        mask = OccupancyGrid(header=header(0.0, self._frame))
        mask.info.resolution = float(grid.resolution)
        mask.info.height, mask.info.width = grid.cells.shape
        mask.info.origin = pose_message(grid.origin._replace(yaw=0.0))  # Nav2 ignores a rotation
        mask.data = array.array("b", draw_mask(zones, grid, self._radius_m).tobytes())
        self._masks.publish(mask)


def _layout(grid: Map) -> tuple[Pose, float, tuple[int, ...]]:
    return grid.origin, grid.resolution, grid.cells.shape
