"""ROS 1's messages, in a `.bag` or converted to MCAP, as the ROS 2 ones that the scorer reads."""

import struct
from collections.abc import Collection, Iterator
from pathlib import Path

from sightline.bags.bag_reader import Bag, BagMessage
from sightline.errors import InputError

_RENAMED = {"tf/tfMessage": "tf2_msgs/msg/TFMessage"}


def is_ros1_bag(path: Path) -> bool:
    return path.name.lower().endswith((".bag", ".bag.active")) and path.is_file()


class Ros1Bag(Bag):
    """Its types have ROS 1's names, and its payloads are in ROS 1's encoding."""

    def messages(
        self, topics: Collection[str] | None = None, types: Collection[str] | None = None
    ) -> Iterator[BagMessage]:
        from rosbags.rosbag1 import Reader

        try:
            with Reader(self.path) as reader:
                names = {
                    one.id: ("/" + one.topic.lstrip("/"), one.msgtype.replace("/msg/", "/"))
                    for one in reader.connections
                }
                self.topics.update(names.values())
                wanted = [
                    one
                    for one in reader.connections
                    if names[one.id][0] in (topics or ()) or names[one.id][1] in (types or ())
                ]
                if wanted or (topics is None and types is None):  # it takes none to mean all
                    for connection, time, data in reader.messages(wanted):
                        yield BagMessage(*names[connection.id], time, data)
        except Exception as error:  # a corrupt file raises whatever its decompressor does
            cause = " ".join(str(error).split()) or type(error).__name__
            raise InputError(
                f"{self.path}: cannot be read as a ROS 1 bag: {cause} "
                "If its recording was cut off, `rosbag reindex` mends it."
            ) from None


def cdr_messages(bag: Bag, types: Collection[str]) -> Iterator[tuple[str, bytes]]:
    """Each topic and payload of these ROS 2 types. `bag.topics` then has ROS 2's names for them."""
    old = {kind.replace("/msg/", "/"): kind for kind in types}
    old |= {name: kind for name, kind in _RENAMED.items() if kind in types}
    for topic, kind, _, data in bag.messages(types=(*types, *old)):
        if kind in old:
            from rosbags.serde import SerdeError

            from sightline.bags.cdr import STORE  # slow to import, and ROS 2's need none of it

            bag.topics[topic] = old[kind]
            try:
                data = bytes(STORE.ros1_to_cdr(data, old[kind]))
            except (SerdeError, struct.error, ValueError, AssertionError):
                bag.note(f"a message on {topic} is damaged, and was left out")
                continue
        yield topic, data
    bag.topics.update({topic: old[kind] for topic, kind in bag.topics.items() if kind in old})
