"""The stamped poses and transforms in a bag, decoded thousands at a time.

Successive messages of a topic nearly always have the same frame names, and so the same layout.
One is parsed, and the numbers of all the others are then cut out as an array.
"""

import struct
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from scorer.io.ros1_bags import cdr_messages
from sightline.bags.bag_reader import Bag
from sightline.geometry import Array

ODOMETRY = "nav_msgs/msg/Odometry"
TF = "tf2_msgs/msg/TFMessage"
PATH = "nav_msgs/msg/Path"
TRANSFORM = "geometry_msgs/msg/TransformStamped"  # as motion capture publishes
POSE_TYPES = (
    ODOMETRY,
    TRANSFORM,
    "geometry_msgs/msg/PoseStamped",
    "geometry_msgs/msg/PoseWithCovarianceStamped",
)
BATCH = 4096
POSE_BYTES = 56  # x y z qx qy qz qw
PREAMBLE = 4  # CDR aligns its fields from after these bytes


class PoseSource(NamedTuple):
    topic: str
    frame: str
    child: str  # empty where the message does not say


class PoseSeries(NamedTuple):
    """In recorded order."""

    stamps: Array  # (n,), from the headers
    values: Array  # (n, 7)


class _PoseOffsets(NamedTuple):
    frame: str
    child: str
    stamp_at: int
    pose_at: int


def read_tracks(bag: Bag) -> dict[PoseSource, PoseSeries]:
    """Every pose topic and every link of the transform tree, in one pass."""
    pending: dict[str, list[bytes]] = defaultdict(list)
    parts: dict[PoseSource, list[PoseSeries]] = defaultdict(list)
    for topic, data in cdr_messages(bag, (*POSE_TYPES, TF)):
        batch = pending[topic]
        batch.append(data)
        if len(batch) == BATCH:
            _decode(pending.pop(topic), topic, bag, parts)
    for topic, batch in pending.items():
        _decode(batch, topic, bag, parts)
    return {
        key: PoseSeries(*map(np.concatenate, zip(*parts.pop(key), strict=True))) for key in [*parts]
    }


def read_paths(bag: Bag) -> dict[PoseSource, PoseSeries]:
    """What each `nav_msgs/Path` topic came to. A message replaces all poses from its first on.

    So a path that grows is read once, as last corrected, and a sliding window is joined up.
    """
    kept: dict[str, list[tuple[float, bytes]]] = defaultdict(list)
    for topic, data in cdr_messages(bag, (PATH,)):
        try:
            first = _path_poses(data, most=1)[1].stamps
        except ValueError:
            bag.note(f"a message on {topic} is damaged, and was left out")
            continue
        if len(first):
            while kept[topic] and kept[topic][-1][0] >= first[0]:
                kept[topic].pop()
            kept[topic].append((first[0], data))
    tracks = {}
    for topic, messages in kept.items():
        parts, until = [], np.inf
        for first_stamp, data in reversed(messages):
            frame, (stamps, values) = _path_poses(data)
            parts.append((stamps[stamps < until], values[stamps < until]))
            until = first_stamp
        tracks[PoseSource(topic, frame, "")] = PoseSeries(
            *map(np.concatenate, zip(*parts[::-1], strict=True))
        )
    return tracks


def _path_poses(data: bytes, most: int | None = None) -> tuple[str, PoseSeries]:
    try:
        endian, entries, _ = _layout(data, PATH, most)
    except struct.error:
        raise ValueError("a nav_msgs/Path message is cut off") from None
    stamps = [struct.unpack_from(endian + "2i", data, entry.stamp_at) for entry in entries]
    values = [struct.unpack_from(endian + "7d", data, entry.pose_at) for entry in entries]
    seconds = np.reshape(stamps, (-1, 2)) @ (1, 1e-9)
    return _name(data, PREAMBLE + 8, endian)[0], PoseSeries(seconds, np.reshape(values, (-1, 7)))


def _decode(
    batch: list[bytes], topic: str, bag: Bag, parts: dict[PoseSource, list[PoseSeries]]
) -> None:
    found: dict[PoseSource, list[tuple[Array, Array, Array]]] = defaultdict(list)
    lengths = np.fromiter(map(len, batch), int)
    for length in set(map(len, batch)):
        order = np.flatnonzero(lengths == length)
        joined = b"".join([batch[index] for index in order.tolist()])
        rows = np.frombuffer(joined, np.uint8).reshape(len(order), length)
        while len(rows):
            try:
                endian, entries, fixed = _layout(rows[0].tobytes(), bag.topics[topic])
            except (struct.error, ValueError):
                bag.note(f"a message on {topic} is damaged, and was left out")
                rows, order = rows[1:], order[1:]
                continue
            alike = (rows[:, fixed] == rows[0, fixed]).all(axis=1)
            for frame, child, stamp_at, pose_at in entries:
                stamp = rows[alike, stamp_at : stamp_at + 8].view(endian + "i4")
                values = rows[alike, pose_at : pose_at + POSE_BYTES].view(endian + "f8")
                seconds = stamp[:, 0] + stamp[:, 1] * 1e-9
                found[PoseSource(topic, frame, child)].append((order[alike], seconds, values))
            rows, order = rows[~alike], order[~alike]
    for key, pieces in found.items():
        order, stamps, values = map(np.concatenate, zip(*pieces, strict=True))
        recorded = np.argsort(order, kind="stable")
        parts[key].append(PoseSeries(stamps[recorded], values[recorded].astype(float)))


def _layout(
    data: bytes, kind: str, most: int | None = None
) -> tuple[str, list[_PoseOffsets], list[int]]:
    """The byte order, each pose's place, and the bytes that fix that layout."""
    if data[:2] not in (b"\0\0", b"\0\1"):
        raise ValueError("not CDR")
    endian, fixed, at, count = "<" if data[1] else ">", [0, 1], PREAMBLE, 1
    if kind == PATH:
        at = _aligned(_name(data, at + 8, endian)[1], 4)
    if kind in (TF, PATH):
        (count,) = struct.unpack_from(endian + "I", data, at)
        fixed += range(at, at + 4)
        at += 4
    entries = []
    for _ in range(min(count, most or count)):
        stamp_at, names = at, ["", ""]
        at += 8
        for index in range(2 if kind in (TF, ODOMETRY, TRANSFORM) else 1):
            at = _aligned(at, 4)
            names[index], end = _name(data, at, endian)
            fixed += range(at, end)
            at = end
        at = _aligned(at, 8) + POSE_BYTES
        if at > len(data):
            raise ValueError("a pose runs past the end")
        entries.append(_PoseOffsets(names[0], names[1], stamp_at, at - POSE_BYTES))
    return endian, entries, fixed


def _name(data: bytes, at: int, endian: str) -> tuple[str, int]:
    """A frame's name, and where it ends."""
    end = at + 4 + struct.unpack_from(endian + "I", data, at)[0]
    if end > len(data):
        raise ValueError("a name runs past the end")
    name = data[at + 4 : end].rstrip(b"\0").decode().lstrip("/")
    if not name.isprintable():
        raise ValueError("a name is corrupt")
    return name, end


def _aligned(at: int, size: int) -> int:
    return at + (PREAMBLE - at) % size
