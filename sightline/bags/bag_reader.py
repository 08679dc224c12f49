"""The messages of any bag, in recorded order, including what survives of a damaged one."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

import zstandard

from sightline.bags.bag_storage import BagMessage, Damage, Wanted, mcap_messages, sqlite_messages
from sightline.bags.ros1 import as_ros2, is_ros1_bag, ros1_messages, ros2_type
from sightline.errors import InputError
from sightline.formats.yaml_files import read_yaml

__all__ = ["Bag", "BagMessage", "is_bag"]

PART = re.compile(r".*\.(mcap|db3)(\.zstd?)?", re.IGNORECASE)


def is_bag(path: Path) -> bool:
    """Whether `path` is named like a bag's file, or is a folder that holds a bag."""
    if path.is_dir():
        return (path / "metadata.yaml").exists() or bool(_parts(path))
    return PART.fullmatch(path.name) is not None or is_ros1_bag(path)


class Bag:
    """A rosbag2 folder or a bare file: MCAP or sqlite3, split or compressed. It is never changed.

    The metadata serves only to notice missing files, so its version does not matter. A ROS 1
    bag is read as if it were a ROS 2 one.
    """

    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise InputError(f"{path}: no such bag")
        self.path = path
        self.problems: list[str] = []  # why it is incomplete; final once `messages` has ended
        self.topics: dict[str, str] = {}  # name to type, for every topic met so far
        self._files = _parts(path) if path.is_dir() else [path]
        if not self._files:
            raise InputError(f"{path}: the folder holds no .mcap or .db3 file")
        if path.is_dir():
            self._check_metadata()

    def messages(
        self, topics: Collection[str] | None = None, types: Collection[str] | None = None
    ) -> Iterator[BagMessage]:
        """All messages, or those of the given topics or types. Payloads are CDR, even of ROS 1."""

        def wanted(topic: str, kind: str) -> bool:
            if not all(isinstance(name, str) and name.isprintable() for name in (topic, kind)):
                raise Damage("a topic's name is corrupt")
            self.topics[topic] = ros2_type(kind)
            if self.topics[topic] != kind:
                ros1_types.add(kind)
            return everything or topic in (topics or ()) or self.topics[topic] in (types or ())

        everything = topics is None and types is None
        failures = []
        ros1_types: set[str] = set()
        for file in self._files:
            try:
                for message in _file_messages(file, wanted, verify=everything):
                    if message.type not in ros1_types:
                        yield message
                    elif converted := as_ros2(message):
                        yield converted
                    else:
                        self.note_damaged(message.topic)
            except (Damage, OSError, zstandard.ZstdError) as error:
                failures.append(f"{file}: {error}")
                self.note(f"{file.name}: {error}")
        if failures and not self.topics:
            raise InputError(failures[0])

    def note(self, problem: str) -> None:
        """Add to `problems`, once."""
        if problem not in self.problems:
            self.problems.append(problem)

    def note_damaged(self, topic: str) -> None:
        self.note(f"a message on {topic} is damaged, and was left out")

    def _check_metadata(self) -> None:
        metadata = self.path / "metadata.yaml"
        if not metadata.exists():
            self.note("there is no metadata.yaml, so the recording may not have ended cleanly")
            return
        try:
            fields = read_yaml(metadata, max_megabytes=64)
            listed = [Path(p) for p in fields["rosbag2_bagfile_information"]["relative_file_paths"]]
        except (InputError, LookupError, TypeError, ValueError):
            self.note("metadata.yaml is unreadable, so the recording may not have ended cleanly")
            return
        if len(listed) > len(self._files):  # by count, as people rename files
            present = {_plain_name(file) for file in self._files}
            missing = [file.name for file in listed if _plain_name(file) not in present]
            self.note(f"metadata.yaml lists files that are missing: {', '.join(missing)}")


def _plain_name(file: Path) -> str:
    return re.sub(r"(?i)\.zstd?$", "", file.name)


def _parts(folder: Path) -> list[Path]:
    """In the order of their numbers. Of a part left half compressed, the plain file is read."""
    try:
        files = sorted((f for f in folder.iterdir() if PART.fullmatch(f.name)), reverse=True)
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from None
    parts = {_plain_name(file): file for file in files if not file.name.startswith("._")}
    in_order = sorted(parts, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(20), name))
    return [parts[name] for name in in_order]


def _file_messages(file: Path, wanted: Wanted, verify: bool) -> Iterator[BagMessage]:
    if file.stat().st_size == 0:
        raise Damage("the file is empty")
    if is_ros1_bag(file):
        return ros1_messages(file, wanted)
    if _plain_name(file).lower().endswith(".db3"):
        return sqlite_messages(file, wanted)
    return mcap_messages(file, wanted, verify)
