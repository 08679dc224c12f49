"""A ROS 1 bag, read as if it were a ROS 2 one."""

import struct
from collections.abc import Collection, Iterator
from pathlib import Path

from rosbags.rosbag1 import Reader, ReaderError
from rosbags.serde import SerdeError

from sightline.bags.bag_reader import BagMessage
from sightline.bags.cdr import STORE
from sightline.errors import InputError

_RENAMED = {"tf/msg/tfMessage": "tf2_msgs/msg/TFMessage"}


class Ros1Bag:
    """It has what `look` needs of `Bag`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.problems: list[str] = []
        self.topics: dict[str, str] = {}

    def messages(
        self, topics: Collection[str] = (), types: Collection[str] = ()
    ) -> Iterator[BagMessage]:
        try:
            with Reader(self.path) as reader:
                links = reader.connections
                self.topics = {one.topic: _RENAMED.get(one.msgtype, one.msgtype) for one in links}
                wanted = [c for c in links if c.topic in topics or self.topics[c.topic] in types]
                for link, time, data in reader.messages(wanted) if wanted else ():
                    kind = self.topics[link.topic]
                    yield BagMessage(link.topic, kind, time, bytes(STORE.ros1_to_cdr(data, kind)))
        except (ReaderError, SerdeError, AssertionError, ValueError, struct.error) as error:
            raise InputError(
                f"{self.path}: this ROS 1 bag cannot be read: {error or 'a message is damaged'}"
            ) from None
