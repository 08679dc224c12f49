"""Read one file of a bag from front to back, so that a lost index costs nothing.

The `mcap` and `rosbags` readers build an object for every record, pictures included, and refuse
or mishandle a file that was cut off. This walks the records and keeps only those that are wanted.
"""

import io
import shutil
import sqlite3
import struct
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import IO, NamedTuple

import lz4.frame
import zstandard

MCAP_MAGIC = b"\x89MCAP0\r\n"
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
BUFFER_BYTES = 1 << 15
MAX_RECORD_BYTES = 1 << 30  # a longer one is a corrupt length
FOOTER, SCHEMA, CHANNEL, MESSAGE, CHUNK, DATA_END = 0x02, 0x03, 0x04, 0x05, 0x06, 0x0F

RECORD_HEAD = struct.Struct("<BQ")  # opcode, length
MESSAGE_HEAD = struct.Struct("<H4xQ8x")  # channel, log time
CHUNK_HEAD = struct.Struct("<16xQII")  # size when unpacked, CRC, length of the codec's name

Wanted = Callable[[str, str], bool]  # by topic and type


class BagMessage(NamedTuple):
    topic: str
    type: str  # such as "nav_msgs/msg/Odometry"
    log_time_ns: int  # when it was recorded, which is not its header's stamp
    data: bytes


class Damage(Exception):
    """The file cannot be read past here. What came before is sound."""


def mcap_messages(file: Path, wanted: Wanted, verify: bool) -> Iterator[BagMessage]:
    """Checksums are checked if `verify`, and in any file that was not closed."""
    with file.open("rb", buffering=BUFFER_BYTES) as raw:
        packed = raw.read(4) == ZSTD_MAGIC
        raw.seek(max(file.stat().st_size - len(MCAP_MAGIC), 0))
        records = _Records(wanted, verify or packed or raw.read() != MCAP_MAGIC)
        raw.seek(0)
        stream: IO[bytes] = raw
        if packed:
            stream = zstandard.ZstdDecompressor().stream_reader(raw, read_across_frames=True)
        if stream.read(len(MCAP_MAGIC)) != MCAP_MAGIC:
            raise Damage("this is not an MCAP file")
        while True:
            opcode, length = RECORD_HEAD.unpack(_take(stream, RECORD_HEAD.size))
            if opcode in (DATA_END, FOOTER):
                return
            try:
                if opcode == CHUNK:
                    found = records.read_chunk(stream, length)
                else:
                    found = records.read(opcode, _take(stream, length))
            except (struct.error, ValueError, RuntimeError, zstandard.ZstdError) as error:
                raise Damage(f"a record is corrupt ({error})") from None
            yield from found


def _message(topic: str, kind: str, time: int, data: bytes) -> BagMessage:
    if data[:4] == ZSTD_MAGIC:  # compressed on its own; CDR never starts so
        data = zstandard.ZstdDecompressor().decompressobj().decompress(data)
    return tuple.__new__(BagMessage, (topic, kind, time, data))  # twice as fast as the constructor


def _take(stream: IO[bytes], count: int) -> bytes:
    data = stream.read(count) if 0 <= count <= MAX_RECORD_BYTES else None
    if data is None or len(data) < count:
        raise Damage("the file is cut off")
    return data


class _Records:
    """What an MCAP file has declared so far."""

    def __init__(self, wanted: Wanted, verify: bool) -> None:
        self._wanted, self._verify = wanted, verify
        self._types: dict[int, str] = {}
        self._channels: dict[int, tuple[str, str]] = {}  # the wanted ones' topics and types

    def read(self, opcode: int, body: bytes) -> list[BagMessage]:
        if opcode == MESSAGE:
            channel, time = MESSAGE_HEAD.unpack_from(body)
            if channel in self._channels:
                return [_message(*self._channels[channel], time, body[MESSAGE_HEAD.size :])]
        elif opcode == SCHEMA:
            self._types[struct.unpack_from("<H", body)[0]] = _string(body, 2)
        elif opcode == CHANNEL:
            channel, schema = struct.unpack_from("<HH", body)
            topic, kind = _string(body, 4), self._types.get(schema, "")
            if self._wanted(topic, kind):
                self._channels[channel] = (topic, kind)
        elif opcode == 0:  # a file system leaves zeros where data never reached the disk
            raise Damage("the file is cut off")
        return []

    def read_chunk(self, stream: IO[bytes], length: int) -> list[BagMessage]:
        """All of its wanted messages, or none."""
        size, crc, name_length = CHUNK_HEAD.unpack(_take(stream, CHUNK_HEAD.size))
        codec = _take(stream, name_length + 8)[:-8].decode()
        stored = length - CHUNK_HEAD.size - name_length - 8
        if not codec and not self._verify and stored == size:
            return self._walk(stream, size)  # in place, so that pictures are never even read
        data = _unpack(_take(stream, stored), codec, size)
        if self._verify and crc and zlib.crc32(data) != crc:
            raise ValueError("a chunk's checksum is wrong")
        return self._walk(io.BytesIO(data), size)

    def _walk(self, stream: IO[bytes], left: int) -> list[BagMessage]:
        # This loop runs for every message of a bag, so what it needs is looked up once.
        found, read, channels = [], stream.read, self._channels
        record_head, record_size = RECORD_HEAD.unpack, RECORD_HEAD.size
        message_head, message_size = MESSAGE_HEAD.unpack, MESSAGE_HEAD.size
        while left > 0:
            opcode, length = record_head(read(record_size))
            left -= record_size + length
            if left < 0 or length > MAX_RECORD_BYTES:
                raise ValueError("a record does not fit its chunk")
            if opcode != MESSAGE or length < message_size:
                self.read(opcode, read(length))
                continue
            channel, time = message_head(read(message_size))
            if named := channels.get(channel):
                found.append(_message(named[0], named[1], time, read(length - message_size)))
            else:
                stream.seek(length - message_size, io.SEEK_CUR)
        return found


def _unpack(data: bytes, codec: str, size: int) -> bytes:
    if size > MAX_RECORD_BYTES:
        raise ValueError("a chunk's size is impossible")
    if codec == "zstd":
        data = zstandard.ZstdDecompressor().stream_reader(data).read(size)
    elif codec == "lz4":
        data = lz4.frame.LZ4FrameDecompressor().decompress(data, max_length=size)
    elif codec:
        raise ValueError(f"the compression {codec[:20]!r} is unknown")
    if len(data) != size:
        raise ValueError("a chunk has the wrong size")
    return data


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
                    yield _message(*topics[key], time, data)
        except (sqlite3.Error, UnicodeDecodeError) as error:
            raise Damage(f"the database is cut off or corrupt ({error!r:.80})") from None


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
