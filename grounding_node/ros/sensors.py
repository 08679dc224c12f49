"""Subscriptions to a robot's transforms and cameras, for the camera node and the doctor."""

from collections.abc import Callable
from functools import partial
from typing import Any

from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import CompressedImage, Image
from tf2_msgs.msg import TFMessage

from grounding_node.camera.buffers import Held
from grounding_node.camera.images import is_compressed
from sightline.ros.matched import Matched
from sightline.ros.qos import latched, sensor
from sightline.settings import Settings
from sightline.spatial.sensor_events import stamp_of
from sightline.spatial.transforms import TransformBuffer


def image_type(topic: str) -> Any:
    return CompressedImage if is_compressed(topic) else Image


def hold(
    node: Node, kind: Any, topic: str, on_held: Callable[[Held], object], reliable: bool = False
) -> None:
    """Take messages as bytes, to be decoded on demand: most pictures never are."""
    decode = partial(deserialize_message, message_type=kind)

    def receive(data: bytes) -> None:
        on_held(Held.from_cdr(data, decode))

    Matched(node, kind, topic, receive, reliable)


def follow_transforms(
    node: Node, settings: Settings, on_change: Callable[[], object] = lambda: None
) -> TransformBuffer:
    """A buffer that fills from /tf, or on the panorama robot from its odometry."""
    transforms, names = TransformBuffer(), settings.graph

    def on_odometry(message: Odometry) -> None:
        p, q = message.pose.pose.position, message.pose.pose.orientation
        place, turn = (p.x, p.y, p.z), (q.x, q.y, q.z, q.w)
        transforms.add(names.map_frame, names.base_frame, stamp_of(message), place, turn)
        on_change()

    def on_tf(static: bool, message: Any) -> None:
        transforms.add_message(message, static)
        on_change()

    if settings.robot.kind == "panorama":
        node.create_subscription(Odometry, names.odometry_topic, on_odometry, sensor(50))
        return transforms
    node.create_subscription(TFMessage, names.tf_topic, partial(on_tf, False), 100)
    node.create_subscription(
        TFMessage, f"{names.tf_topic}_static", partial(on_tf, True), latched(100)
    )
    return transforms
