"""The vertices of a PLY file. Its header gives a NumPy dtype, and NumPy reads the rows.

A mesh library would refuse a file that a killed run left cut off, and many that editors save.
"""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sightline.errors import InputError
from sightline.formats.text_files import decode
from sightline.geometry import Array

BYTE_ORDERS = {"ascii": "", "binary_little_endian": "<", "binary_big_endian": ">"}
TYPES = {
    "char": "i1", "int8": "i1", "uchar": "u1", "uint8": "u1",
    "short": "i2", "int16": "i2", "ushort": "u2", "uint16": "u2",
    "int": "i4", "int32": "i4", "uint": "u4", "uint32": "u4",
    "float": "f4", "float32": "f4", "double": "f8", "float64": "f8",
}  # fmt: skip

BINARY = re.compile(rb"(?is)\W*ply\s.{0,4096}?^[ \t]*format\s+binary", re.MULTILINE)
_FORMAT = re.compile(rf"(?m)^[ \t]*format\s+({'|'.join(BYTE_ORDERS)})\s")
_ELEMENT = re.compile(r"(?m)^[ \t]*element\s+(\S+)\s+(\d{1,18}\s)?")
_PROPERTY = re.compile(r"(?m)^[ \t]*property\s+(\S+)\s+(\S+)")
_END = r"(?i)end_header[ \t]*(\r\n|\n|\r|$)"

Vertices = tuple[dict[str, Array], int]  # each property as a column, and the count promised


class _PlyHeader(NamedTuple):
    order: str  # of the bytes, or empty for text
    counts: list[int]  # of each element
    dtypes: list[np.dtype[np.void]]  # of each element up to the vertices, which are the last


def binary_vertices(data: bytes, path: Path) -> Vertices:
    head = data[: _header_length(re.search(_END.encode(), data), path)]
    header = _header(decode(head, path, errors="backslashreplace"), path)
    *earlier, dtype = header.dtypes
    skipped = sum(n * one.itemsize for n, one in zip(header.counts, earlier, strict=False))
    body, count = data[len(head) + skipped :], header.counts[len(earlier)]
    return _columns(np.frombuffer(body, dtype, min(count, len(body) // dtype.itemsize))), count


def ascii_vertices(text: str, path: Path) -> Vertices:
    head = text[: _header_length(re.search(_END, text), path)]
    header = _header(head, path)
    if header.order:
        raise InputError(f"{path}: a binary PLY file was saved as text: export it again")
    at, first = len(header.dtypes) - 1, head.count("\n") + 1
    rows = _ascii(text[len(head) :], first, header.dtypes[at], header.counts, at, path)
    return _columns(rows), header.counts[at]


def write_vertices(path: Path, points: Array) -> None:
    """ASCII, in the challenge's layout."""
    header = ["ply", "format ascii 1.0", f"element vertex {len(points)}"]
    header += [*(f"property float {axis}" for axis in "xyz"), "end_header"]
    np.savetxt(path, points, fmt="%.6f", header="\n".join(header), comments="")


def _header_length(end: re.Match[str] | re.Match[bytes] | None, path: Path) -> int:
    if end is None:
        raise InputError(f"{path}: the PLY header has no end_header")
    return end.end()


def _header(text: str, path: Path) -> _PlyHeader:
    form, parts = _FORMAT.search(text.lower()), _ELEMENT.split(text.lower())
    if form is None or "vertex" not in parts[1::3] or None in parts:
        raise InputError(f"{path}: not valid PLY: it needs a format, vertices, and whole counts")
    order, at = BYTE_ORDERS[form[1]], parts[1::3].index("vertex")
    # Text is skipped by its lines, so only in a binary file do the earlier elements' types matter.
    elements = [one if order or n == at else "" for n, one in enumerate(parts[3::3][: at + 1])]
    dtypes = [_dtype(properties, order, path) for properties in elements]
    if not {"x", "y"} <= {*(dtypes[at].names or ())}:
        raise InputError(f"{path}: the vertices have no x and y")
    return _PlyHeader(order, [*map(int, parts[2::3])], dtypes)


def _columns(rows: Array) -> dict[str, Array]:
    with np.errstate(invalid="ignore"):  # a signalling NaN is refused later, with its row
        return {name: rows[name].astype(float) for name in rows.dtype.names or ()}


def _dtype(properties: str, order: str, path: Path) -> np.dtype[np.void]:
    """Text is read as doubles whatever it is declared to be, so that no digit is lost."""
    kinds = {name: kind for kind, name in _PROPERTY.findall(properties)}
    if odd := [kind for kind in kinds.values() if kind not in TYPES]:
        raise InputError(f"{path}: a property of the type {odd[0][:40]!r} has no place in a path")
    return np.dtype([(name, order + TYPES[k] if order else "f8") for name, k in kinds.items()])


def _ascii(
    body: str, first: int, dtype: np.dtype[np.void], counts: list[int], at: int, path: Path
) -> Array:
    """The rows of element number `at`. The body begins on line `first` of the file."""
    numbered = enumerate(body.replace(",", ".").split("\n"), first)
    lines = [(n, line) for n, line in numbered if line.strip()][sum(counts[:at]) :]
    count, width, last = counts[at], len(dtype.names or ()), at == len(counts) - 1
    if last and len(lines) > count:
        raise InputError(f"{path}: the header says {count} vertices, and {len(lines)} lines follow")
    unfinished = lines and (len(lines) < count or len(lines[-1][1].split()) < width)
    if last and unfinished and not body.endswith("\n"):
        lines.pop()  # the file was cut off, perhaps in the middle of a number
    if not (lines := lines[:count]):
        return np.empty(0, dtype)
    unread = (line for _, line in lines)
    try:
        return np.loadtxt(unread, dtype, comments=None, ndmin=1)
    except ValueError:
        n, line = lines[-1 - len([*unread])]
        found = f"expected {width} numbers, and found {line[:60]!r}"
        raise InputError(f"{path}: line {n}: {found}") from None
