"""Subscriptions to a robot's transforms and cameras, for the camera node and the doctor."""

from collections.abc import Callable
from functools import partial
from typing import Any

from nav_msgs.msg import OccupancyGrid, Odometry
from rclpy.callback_groups import CallbackGroup
from rclpy.node import Node
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from tf2_msgs.msg import TFMessage

from grounding_node.camera.buffers import Held
from grounding_node.camera.images import is_compressed
from sightline.errors import InputError
from sightline.ros.matched import Matched
from sightline.ros.qos import sensor
from sightline.settings import Settings
from sightline.spatial.sensor_events import stamp_of
from sightline.spatial.transforms import TransformBuffer


def image_type(topic: str) -> Any:
    return CompressedImage if is_compressed(topic) else Image


def hold(
    node: Node,
    kind: Any,
    topic: str,
    on_held: Callable[[Held], object],
    reliable: bool = False,
    tap: Callable[[bytes], object] = lambda _: None,
    group: CallbackGroup | None = None,
) -> Matched:
    """Take messages as bytes, to be decoded on demand: most pictures never are."""
    decode = partial(deserialize_message, message_type=kind)

    def receive(data: bytes) -> None:
        try:
            held = Held.from_cdr(data, decode)
        except InputError as error:
            warning = f"A message on {topic} is dropped: {error}"
            node.get_logger().warning(warning, throttle_duration_sec=10.0)
            return
        tap(data)
        on_held(held)

    sent_once = kind in (CameraInfo, OccupancyGrid)  # or they may be
    return Matched(node, kind, topic, receive, reliable or sent_once, sent_once, group=group)


def follow_transforms(
    node: Node,
    settings: Settings,
    on_change: Callable[[], object],
    group: CallbackGroup | None,
) -> TransformBuffer:
    """A buffer that fills from /tf, or on the panorama robot from its odometry."""
    transforms, names = TransformBuffer(), settings.graph

    def on_odometry(message: Odometry) -> None:
        p, q = message.pose.pose.position, message.pose.pose.orientation
        place, turn = (p.x, p.y, p.z), (q.x, q.y, q.z, q.w)
        transforms.add(names.map_frame, names.base_frame, stamp_of(message), place, turn)
        on_change()

    def on_tf(static: bool, data: bytes) -> None:
        transforms.add_message(deserialize_message(data, TFMessage), static)
        on_change()

    if settings.robot.kind == "panorama":
        node.create_subscription(
            Odometry, names.odometry_topic, on_odometry, sensor(50), callback_group=group
        )
        return transforms
    # Moving transforms are best effort. After one lost message, a reliable reader hears nothing
    # until the publisher's next DDS heartbeat, which by default is up to 3 s away.
    for topic, static in ((names.tf_topic, False), (f"{names.tf_topic}_static", True)):
        on_data = partial(on_tf, static)
        Matched(node, TFMessage, topic, on_data, static, static, depth=100, group=group)
    return transforms
