"""Read one file of a bag from front to back, so that a lost index costs nothing.

The `mcap` and `rosbags` readers build an object for every record, pictures included, and refuse
or mishandle a file that was cut off. This walks the records and keeps only those that are wanted.
"""

import shutil
import sqlite3
import struct
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import IO, NamedTuple

import lz4.frame
import zstandard

MCAP_MAGIC = b"\x89MCAP0\r\n"
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
MAX_RECORD_BYTES = 1 << 30  # a longer one is a corrupt length
FOOTER, SCHEMA, CHANNEL, MESSAGE, CHUNK, DATA_END = 0x02, 0x03, 0x04, 0x05, 0x06, 0x0F

RECORD_HEAD = struct.Struct("<BQ")  # opcode, length
MESSAGE_HEAD = struct.Struct("<H4xQ8x")  # channel, log time
CHUNK_HEAD = struct.Struct("<16xQI")  # size when unpacked, CRC

Wanted = Callable[[str, str], bool]  # by topic and type


class BagMessage(NamedTuple):
    topic: str
    type: str  # such as "nav_msgs/msg/Odometry"
    log_time_ns: int  # when it was recorded, which is not its header's stamp
    data: bytes


class Damage(Exception):
    """The file cannot be read past here. What came before is sound."""


def mcap_messages(file: Path, wanted: Wanted, verify: bool) -> Iterator[BagMessage]:
    """Checksums are checked if `verify`, and always in a file that was not closed."""
    with ExitStack() as stack:
        stream: IO[bytes] = stack.enter_context(file.open("rb"))
        packed = stream.read(4) == ZSTD_MAGIC
        stream.seek(max(file.stat().st_size - len(MCAP_MAGIC), 0))
        records = _Records(wanted, verify or stream.read() != MCAP_MAGIC)
        stream.seek(0)
        if packed:
            stream = zstandard.ZstdDecompressor().stream_reader(stream, read_across_frames=True)
        if stream.read(len(MCAP_MAGIC)) != MCAP_MAGIC:
            raise Damage("this is not an MCAP file")
        while True:
            opcode, length = RECORD_HEAD.unpack(_take(stream, RECORD_HEAD.size))
            if opcode in (DATA_END, FOOTER):
                return
            found: list[BagMessage] = []  # a chunk is taken whole or not at all
            try:
                records.read(opcode, _take(stream, length), found)
            except (struct.error, ValueError, RuntimeError, zstandard.ZstdError) as error:
                raise Damage(f"a record is corrupt ({error})") from None
            yield from found


def _take(stream: IO[bytes], count: int) -> bytes:
    data = stream.read(count) if count <= MAX_RECORD_BYTES else b""
    if len(data) < count:
        raise Damage("the file is cut off")
    return data


class _Records:
    """What an MCAP file has declared so far."""

    def __init__(self, wanted: Wanted, verify: bool) -> None:
        self._wanted, self._verify = wanted, verify
        self._types: dict[int, str] = {}
        self._channels: dict[int, tuple[str, str]] = {}  # the wanted ones' topics and types

    def read(self, opcode: int, body: bytes, found: list[BagMessage]) -> None:
        if opcode == MESSAGE:
            channel, time = MESSAGE_HEAD.unpack_from(body)
            if channel in self._channels:
                found.append(BagMessage(*self._channels[channel], time, body[MESSAGE_HEAD.size :]))
        elif opcode == CHUNK:
            self._read_chunk(*self._unpack(body), found)
        elif opcode == SCHEMA:
            self._types[struct.unpack_from("<H", body)[0]] = _string(body, 2)
        elif opcode == CHANNEL:
            channel, schema = struct.unpack_from("<HH", body)
            topic, kind = _string(body, 4), self._types.get(schema, "")
            if self._wanted(topic, kind):
                self._channels[channel] = (topic, kind)
        elif opcode == 0:  # a file system leaves zeros where data never reached the disk
            raise Damage("the file is cut off")

    def _unpack(self, chunk: bytes) -> tuple[bytes, int]:
        """A chunk's records, and the offset at which they start."""
        size, crc = CHUNK_HEAD.unpack_from(chunk)
        codec = _string(chunk, CHUNK_HEAD.size)
        data, start = chunk, CHUNK_HEAD.size + 4 + len(codec) + 8
        if size > MAX_RECORD_BYTES:
            raise ValueError("a chunk's size is impossible")
        if codec == "zstd":
            data, start = zstandard.ZstdDecompressor().stream_reader(chunk[start:]).read(size), 0
        elif codec == "lz4":
            data, start = lz4.frame.decompress(chunk[start:]), 0
        elif codec:
            raise ValueError(f"the compression {codec[:20]!r} is unknown")
        if len(data) - start != size:
            raise ValueError("a chunk has the wrong size")
        if self._verify and crc and zlib.crc32(memoryview(data)[start:]) != crc:
            raise ValueError("a chunk's checksum is wrong")
        return data, start

    def _read_chunk(self, data: bytes, at: int, found: list[BagMessage]) -> None:
        channels, size = self._channels, len(data)
        while at < size:
            opcode, length = RECORD_HEAD.unpack_from(data, at)
            start, at = at + RECORD_HEAD.size, at + RECORD_HEAD.size + length
            if at > size or opcode == CHUNK:
                raise ValueError("a record does not fit its chunk")
            if opcode != MESSAGE:
                self.read(opcode, data[start:at], found)
                continue
            channel, time = MESSAGE_HEAD.unpack_from(data, start)  # in place: no picture is copied
            if named := channels.get(channel):
                found.append(BagMessage(*named, time, data[start + MESSAGE_HEAD.size : at]))


def _string(body: bytes, at: int) -> str:
    (length,) = struct.unpack_from("<I", body, at)
    return body[at + 4 : at + 4 + length].decode()


def sqlite_messages(file: Path, wanted: Wanted) -> Iterator[BagMessage]:
    with tempfile.TemporaryDirectory(prefix="sightline-") as scratch:
        try:
            with closing(sqlite3.connect(_database_uri(file, Path(scratch)), uri=True)) as database:
                database.execute("PRAGMA writable_schema = ON")  # or a short file does not open
                listed = database.execute("SELECT id, name, type FROM topics").fetchall()
                topics = {key: (name, kind) for key, name, kind in listed if wanted(name, kind)}
                rows = database.execute(
                    "SELECT topic_id, timestamp, data FROM messages "
                    f"WHERE topic_id IN ({', '.join('?' * len(topics))}) ORDER BY id",
                    list(topics),
                )
                for key, time, data in rows:
                    if not isinstance(data, bytes):
                        raise Damage("the database is cut off or corrupt")
                    yield BagMessage(*topics[key], time, data)
        except (sqlite3.Error, UnicodeDecodeError) as error:
            raise Damage(f"the database is cut off or corrupt ({error})") from None


def _database_uri(file: Path, scratch: Path) -> str:
    """Where to open the database so that the bag stays untouched."""
    copy = scratch / "bag.db3"
    logs = [end for end in ("-wal", "-journal") if Path(f"{file}{end}").exists()]
    if file.suffix.lower() != ".db3":
        with file.open("rb") as packed, copy.open("wb") as plain:
            zstandard.ZstdDecompressor().copy_stream(packed, plain)
    elif logs:  # SQLite recovers from its log by writing
        for end in ("", *logs):
            shutil.copyfile(f"{file}{end}", f"{copy}{end}")
    else:
        return f"{file.resolve().as_uri()}?mode=ro&immutable=1"
    return copy.as_uri()
