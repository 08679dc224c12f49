"""What the mission node hears of the robot: its pose, its map, and what is wrong with it."""

from collections.abc import Callable

import numpy as np
from geometry_msgs.msg import PoseArray
from nav_msgs.msg import OccupancyGrid, Path
from rclpy.node import Node
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import PointCloud2

from sightline import topics
from sightline.errors import InputError
from sightline.events import BasePlan, Map, Terrain, Tick
from sightline.geometry import Pose
from sightline.ros.convert import planar_pose
from sightline.ros.heartbeat import Peer
from sightline.ros.matched import Matched
from sightline.runtime import nodes
from sightline.runtime.liveness import Every
from sightline.settings import Settings
from sightline.spatial.sensor_events import (
    cloud_points,
    frame_of,
    map_event,
    plan_event,
    stamp_of,
    terrain_event,
)
from sightline.spatial.transforms import TransformBuffer

_TERRAIN_PERIOD_S = 0.4


class Senses:
    def __init__(
        self,
        node: Node,
        settings: Settings,
        on_pose: Callable[[Pose], None],
        on_map: Callable[[Map], None],
    ) -> None:
        self.pose: Pose | None = None  # the last known, however old
        self.pose_stamp = 0.0
        self._odom: Pose | None = None  # as it was for that pose
        self.map: Map | None = None
        self._node, self._names = node, settings.graph
        self._on_pose, self._on_map = on_pose, on_map
        self._peers = [
            Peer(node, spec, self._names.stale_s) for spec in (nodes.CAMERA, nodes.GROUNDING)
        ]
        self._mistimed = False
        poses = topics.relative(topics.LOCALISATION)
        node.create_subscription(PoseArray, poses, self._receive_pose, 1)
        if self._names.map_topic and settings.robot.kind == "rgbd":
            Matched(node, OccupancyGrid, self._names.map_topic, self._receive_map, True, True, 1)

    def follow_terrain(self, on_terrain: Callable[[Terrain], None]) -> None:
        """The challenge base's terrain map, which is in the map frame."""
        rate = Every(_TERRAIN_PERIOD_S)

        def receive(data: bytes) -> None:
            if not (self.pose and rate.take(self.now())):
                return
            try:
                message = deserialize_message(data, PointCloud2)
                points = cloud_points(message, ("x", "y", "intensity"))
            except InputError as error:
                self._warn(f"The terrain map on {self._names.terrain_topic} is not used: {error}")
                return
            on_terrain(terrain_event(points, self.pose.xy, 0.0))

        Matched(self._node, PointCloud2, self._names.terrain_topic, receive, True, depth=1)

    def follow_plan(self, on_plan: Callable[[BasePlan], None]) -> None:
        """Nav2 publishes each path that it plans, for as long as anybody listens."""

        def receive(message: Path) -> None:
            if frame_of(message) not in ("", self._names.map_frame):
                self._warn(f"The plan on {self._names.plan_topic} is not in graph.map_frame")
            elif message.poses:
                points = [(p.pose.position.x, p.pose.position.y) for p in message.poses]
                on_plan(plan_event(np.array(points), 0.0))

        self._node.create_subscription(Path, self._names.plan_topic, receive, 1)

    def now(self) -> float:
        return float(self._node.get_clock().now().nanoseconds) / 1e9

    def fresh_pose(self) -> Pose | None:
        return self.pose if abs(self.now() - self.pose_stamp) <= self._names.stale_s else None

    def tick(self, pose: Pose | None) -> Tick:
        """For the newest pose, or for none."""
        return Tick(0.0, pose, self._odom if pose else None)

    def problems(self) -> tuple[str, ...]:
        """Call several times a second."""
        problems = tuple(problem for peer in self._peers for problem in peer.problems())
        if self._mistimed:
            problems += (
                "the pose is late, or on another clock: "
                "check use_sim_time and time sync, or raise graph.stale_s",
            )
        return problems

    def _warn(self, text: str) -> None:
        self._node.get_logger().warning(text, throttle_duration_sec=60.0)

    def _receive_pose(self, message: PoseArray) -> None:
        if not message.poses:
            return
        self.pose_stamp = stamp_of(message)
        self.pose, *link = map(planar_pose, message.poses)
        self._odom = link[0] if link else None
        self._mistimed = self.fresh_pose() is None
        if not self._mistimed:
            self._on_pose(self.pose)

    def _receive_map(self, data: bytes) -> None:
        message = deserialize_message(data, OccupancyGrid)
        try:
            grid = map_event(message, TransformBuffer(), self._names.map_frame, 0.0)
            if grid is None:
                raise InputError(f"it is in {message.header.frame_id!r}, not in graph.map_frame")
        except InputError as error:
            self._warn(f"The map on {self._names.map_topic} is not used: {error}")
            return
        old = self.map
        if not (old and old.origin == grid.origin and np.array_equal(old.cells, grid.cells)):
            self.map = grid
            self._on_map(grid)
