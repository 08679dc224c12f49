"""Text and tables as people save them: with a BOM, any line ending, and any spreadsheet's CSV."""

import csv
import io
import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import webencodings

from sightline.errors import InputError

MEGABYTE = 1 << 20
DELIMITERS = ";\t|,"  # the comma comes last, since it may be a decimal mark
# What pasting from a page, or joining two files, leaves unseen among numbers and indents.
_TYPOGRAPHY = {"\xa0": " ", "\u2212": "-", "\ufeff": ""}

Row = tuple[int, list[str]]  # a line's number, from 1, and its cells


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


def decode(data: bytes, path: Path) -> str:
    """UTF-8, or UTF-16 with its byte-order mark. Nothing is guessed, so nothing is misread."""
    try:
        text: str = webencodings.decode(data, "utf-8", errors="strict")[0]
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(error.encoding)
        raise _not_text(path, before, f"the byte 0x{error.object[error.start]:02X}") from None
    if "\0" in text:
        raise _not_text(path, text.partition("\0")[0], "a null character")
    return _plain(text)


def _not_text(path: Path, before: str, what: str) -> InputError:
    line = _plain(before).count("\n") + 1
    return InputError(f"{path}: line {line}: {what} is not text in UTF-8: save the file as UTF-8")


def _plain(text: str) -> str:
    for old, new in {"\r\n": "\n", "\r": "\n", **_TYPOGRAPHY}.items():
        text = text.replace(old, new)
    return text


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


def number(cell: str) -> float:
    """A finite number, with a decimal point or a decimal comma. Raises `ValueError`."""
    try:
        value = float(cell)
    except ValueError:
        try:
            value = float(cell.replace(",", "."))
        except ValueError:
            raise ValueError(f"{cell[:40]!r} is not a number") from None
    if not math.isfinite(value):
        raise ValueError(f"{cell[:40]!r} is not a finite number")
    return value


def column_name(cell: str) -> str:
    """A header cell in lower case, with `_` between its words."""
    return "_".join(re.findall(r"[^\W_]+", cell.lower()))


def table_rows(text: str, path: Path) -> Iterator[Row]:
    """The rows that hold anything, split at the file's own delimiter, or else at spaces."""
    delimiter = _delimiter(text)
    if delimiter is None:
        lines = enumerate(text.split("\n"), start=1)
        yield from ((line, content.split()) for line, content in lines if content.strip())
        return
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"{path}: line {reader.line_num}: {error}") from None


def _delimiter(text: str) -> str | None:
    """The first delimiter that half of the lines hold outside quotes."""
    sample = [line.strip(" ") for line in text[:65536].split("\n")]
    lines = [re.sub(r'"[^"]*"', "q", line) for line in sample if line and line[0] != "#"]
    for delimiter in DELIMITERS:
        if lines and 2 * sum(delimiter in line for line in lines) >= len(lines):
            spaced = sum(
                bool(re.fullmatch(r"[-+\d.,eE]+( +[-+]?\d[-+\d.,eE]*)+", x)) for x in lines
            )
            # "0,5 1,5" is two numbers with decimal commas, but "0.5, 1.5" is CSV.
            if delimiter == "," and 2 * spaced > len(lines) and ", " not in lines[-1]:
                return None
            return delimiter
    return None
