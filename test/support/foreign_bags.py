"""Bags as other programs write them, by way of the `rosbags` and `mcap` libraries."""

import dataclasses
import math

import numpy as np
from mcap.writer import CompressionType
from mcap.writer import Writer as McapWriter
from rosbags import rosbag1
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from sightline.bags.cdr import STORE

LOGGED_FROM_NS = 1_700_000_000 * 10**9


def new(name, *fields):
    return STORE.types[name.replace("/", "/msg/")](*fields)


def header(stamp, frame):
    whole, part = divmod(round(stamp * 1e9), 10**9)
    return new("std_msgs/Header", new("builtin_interfaces/Time", whole, part), frame)


def turn(yaw):
    return new("geometry_msgs/Quaternion", 0.0, 0.0, math.sin(yaw / 2), math.cos(yaw / 2))


def pose(stamp, x, y, yaw=0.0, frame="map"):
    place = new("geometry_msgs/Pose", new("geometry_msgs/Point", x, y, 0.0), turn(yaw))
    return new("geometry_msgs/PoseStamped", header(stamp, frame), place)


def estimate(stamp, x, y, yaw=0.0, frame="map"):
    spread = new("geometry_msgs/PoseWithCovariance", pose(0, x, y, yaw).pose, np.zeros(36))
    return new("geometry_msgs/PoseWithCovarianceStamped", header(stamp, frame), spread)


def odometry(stamp, x, y, yaw=0.0, frame="odom"):
    still = new("geometry_msgs/Vector3", 0.0, 0.0, 0.0)
    twist = new("geometry_msgs/Twist", still, still)
    twist = new("geometry_msgs/TwistWithCovariance", twist, np.zeros(36))
    placed = estimate(stamp, x, y, yaw, frame)
    return new("nav_msgs/Odometry", placed.header, "base_link", placed.pose, twist)


def tf(*links):
    """Each link is (stamp, parent, child, x, y, yaw)."""
    transforms = []
    for stamp, parent, child, x, y, yaw in links:
        change = new("geometry_msgs/Transform", new("geometry_msgs/Vector3", x, y, 0.0), turn(yaw))
        stamped = new("geometry_msgs/TransformStamped", header(stamp, parent), child, change)
        transforms.append(stamped)
    return new("tf2_msgs/TFMessage", transforms)


def text(data):
    return new("std_msgs/String", data)


def cdr(message, little_endian=True):
    assert dataclasses.is_dataclass(message)
    return bytes(STORE.serialize_cdr(message, message.__msgtype__, little_endian=little_endian))


def write_ros1(path, found):
    old = get_typestore(Stores.ROS1_NOETIC)
    old.register({"tf2_msgs/msg/TFMessage": STORE.fielddefs["tf2_msgs/msg/TFMessage"]})
    with rosbag1.Writer(path) as writer:
        kinds = {topic: message.__msgtype__ for topic, message in found}
        links = {name: writer.add_connection(name, kinds[name], typestore=old) for name in kinds}
        for count, (topic, message) in enumerate(found):
            writer.write(links[topic], count * 10**8, STORE.cdr_to_ros1(cdr(message), kinds[topic]))
    return path


def write_bag(folder, records, storage="mcap", compression=None, version=8):
    """Records are (topic, message), logged half a second apart on the wall clock."""
    writer = Writer(folder, version=version, storage_plugin=StoragePlugin[storage.upper()])
    if compression:
        writer.set_compression(CompressionMode[compression.upper()], CompressionFormat.ZSTD)
    connections = {}
    with writer:
        for count, (topic, message) in enumerate(records):
            if topic not in connections:
                kind = message.__msgtype__
                connections[topic] = writer.add_connection(topic, kind, typestore=STORE)
            writer.write(connections[topic], LOGGED_FROM_NS + count * 500_000_000, cdr(message))
    return folder


def write_mcap(file, records, compression="NONE", encode=cdr, **options):
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("wb") as stream:
        writer, channels = (
            McapWriter(stream, compression=CompressionType[compression], **options),
            {},
        )
        writer.start("ros2")
        for count, (topic, message) in enumerate(records):
            if topic not in channels:
                schema = writer.register_schema(message.__msgtype__, "ros2msg", b"")
                channels[topic] = writer.register_channel(topic, "cdr", schema)
            writer.add_message(channels[topic], count, encode(message), count)
        writer.finish()
    return file


def cut(file, share):
    data = file.read_bytes()
    file.write_bytes(data[: int(len(data) * share)])


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}
