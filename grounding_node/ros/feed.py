"""A robot's sensors, made into views, poses and sweeps. The camera node and the doctor share it."""

import math
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

import scipy.spatial.transform  # noqa: F401  (now, or the first transform would wait for it)
from rclpy.callback_groups import CallbackGroup
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, LaserScan, PointCloud2

from grounding_node.camera.buffers import MAX_LAG_S, Held
from grounding_node.camera.capture import CaptureServer
from grounding_node.camera.pairing import Pairer
from grounding_node.camera.panorama import PanoramaPairer
from grounding_node.camera.rgbd import depth_info_topic
from grounding_node.ros.sensors import follow_transforms, hold, image_type
from sightline.errors import InputError
from sightline.events import Captured, Cloud, Scan
from sightline.geometry import Pose
from sightline.runtime.liveness import Every, Silence
from sightline.settings import Settings
from sightline.spatial.rotations import pose_from_matrix
from sightline.spatial.sensor_events import cloud_event, scan_event
from sightline.spatial.transforms import TransformError

POSE_PERIOD_S = 0.1
SWEEP_PERIOD_S = 0.5


class Feed:
    """`tap` hears each message of a camera or scanner, with its topic as the settings name it."""

    def __init__(
        self,
        node: Node,
        settings: Settings,
        on_event: Callable[[Captured | Scan | Cloud], None],
        on_pose: Callable[[float, Pose, Pose | None], None],  # a stamp, the robot, and odom
        tap: Callable[[str, bytes], None] = lambda _topic, _data: None,
        group: CallbackGroup | None = None,
    ) -> None:
        self._node, self._settings, self._group = node, settings, group
        self._on_event, self._on_pose, self._tap = on_event, on_pose, tap
        self._frames = (settings.graph.map_frame, settings.graph.base_frame)
        self.transforms = follow_transforms(node, settings, self._on_transforms, group)
        self.pairer = self._panorama() if settings.robot.kind == "panorama" else self._rgbd()
        self.captures = CaptureServer(self.pairer, on_event)
        self._pose_rate, self._sweep_rate = Every(POSE_PERIOD_S), Every(SWEEP_PERIOD_S)
        self._pose_silence = Silence(settings.graph.stale_s)
        self._picture_silence = Silence(settings.graph.stale_s)
        self._picture_stamp: float | None = None
        self._no_pose = "no transforms arrive"
        self._sweeps: deque[Callable[[], Scan | Cloud | None]]  # they wait for their transforms
        self._sweeps = deque(maxlen=round(MAX_LAG_S / SWEEP_PERIOD_S))

    def problems(self) -> list[str]:
        """Why the robot should not drive. Call several times a second."""
        if self.pairer.newest_stamp != self._picture_stamp:
            self._picture_stamp = self.pairer.newest_stamp
            self._picture_silence.heard()
        problems = [self.captures.fault] if self.captures.fault else []
        if self._picture_silence.too_long():
            problems.append(f"the camera is stale: no new pictures on {self._picture_topics()}")
        if self._pose_silence.too_long():
            problems.append(f"the pose is stale: {self._no_pose}")
        return problems

    def _rgbd(self) -> Pairer:
        camera = self._settings.camera
        pairer = Pairer(camera, self.transforms, *self._frames)
        self._hold_images(camera.color_topic, pairer.add_color)
        self._hold_images(camera.depth_topic, pairer.add_depth)
        self._hold_info(camera.info_topic, pairer.add_info)
        self._hold_info(depth_info_topic(camera), pairer.add_depth_info)
        if self._settings.graph.scan_topic:
            self._hold(LaserScan, self._settings.graph.scan_topic, self._on_scan)
        return pairer

    def _panorama(self) -> PanoramaPairer:
        camera = self._settings.camera
        pairer = PanoramaPairer(camera, self.transforms, *self._frames)
        self._hold_images(camera.panorama_topic, pairer.add_color)
        reliable = self._settings.graph.reliable_images
        self._hold(PointCloud2, camera.cloud_topic, partial(self._on_cloud, pairer), reliable)
        return pairer

    def _hold(
        self, kind: Any, topic: str, on_held: Callable[[Held], None], reliable: bool = False
    ) -> None:
        hold(self._node, kind, topic, on_held, reliable, partial(self._tap, topic), self._group)

    def _hold_images(self, topic: str, add: Callable[[Held], None]) -> None:
        def receive(held: Held) -> None:
            add(held)
            self.captures.serve()

        self._hold(image_type(topic), topic, receive, self._settings.graph.reliable_images)

    def _hold_info(self, topic: str, add: Callable[[Any], None]) -> None:
        # Every one is read, whatever its stamp: a driver may send a new one just once.
        self._hold(CameraInfo, topic, lambda held: add(held.load()))

    def _on_scan(self, held: Held) -> None:
        if self._sweep_rate.take(held.stamp):
            placing = (self.transforms, *self._frames, self._settings.robot.radius_m)
            self._sweeps.append(partial(scan_event, held.load(), *placing, held.stamp))
            self._pass_on_sweep()

    def _on_cloud(self, pairer: PanoramaPairer, held: Held) -> None:
        try:
            pairer.add_cloud(held.load())
        except InputError as error:
            warning = f"A lidar sweep is dropped: {error}"
            self._node.get_logger().warning(warning, throttle_duration_sec=10.0)
            return
        if self._sweep_rate.take(held.stamp):
            placing = (self.transforms, *self._frames, self._settings.camera.lidar_height_m)
            self._sweeps.append(partial(cloud_event, held.load(), *placing, held.stamp))
            self._pass_on_sweep()

    def _pass_on_sweep(self) -> None:
        """The newest that can be placed. Older ones are dropped, and newer ones wait on."""
        for at in reversed(range(len(self._sweeps))):
            if event := self._sweeps[at]():
                for _ in range(at + 1):
                    self._sweeps.popleft()
                self._on_event(event)
                return

    def _on_transforms(self) -> None:
        try:
            stamp = self.transforms.span(*self._frames)[1]
            if math.isinf(stamp):
                self._no_pose = "the transform from {1} to {0} is static".format(*self._frames)
                return
            if not self._pose_rate.take(stamp):
                return
            pose = pose_from_matrix(self.transforms.lookup(*self._frames))
            odom = self._odom_at(stamp)
        except TransformError as error:
            self._no_pose = str(error)
            return
        self._no_pose = "the transform from {1} to {0} has stopped".format(*self._frames)
        self._pose_silence.heard()
        self._on_pose(stamp, pose, odom)
        self._pass_on_sweep()
        self.captures.serve()

    def _odom_at(self, stamp: float) -> Pose | None:
        names = self._settings.graph
        if not self.transforms.is_between(names.odom_frame, *self._frames):
            return None
        return pose_from_matrix(self.transforms.lookup(names.map_frame, names.odom_frame, stamp))

    def _picture_topics(self) -> str:
        camera = self._settings.camera
        if isinstance(self.pairer, PanoramaPairer):
            return camera.panorama_topic
        return f"{camera.color_topic} or {camera.depth_topic}"
