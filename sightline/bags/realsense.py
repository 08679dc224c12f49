"""A file from the RealSense Viewer or SDK, as the camera's ROS driver would have published it.

It is a ROS 1 bag in name only. Its images name no frame, each stream's extrinsics are a bare
`Transform`, the lens models have the SDK's names, and depth is in a unit that an option gives.
"""

import re
import struct
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
from rosbags.serde import SerdeError
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from scipy.spatial.transform import Rotation

from sightline.bags.bag_storage import BagMessage

_STREAM = re.compile(r"/(device_\d+)/(sensor_\d+)/(\w+)/(image/data|info/camera_info|tf/\d+)")
_UNIT = re.compile(r"/(device_\d+)/(sensor_\d+)/option/Depth.Units/value")
_TF = ("/tf_static", "tf2_msgs/TFMessage")
_LENSES = {"Brown Conrady": "plumb_bob", "Kannala Brandt4": "equidistant", "None": ""}
_FRAME_AT = 12  # in a header, after its number and its stamp
_WITH_UNIT = b"\x01\x00\x00\x001"  # newer releases call the frame "1", and add a float to an image


def is_depth_unit(topic: str) -> bool:
    return _UNIT.fullmatch(topic) is not None


def listed_as(topic: str, kind: str) -> tuple[str, str]:
    """The topic and the type that its messages are given."""
    stream = _STREAM.fullmatch(topic)
    return _TF if stream and stream[4].startswith("tf") else (topic, kind)


class ViewerFile:
    def __init__(self, units: Iterable[BagMessage]) -> None:
        """`units` are the file's messages on the topics for which `is_depth_unit` holds."""
        self._metres = {
            tuple(one.topic.split("/")[1:3]): struct.unpack("<f", one.data)[0] for one in units
        }

    def as_published(self, message: BagMessage) -> BagMessage:
        """Still in ROS 1's encoding. Other messages pass as they are. A damaged one is emptied."""
        if not (stream := _STREAM.fullmatch(message.topic)):
            return message
        topic, kind = listed_as(message.topic, message.type)
        try:
            made = self._mended(message, *stream.groups())
            data = bytes(_store().serialize_ros1(made, made.__msgtype__))
        except (SerdeError, AssertionError, ValueError, struct.error):
            data = b""
        return BagMessage(topic, kind, message.log_time_ns, data)

    def _mended(self, message: BagMessage, device: str, sensor: str, name: str, part: str) -> Any:
        data, frame = message.data, f"{device}/{name}_optical_frame"
        metres = self._metres.get((device, sensor), 0.001)
        if part == "image/data" and data[_FRAME_AT:].startswith(_WITH_UNIT):
            data, metres = data[:-4], struct.unpack("<f", data[-4:])[0] or metres
        read: Any = _store().deserialize_ros1(data, message.type.replace("/", "/msg/"))
        if part.startswith("tf"):
            return _link(f"{device}/group_{part[3:]}", frame, read)
        read.header.frame_id = frame
        if part == "info/camera_info":
            lens = re.sub("^(Inverse|Modified) ", "", read.distortion_model)
            read.distortion_model = _LENSES.get(lens, lens)
        elif name.startswith("Depth") and abs(metres - 0.001) > 1e-8:
            scaled = np.rint(read.data.view("<u2") * (1000 * metres))
            read.data = np.where(scaled < 2**16, scaled, 0).astype("<u2").view(np.uint8)
        return read


def _link(group: str, frame: str, to_stream: Any) -> Any:
    """The SDK's transform takes the group's points to the stream's. TF's goes the other way."""
    t, q, types = to_stream.translation, to_stream.rotation, _store().types
    back = Rotation.from_quat((q.x, q.y, q.z, q.w)).inv()
    t.x, t.y, t.z = -back.apply((t.x, t.y, t.z))
    q.x, q.y, q.z, q.w = back.as_quat()
    header = types["std_msgs/msg/Header"](0, types["builtin_interfaces/msg/Time"](0, 0), group)
    stamped = types["geometry_msgs/msg/TransformStamped"](header, frame, to_stream)
    return types["tf2_msgs/msg/TFMessage"]([stamped])


@cache
def _store() -> Any:
    store, kind = get_typestore(Stores.ROS1_NOETIC), "tf2_msgs/msg/TFMessage"
    store.register(get_types_from_msg("geometry_msgs/TransformStamped[] transforms", kind))
    return store
