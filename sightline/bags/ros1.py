"""ROS 1's messages, in a `.bag` or converted to MCAP, as the ROS 2 ones that everything reads."""

from collections.abc import Iterator
from pathlib import Path

from sightline.bags.bag_storage import BagMessage, Damage, Wanted

_RENAMED = {"tf/tfMessage": "tf2_msgs/msg/TFMessage"}


def is_ros1_bag(path: Path) -> bool:
    return path.name.lower().endswith((".bag", ".bag.active"))


def ros2_type(kind: str) -> str:
    """ROS 2's name for a type. Only ROS 1 writes `package/Name`."""
    return _RENAMED.get(kind, kind.replace("/", "/msg/")) if kind.count("/") == 1 else kind


def as_ros2(message: BagMessage) -> BagMessage | None:
    """None if it is damaged, or not of a standard type."""
    from rosbags.serde import SerdeError

    from sightline.bags.cdr import STORE  # it is slow to import, and a ROS 2 bag needs none of it

    kind = ros2_type(message.type)
    try:
        return message._replace(type=kind, data=bytes(STORE.ros1_to_cdr(message.data, kind)))
    except (SerdeError, KeyError):
        return None


def ros1_messages(file: Path, wanted: Wanted) -> Iterator[BagMessage]:
    """With ROS 1's type names and encoding, as an MCAP file would hold them."""
    from rosbags.rosbag1 import Reader

    from sightline.bags import realsense

    try:
        with Reader(file) as reader:
            names = {
                one.id: ("/" + one.topic.lstrip("/"), one.msgtype.replace("/msg/", "/"))
                for one in reader.connections
            }

            def read(which: Wanted) -> Iterator[BagMessage]:
                listed = ((one, realsense.listed_as(*names[one.id])) for one in reader.connections)
                chosen = [one for one, name in listed if which(*name)]
                for connection, time, data in reader.messages(chosen) if chosen else ():
                    yield BagMessage(*names[connection.id], time, data)

            viewer = realsense.ViewerFile(read(lambda topic, _: realsense.is_depth_unit(topic)))
            yield from map(viewer.as_published, read(wanted))
    except Exception as error:  # a corrupt file raises whatever its decompressor does
        cause = " ".join(str(error).split()) or type(error).__name__
        raise Damage(
            f"cannot be read as a ROS 1 bag: {cause} "
            "If its recording was cut off, `rosbag reindex` mends it"
        ) from None
