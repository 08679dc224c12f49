"""Writes a rosbag2 folder that Humble, Jazzy and Kilted read, and that survives a power cut.

`rosbags` has a writer too, but it cannot be made to put an unfinished chunk on the disk.
"""

import contextlib
import functools
import os
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import yaml
from mcap.writer import Writer

from sightline.bags.cdr import STORE

METADATA_VERSION = 8  # 9 has its QoS as a list, which Humble cannot read
_KEEP_LAST, _RELIABLE, _TRANSIENT_LOCAL, _VOLATILE, _AUTOMATIC = 1, 1, 1, 2, 1


class BagWriter:
    """Any method may raise `OSError`. What `sync` has put on the disk stays readable."""

    def __init__(self, folder: Path, types: Mapping[str, str], latched: Collection[str]) -> None:
        folder.mkdir(parents=True)
        self._path = folder / f"{folder.name}_0.mcap"
        self._types, self._latched = types, latched
        self._schemas: dict[str, int] = {}
        self._channels: dict[str, int] = {}
        self._counts: Counter[str] = Counter()
        self._first = self._last = 0
        self._file = self._path.open("xb")
        self._mcap = Writer(self._file)
        self._mcap.start(profile="ros2")
        _sync_folder(folder)
        _sync_folder(folder.parent)

    def write(self, topic: str, data: bytes, time_ns: int) -> None:
        """Readers sort by log time, so it rises with every message, by 1 ns if need be."""
        if topic not in self._channels:
            self._channels[topic] = self._add_channel(topic)
        self._last = max(time_ns, self._last + 1)
        self._first = self._first or self._last
        self._counts[topic] += 1
        self._mcap.add_message(self._channels[topic], self._last, data, self._last)

    def sync(self) -> None:
        self._mcap.flush()  # type: ignore[no-untyped-call]
        self._file.flush()
        os.fsync(self._file.fileno())

    def close(self) -> None:
        self._mcap.finish()  # type: ignore[no-untyped-call]
        self._file.flush()
        os.fsync(self._file.fileno())
        self._file.close()
        partial = self._path.with_name("metadata.partial")
        try:
            with partial.open("w", encoding="utf-8") as file:
                yaml.safe_dump({"rosbag2_bagfile_information": self._metadata()}, file)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(self._path.with_name("metadata.yaml"))
        finally:
            partial.unlink(missing_ok=True)

    def abandon(self) -> None:
        """Let go of the file after a failure, leaving it as a cut-off bag."""
        with contextlib.suppress(OSError):
            self._file.close()

    def _add_channel(self, topic: str) -> int:
        kind = self._types[topic]
        if kind not in self._schemas:
            self._schemas[kind] = self._mcap.register_schema(kind, "ros2msg", _definition(kind))
        qos = {"offered_qos_profiles": _qos(topic in self._latched)}
        return self._mcap.register_channel(topic, "cdr", self._schemas[kind], qos)

    def _metadata(self) -> dict[str, Any]:
        def span() -> dict[str, Any]:  # made twice, or YAML would write an alias
            return {
                "starting_time": {"nanoseconds_since_epoch": self._first},
                "duration": {"nanoseconds": self._last - self._first},
                "message_count": self._counts.total(),
            }

        return {
            "version": METADATA_VERSION,
            "storage_identifier": "mcap",
            **span(),
            "topics_with_message_count": [self._topic_entry(topic) for topic in self._counts],
            "compression_format": "",
            "compression_mode": "",
            "relative_file_paths": [self._path.name],
            "files": [{"path": self._path.name, **span()}],
            "custom_data": {},
            "ros_distro": os.environ.get("ROS_DISTRO", "jazzy"),
        }

    def _topic_entry(self, topic: str) -> dict[str, Any]:
        return {
            "topic_metadata": {
                "name": topic,
                "type": self._types[topic],
                "serialization_format": "cdr",
                "offered_qos_profiles": _qos(topic in self._latched),
                "type_description_hash": STORE.hash_rihs01(self._types[topic]),
            },
            "message_count": self._counts[topic],
        }


@functools.cache
def _definition(kind: str) -> bytes:
    return STORE.generate_msgdef(kind, ros_version=2)[0].encode()


@functools.cache
def _qos(latched: bool) -> str:
    """As rosbag2 wrote it up to version 8: YAML in a string, with integers for policies."""
    profile = {
        "history": _KEEP_LAST,
        "depth": 1 if latched else 100,
        "reliability": _RELIABLE,
        "durability": _TRANSIENT_LOCAL if latched else _VOLATILE,
        "deadline": {"sec": 0, "nsec": 0},
        "lifespan": {"sec": 0, "nsec": 0},
        "liveliness": _AUTOMATIC,
        "liveliness_lease_duration": {"sec": 0, "nsec": 0},
        "avoid_ros_namespace_conventions": False,
    }
    return yaml.safe_dump([profile], sort_keys=False)


def _sync_folder(folder: Path) -> None:
    """A new file survives a power cut only if its folder is synced. Some file systems refuse."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
