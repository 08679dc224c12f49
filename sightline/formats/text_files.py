"""Text files: Unicode with or without a byte-order mark, and with any line ending."""

import io
import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

from sightline.errors import InputError

MEGABYTE = 1 << 20


def read_bytes(path: Path, max_megabytes: int) -> bytes:
    """The whole file. One that is missing, empty or over the limit is refused."""
    try:
        if path.stat().st_size > max_megabytes * MEGABYTE:
            raise InputError(f"{path}: the file is over the limit of {max_megabytes} MB")
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None
    if not data.strip():
        raise InputError(f"{path}: the file is empty")
    return data


def decode(data: bytes, path: Path, errors: str = "strict") -> str:
    """Unicode, read as `json.loads` reads bytes, with `\\n` for every line end.

    That is UTF-8, UTF-16 or UTF-32. No code page is tried, since a wrong one misreads in silence.
    """
    try:
        return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), errors).read()
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(error.encoding)
        line = len(re.findall(r"\r\n?|\n", before)) + 1
        raise InputError(
            f"{path}: line {line}: the byte 0x{error.object[error.start]:02X} is not "
            f'{error.encoding.upper()}: save the file as UTF-8 (in Excel, as "CSV UTF-8")'
        ) from None


def read_text(path: Path, max_megabytes: int) -> str:
    return decode(read_bytes(path, max_megabytes), path)


def read_json(path: Path, max_megabytes: int) -> Any:
    try:
        return json.loads(read_text(path, max_megabytes), object_pairs_hook=_without_twins)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid JSON: {error}") from None


def _without_twins(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """`json` keeps the last of two equal keys in silence."""
    if len(fields := dict(pairs)) < len(pairs):
        ((twin, _),) = Counter(name for name, _ in pairs).most_common(1)
        raise ValueError(f"{twin[:40]!r} is given twice")
    return fields


def version(file: Path | None) -> tuple[int, ...] | None:
    """What changes when a file does, for a cache's key."""
    if file is None or not file.exists():
        return None
    status = file.stat()
    return status.st_ino, status.st_mtime_ns, status.st_size
