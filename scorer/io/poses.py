"""The stamped poses and transforms in a bag, as arrays."""

import struct
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from sightline.bags.bag_reader import Bag, BagMessage
from sightline.geometry import Array

ODOMETRY = "nav_msgs/msg/Odometry"
TF = "tf2_msgs/msg/TFMessage"
PATH = "nav_msgs/msg/Path"
TRANSFORM = "geometry_msgs/msg/TransformStamped"  # as motion capture publishes
POSE = "geometry_msgs/msg/PoseStamped"
ESTIMATE = "geometry_msgs/msg/PoseWithCovarianceStamped"
_PATH_HEAD = "nav_msgs/msg/PathHead"
WIDTH = 7  # x y z qx qy qz qw

# The standard messages with their nesting left out. The bytes are the same, and `rosbags` reads
# them three times as fast, since it builds one object for a pose and not a dozen.
_HEADER = "int32 sec\nuint32 nanosec\nstring frame\n"
_FLAT_TYPES = {
    POSE: _HEADER + "float64[7] numbers",
    ESTIMATE: _HEADER + "float64[43] numbers",
    TRANSFORM: _HEADER + "string child\nfloat64[7] numbers",
    ODOMETRY: _HEADER + "string child\nfloat64[85] numbers",
    TF: "geometry_msgs/TransformStamped[] poses",
    PATH: _HEADER + "geometry_msgs/PoseStamped[] poses",
}


class PoseSource(NamedTuple):
    topic: str
    frame: str
    child: str  # empty where the message does not say


class PoseSeries(NamedTuple):
    """In recorded order."""

    stamps: Array  # (n,), from the headers
    values: Array  # (n, 7)


class _GrowingSeries:
    """Flat buffers keep a pose to 64 bytes, however long the bag."""

    def __init__(self) -> None:
        self._stamps, self._values = array("d"), bytearray()

    def add(self, pose: Any) -> None:
        self._stamps.append(_stamp(pose))
        self._values += pose.numbers[:WIDTH].data

    def finish(self) -> PoseSeries:
        values = np.frombuffer(self._values).reshape(-1, WIDTH)
        return PoseSeries(np.frombuffer(self._stamps), values)


def read_tracks(bag: Bag) -> dict[PoseSource, PoseSeries]:
    """Every pose topic and every link of the transform tree, in one pass."""
    found: dict[tuple[str, str, str], _GrowingSeries] = defaultdict(_GrowingSeries)
    for topic, kind, fields in _decoded(bag, bag.messages(types=_FLAT_TYPES.keys() - {PATH})):
        for pose in fields.poses if kind == TF else (fields,):
            child = getattr(pose, "child", "")
            found[topic, pose.frame.lstrip("/"), child.lstrip("/")].add(pose)
    tracks = {}
    for names, series in found.items():
        if all(map(str.isprintable, names)):
            tracks[PoseSource(*names)] = series.finish()
        else:
            bag.note_damaged(names[0])
    return tracks


def read_paths(bag: Bag) -> dict[PoseSource, PoseSeries]:
    """What each `nav_msgs/Path` topic came to. A message replaces all poses from its first on.

    So a path that grows is read once, as last corrected, and a sliding window is joined up.
    """
    kept: dict[str, list[tuple[float, BagMessage]]] = defaultdict(list)
    for message in bag.messages(types=[PATH]):
        if (start := _path_start(message.data)) is None:
            list(_decoded(bag, [message]))  # it is empty, or else this notes that it is damaged
        else:
            while kept[message.topic] and kept[message.topic][-1][0] >= start:
                kept[message.topic].pop()
            kept[message.topic].append((start, message))
    tracks = {}
    for topic, messages in kept.items():
        paths = [path for _, _, path in _decoded(bag, (message for _, message in messages))]
        series = _GrowingSeries()
        for path, later in zip_longest(paths, paths[1:]):
            for pose in path.poses:
                if later is None or _stamp(pose) < _stamp(later.poses[0]):
                    series.add(pose)
        if paths:
            tracks[PoseSource(topic, paths[-1].frame.lstrip("/"), "")] = series.finish()
    return tracks


def _path_start(data: bytes) -> float | None:
    """The stamp of its first pose, if it has one. The rest may be megabytes, and is not read."""
    head = _flat_store().get_msgdef(_PATH_HEAD)
    read = head.deserialize_cdr_le if data[1:2] == b"\1" else head.deserialize_cdr_be
    with suppress(struct.error, ValueError):
        fields = read(memoryview(data)[4:], 0, head.cls, _flat_store())[0]
        return _stamp(fields.first) if fields.count else None
    return None


def _decoded(bag: Bag, messages: Iterable[BagMessage]) -> Iterator[tuple[str, str, Any]]:
    """The topic, type and fields of each that is sound."""
    from rosbags.serde import SerdeError

    deserialize = _flat_store().deserialize_cdr
    for topic, kind, _, data in messages:
        try:
            yield topic, kind, deserialize(data, kind)
        except SerdeError:
            bag.note_damaged(topic)


@cache
def _flat_store() -> Any:
    from rosbags.typesys import Stores, get_types_from_msg, get_typestore

    store = get_typestore(Stores.EMPTY)
    for kind, fields in _FLAT_TYPES.items():
        store.register(get_types_from_msg(fields, kind))
    head = _HEADER + "uint32 count\ngeometry_msgs/PoseStamped first"
    store.register(get_types_from_msg(head, _PATH_HEAD))
    return store


def _stamp(pose: Any) -> float:
    seconds: float = pose.sec + pose.nanosec * 1e-9
    return seconds
