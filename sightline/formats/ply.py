"""The vertices of a PLY file, ASCII or binary.

trimesh is not used here: it refuses a binary file that was cut off, as a killed run leaves one,
and many that an editor has saved. Importing it would also double the time of `sightline score`.
"""

import contextlib
import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from sightline.errors import InputError
from sightline.formats.text_files import UTF16_MARKS, decode, number
from sightline.geometry import Array

BYTE_ORDERS = {"ascii": "", "binary_little_endian": "<", "binary_big_endian": ">"}
TYPES = {
    "char": "i1", "int8": "i1", "uchar": "u1", "uint8": "u1",
    "short": "i2", "int16": "i2", "ushort": "u2", "uint16": "u2",
    "int": "i4", "int32": "i4", "uint": "u4", "uint32": "u4",
    "float": "f4", "float32": "f4", "double": "f8", "float64": "f8",
}  # fmt: skip


@dataclass
class _Element:
    name: str
    count: int
    properties: dict[str, str] = field(default_factory=dict)  # name to type, or "list"
    last: bool = False  # nothing follows it in the file

    def dtype(self, byte_order: str) -> np.dtype[np.void]:
        if "list" in self.properties.values():
            raise ValueError(f"the element {self.name!r} has a list, so this is not a path")
        return np.dtype([(n, byte_order + TYPES[t]) for n, t in self.properties.items()])


def read_vertices(data: bytes, path: Path) -> tuple[dict[str, Array], int]:
    """Each vertex property as a column, and how many vertices the header promised."""
    if data.startswith(UTF16_MARKS):
        data = decode(data, path).encode()
    end = re.search(rb"(?i)end_header[ \t]*(\r\n|\n|\r|$)", data)
    if end is None:
        raise InputError(f"{path}: the PLY header has no end_header")
    header = decode(data[: end.end()], path)
    try:
        byte_order, elements = _header(header)
        *before, vertex = elements
        if byte_order:
            return _binary(data[end.end() :], byte_order, before, vertex), vertex.count
        body = decode(data[end.end() :], path)
        return _ascii(body, header.count("\n") + 1, before, vertex), vertex.count
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def write_vertices(path: Path, points: Array) -> None:
    """ASCII, in the challenge's layout."""
    header = ["ply", "format ascii 1.0", f"element vertex {len(points)}"]
    header += [*(f"property float {axis}" for axis in "xyz"), "end_header"]
    np.savetxt(path, points, fmt="%.6f", header="\n".join(header), comments="")


def _header(text: str) -> tuple[str, list[_Element]]:
    """The byte order (empty for ASCII), and the elements up to the vertices."""
    byte_order = None
    elements: list[_Element] = []
    for line in text.lower().split("\n"):
        match line.split():
            case ["format", name, *_] if name in BYTE_ORDERS:
                byte_order = BYTE_ORDERS[name]
            case ["element", name, count] if count.isdecimal():
                elements.append(_Element(name, int(count)))
            case ["property", kind, *_, name] if elements and (kind in TYPES or kind == "list"):
                elements[-1].properties[name] = kind
            case ["format" | "element" | "property", *_]:
                raise ValueError(f"the header line {line.strip()[:60]!r} is not valid PLY")
    names = [element.name for element in elements]
    if byte_order is None or "vertex" not in names:
        raise ValueError("the PLY header needs a format line and a vertex element")
    elements[-1].last = True
    elements = elements[: names.index("vertex") + 1]
    if not {"x", "y"} <= elements[-1].properties.keys():
        raise ValueError("the vertices have no x and y")
    return byte_order, elements


def _binary(body: bytes, order: str, before: list[_Element], vertex: _Element) -> dict[str, Array]:
    body = body[sum(element.count * element.dtype(order).itemsize for element in before) :]
    dtype = vertex.dtype(order)
    rows = np.frombuffer(body, dtype, min(vertex.count, len(body) // dtype.itemsize))
    with np.errstate(invalid="ignore"):  # a signalling NaN is refused later, with its row
        return {name: rows[name].astype(float) for name in vertex.properties}


def _ascii(body: str, first: int, before: list[_Element], vertex: _Element) -> dict[str, Array]:
    width = len(vertex.dtype("=").names or ())
    lines = [(n, line) for n, line in enumerate(body.split("\n"), first) if line.strip()]
    lines = lines[sum(element.count for element in before) :]
    if len(lines) > vertex.count and vertex.last:
        raise ValueError(f"the header says {vertex.count} vertices, and {len(lines)} lines follow")
    unfinished = lines and (len(lines) < vertex.count or len(lines[-1][1].split()) < width)
    if unfinished and vertex.last and not body.endswith("\n"):
        lines.pop()  # the file was cut off, perhaps in the middle of a number
    rows = _numbers(lines[: vertex.count], width)
    return dict(zip(vertex.properties, rows.T, strict=True))


def _numbers(lines: list[tuple[int, str]], width: int) -> Array:
    with contextlib.suppress(ValueError):  # the slow way reads decimal commas, and names a bad line
        table = np.loadtxt([line for _, line in lines], ndmin=2, comments=None) if lines else None
        if table is not None and table.shape == (len(lines), width):
            return table
    rows = []
    for line, content in lines:
        cells = content.split()
        try:
            if len(cells) != width:
                raise ValueError(f"expected {width} numbers, and found {len(cells)}")
            rows.append([number(cell) for cell in cells])
        except ValueError as error:
            raise ValueError(f"line {line}: {error}") from None
    return np.array(rows, dtype=float).reshape(-1, width)
