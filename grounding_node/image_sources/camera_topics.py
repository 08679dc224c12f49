"""Which of a bag's topics are a camera's colour, depth and calibration."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from posixpath import commonpath
from typing import Any, NamedTuple

from grounding_node.camera.buffers import Held
from sightline.bags import cdr
from sightline.bags.bag_reader import Bag
from sightline.errors import InputError
from sightline.spatial.sensor_events import frame_of

IMAGES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
INFO = "sensor_msgs/msg/CameraInfo"
_NOT_A_PICTURE = re.compile(r"depth|disparity|confidence|mask|segment|label")
_NOT_DEPTH = re.compile(r"infra|(\b|_)ir(\b|_)|disparity|confidence|label|thermal")


@dataclass
class Topic:
    name: str
    kind: str
    first: Any  # its first message
    logged: list[float] = field(default_factory=list)  # when each message was recorded
    stamps: list[float] = field(default_factory=list)

    @property
    def encoding(self) -> str:
        return str(getattr(self.first, "encoding", None) or self.first.format).lower()

    @property
    def holds_depth(self) -> bool:
        """By its encoding, or by its name where the encoding could be either."""
        named = "depth" in self.name.lower()
        if "compresseddepth" in self.encoding or (named and "mono16" in self.encoding):
            return True
        deep = self.encoding.startswith(("16uc1", "32fc1", "64fc1"))
        return deep and not _NOT_DEPTH.search(self.name.lower())


class TopicNames(NamedTuple):
    """Those that the user has named."""

    color: str | None = None
    depth: str | None = None
    info: str | None = None


class CameraTopics(NamedTuple):
    color: Topic
    depth: Topic | None
    info: Topic | None
    depth_info: Topic | None

    @property
    def in_words(self) -> str:
        used = zip(("colour", "depth", "calibration"), self, strict=False)
        return ", ".join(f"{role}: {topic.name if topic else 'none'}" for role, topic in used)


def image_topics(bag: Bag) -> list[Topic]:
    """Every topic of images or calibration that has a message."""
    found: dict[str, Topic] = {}
    for name, kind, logged_ns, data in bag.messages(types=(*IMAGES, INFO)):
        if name not in found:
            found[name] = Topic(name, kind, cdr.unpack(data, kind))
        found[name].logged.append(logged_ns / 1e9)
        found[name].stamps.append(Held.from_cdr(data, bytes).stamp)
    return list(found.values())


def find_camera(topics: Sequence[Topic], names: TopicNames) -> CameraTopics:
    images = [topic for topic in topics if topic.kind in IMAGES]
    infos = [topic for topic in topics if topic.kind == INFO]
    pictures = [topic for topic in images if not topic.holds_depth]
    color = _named(names.color, images, "image") or max(pictures, key=_as_picture, default=None)
    if color is None:
        others = ", ".join(topic.name for topic in images)
        raise InputError("it has no colour images" + (f", only {others}" if others else ""))
    depths = [topic for topic in images if topic.holds_depth and topic is not color]
    depth = _named(names.depth, images, "image") or max(depths, key=_beside(color), default=None)
    info = _named(names.info, infos, "CameraInfo") or _calibration(color, infos)
    return CameraTopics(color, depth, info, depth and _calibration(depth, infos))


def camera_settings(camera: CameraTopics) -> dict[str, str]:
    """The topics to set for it, by setting. Depth with no CameraInfo of its own gets none."""
    depth_info = None if camera.depth_info is camera.info else camera.depth_info
    roles = zip(("color", "depth", "info", "depth_info"), (*camera[:3], depth_info), strict=True)
    return {f"camera.{role}_topic": topic.name if topic else "" for role, topic in roles}


def _named(name: str | None, topics: Sequence[Topic], kind: str) -> Topic | None:
    if name is None:
        return None
    for topic in topics:
        if topic.name.strip("/") == name.strip("/"):
            return topic
    there = ", ".join(topic.name for topic in topics) or "none"
    raise InputError(f"it has no {kind} on {name}; its {kind} topics are: {there}")


def _as_picture(topic: Topic) -> tuple[bool, bool, bool, int]:
    name = topic.name.lower()
    grey = topic.encoding.startswith(("mono", "8uc1", "16uc1"))
    named = "color" in name or "rgb" in name
    return not _NOT_A_PICTURE.search(name), not grey, named, len(topic.stamps)


def _beside(image: Topic) -> Callable[[Topic], tuple[bool, int, bool]]:
    """Ranks topics by how surely they are of the same camera as `image`."""

    def rank(other: Topic) -> tuple[bool, int, bool]:
        shared = commonpath([other.name.lstrip("/"), image.name.lstrip("/")])
        aligned = "aligned" in other.name or "registered" in other.name
        return frame_of(other.first) == frame_of(image.first), len(shared), aligned

    return rank


def _calibration(image: Topic, infos: Sequence[Topic]) -> Topic | None:
    """The CameraInfo in the image's own folder of topics, or else one in its frame."""
    siblings = [one for one in infos if image.name.startswith(one.name.rpartition("/")[0] + "/")]
    in_frame = [one for one in infos if frame_of(one.first) == frame_of(image.first)]
    return max([*siblings, *in_frame], key=_beside(image), default=None)
