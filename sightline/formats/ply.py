"""The vertices of a PLY file. Its header gives a NumPy dtype, and NumPy reads the rows.

A mesh library would refuse a file that a killed run left cut off, and many that editors save.
"""

import re
from pathlib import Path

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


def read_vertices(data: bytes, path: Path) -> tuple[dict[str, Array], int]:
    """Each vertex property as a column, and how many vertices the header promised.

    Whatever is text in `data` is in UTF-8.
    """
    end = re.search(rb"(?i)end_header[ \t]*(\r\n|\n|\r|$)", data)
    if end is None:
        raise InputError(f"{path}: the PLY header has no end_header")
    header, body = decode(data[: end.end()], path).lower(), data[end.end() :]
    form, parts = _FORMAT.search(header), _ELEMENT.split(header)
    if form is None or "vertex" not in parts[1::3] or None in parts:
        raise InputError(f"{path}: not valid PLY: it needs a format, vertices, and whole counts")
    names, counts, properties = parts[1::3], [*map(int, parts[2::3])], parts[3::3]
    order, at = BYTE_ORDERS[form[1]], names.index("vertex")
    dtype = _dtype(properties[at], order, path)
    if not {"x", "y"} <= {*(dtype.names or ())}:
        raise InputError(f"{path}: the vertices have no x and y")
    if order:
        body = body[
            sum(counts[n] * _dtype(properties[n], order, path).itemsize for n in range(at)) :
        ]
        rows = np.frombuffer(body, dtype, min(counts[at], len(body) // dtype.itemsize))
    else:
        rows = _ascii(decode(body, path), header.count("\n") + 1, dtype, counts, at, path)
    with np.errstate(invalid="ignore"):  # a signalling NaN is refused later, with its row
        return {name: rows[name].astype(float) for name in dtype.names or ()}, counts[at]


def write_vertices(path: Path, points: Array) -> None:
    """ASCII, in the challenge's layout."""
    header = ["ply", "format ascii 1.0", f"element vertex {len(points)}"]
    header += [*(f"property float {axis}" for axis in "xyz"), "end_header"]
    np.savetxt(path, points, fmt="%.6f", header="\n".join(header), comments="")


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
