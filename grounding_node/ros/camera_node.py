"""Makes views on request. It is the only listener to /tf, so it also relays pose and scans."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import scipy.spatial.transform  # noqa: F401  (now, or the first transform would wait for it)
from geometry_msgs.msg import PoseStamped
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, LaserScan, PointCloud2

from grounding_node.camera.buffers import Held
from grounding_node.camera.capture import WANTED_S, CaptureServer
from grounding_node.camera.pairing import Pairer
from grounding_node.camera.panorama import PanoramaPairer
from grounding_node.camera.rgbd import depth_info_topic
from grounding_node.ros.sensors import follow_transforms, hold, image_type
from sightline import topics
from sightline.errors import InputError
from sightline.events import Cloud, Scan
from sightline.ros.convert import pose_stamped
from sightline.ros.heartbeat import Heart
from sightline.ros.link import RANGING, Sender, listen
from sightline.ros.process import Part, every, run_node
from sightline.runtime import nodes
from sightline.runtime.liveness import Every, Silence
from sightline.settings import Settings
from sightline.spatial.rotations import pose_from_matrix
from sightline.spatial.sensor_events import cloud_event, scan_event
from sightline.spatial.transforms import TransformError

__all__ = ["POSE_PERIOD_S", "SWEEP_PERIOD_S", "WANTED_S", "CameraNode", "main"]

POSE_PERIOD_S = 0.1
SWEEP_PERIOD_S = 0.5


class CameraNode(Part):
    def __init__(self, node: Node, settings: Settings) -> None:
        self._node, self._settings, self._log = node, settings, node.get_logger()
        self._frames = (settings.graph.map_frame, settings.graph.base_frame)
        self._transforms = follow_transforms(node, settings, self._on_transforms)
        self._pairer = self._panorama() if settings.robot.kind == "panorama" else self._rgbd()
        self._sender = Sender(node, (*topics.VIEW_PARTS, *RANGING))
        self._poses = node.create_publisher(PoseStamped, topics.relative(topics.POSE), 1)
        self._heart = Heart(node, nodes.CAMERA)
        self._pose_rate, self._sweep_rate = Every(POSE_PERIOD_S), Every(SWEEP_PERIOD_S)
        self._pose_silence = Silence(settings.graph.stale_s)
        self._picture_silence = Silence(settings.graph.stale_s)
        self._picture_stamp: float | None = None
        self._no_pose = "no transforms arrive"
        self._sweep: Callable[[], Scan | Cloud | None] | None = None  # waits for its transform
        self._captures = CaptureServer(self._pairer, self._sender.send)
        listen(node, [topics.CAPTURE], self._captures.ask)
        every(node, 0.2, self._beat)

    def _rgbd(self) -> Pairer:
        camera = self._settings.camera
        pairer = Pairer(camera, self._transforms, *self._frames)
        self._hold_images(camera.color_topic, pairer.add_color)
        self._hold_images(camera.depth_topic, pairer.add_depth)
        self._hold_info(camera.info_topic, pairer.add_info)
        self._hold_info(depth_info_topic(camera), pairer.add_depth_info)
        if self._settings.graph.scan_topic:
            hold(self._node, LaserScan, self._settings.graph.scan_topic, self._on_scan)
        return pairer

    def _panorama(self) -> PanoramaPairer:
        camera = self._settings.camera
        pairer = PanoramaPairer(camera, self._transforms, *self._frames)
        self._hold_images(camera.panorama_topic, pairer.add_color)
        reliable = self._settings.graph.reliable_images
        hold(self._node, PointCloud2, camera.cloud_topic, partial(self._on_cloud, pairer), reliable)
        return pairer

    def _hold_images(self, topic: str, add: Callable[[Held], None]) -> None:
        def receive(held: Held) -> None:
            add(held)
            self._captures.serve()

        hold(self._node, image_type(topic), topic, receive, self._settings.graph.reliable_images)

    def _hold_info(self, topic: str, add: Callable[[Any], None]) -> None:
        rate = Every(1.0)  # it comes with every picture, and hardly ever changes

        def receive(held: Held) -> None:
            if rate.take(held.stamp):
                add(held.load())

        hold(self._node, CameraInfo, topic, receive)

    def _on_scan(self, held: Held) -> None:
        if self._sweep_rate.take(held.stamp):
            frame = self._settings.graph.map_frame
            self._sweep = partial(scan_event, held.load(), self._transforms, frame, held.stamp)
            self._pass_on_sweep()

    def _on_cloud(self, pairer: PanoramaPairer, held: Held) -> None:
        try:
            pairer.add_cloud(held.load())
        except InputError as error:
            self._log.warning(f"A lidar sweep is dropped: {error}", throttle_duration_sec=10.0)
            return
        if self._sweep_rate.take(held.stamp):
            placing = (self._transforms, *self._frames, self._settings.camera.lidar_height_m)
            self._sweep = partial(cloud_event, held.load(), *placing, held.stamp)
            self._pass_on_sweep()

    def _pass_on_sweep(self) -> None:
        if self._sweep and (event := self._sweep()):
            self._sweep = None
            self._sender.send(event)

    def _on_transforms(self) -> None:
        try:
            stamp = self._transforms.span(*self._frames)[1]
            if not self._pose_rate.take(stamp):
                return
            pose = pose_from_matrix(self._transforms.lookup(*self._frames))
        except TransformError as error:
            self._no_pose = str(error)
            return
        self._no_pose = "the transform from {1} to {0} has stopped".format(*self._frames)
        self._pose_silence.heard()
        self._poses.publish(pose_stamped(stamp, self._frames[0], pose))
        self._pass_on_sweep()
        self._captures.serve()

    def _beat(self) -> None:
        if awaited := self._captures.check():
            self._log.warning(f"Waiting for {awaited}", throttle_duration_sec=10.0)
        if self._pairer.newest_stamp != self._picture_stamp:
            self._picture_stamp = self._pairer.newest_stamp
            self._picture_silence.heard()
        problems = [self._captures.fault] if self._captures.fault else []
        if self._picture_silence.too_long():
            problems.append(f"the camera is stale: no new pictures on {self._picture_topics()}")
        if self._pose_silence.too_long():
            problems.append(f"the pose is stale: {self._no_pose}")
        self._heart.beat(problems)

    def _picture_topics(self) -> str:
        camera = self._settings.camera
        if isinstance(self._pairer, PanoramaPairer):
            return camera.panorama_topic
        return f"{camera.color_topic} or {camera.depth_topic}"


def main() -> int:
    return run_node(nodes.CAMERA, CameraNode)


if __name__ == "__main__":
    sys.exit(main())
