"""A scene's labelled boxes, from `object_list.txt`, `world.txt` or VLA-3D's object CSV."""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np

from sightline.errors import InputError
from sightline.formats.tables import Row, column_name, number, table_rows
from sightline.formats.text_files import read_text
from sightline.geometry import MAX_COORDINATE_M, Array, Point3

MAX_BOXES = 20_000  # a whole annotated house has about 500
MAX_MEGABYTES = 32
MAX_SIDE_M = 1_000.0
MAX_LABEL_LENGTH = 200

LINE_FORMAT = 'id x y z lx ly lz heading "label"'
CSV_COLUMNS = (
    "object_id",
    *(f"object_bbox_c{axis}" for axis in "xyz"),
    *(f"object_bbox_{axis}length" for axis in "xyz"),
    "object_bbox_heading",
    "raw_label",
)


@dataclass(frozen=True)
class Box:
    """An upright box, turned by `yaw` about its centre."""

    id: int
    center: Point3
    size: Point3
    yaw: float
    label: str

    @property
    def bottom(self) -> float:
        return self.center[2] - self.size[2] / 2

    @property
    def top(self) -> float:
        return self.center[2] + self.size[2] / 2

    @property
    def corners(self) -> Array:
        """The footprint (4, 2), counter-clockwise."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        half = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * self.size[:2] / 2
        return np.asarray(half @ np.array([(cos, sin), (-sin, cos)]) + self.center[:2])


def read_boxes(path: Path) -> list[Box]:
    """The boxes of one file, in its order."""
    text = read_text(path, MAX_MEGABYTES)
    rows = _csv_rows(text, path) if path.suffix.lower() == ".csv" else _list_rows(text)
    boxes: dict[int, Box] = {}
    for line, cells in rows:
        try:
            box = _box(cells)
        except ValueError as error:
            raise InputError(f"{path}: line {line}: {error}") from None
        if boxes.setdefault(box.id, box) != box:
            raise InputError(f"{path}: line {line}: id {box.id} is used twice")
        if len(boxes) > MAX_BOXES:
            raise InputError(f"{path}: the scene is over the limit of {MAX_BOXES:,} boxes")
    if not boxes:
        raise InputError(f"{path}: the file holds no boxes")
    return list(boxes.values())


def find_file(folder: Path, pattern: str) -> Path | None:
    """The first file in `folder` whose name matches the lower-case `pattern`, in any case."""
    try:
        names = sorted(name for name in os.listdir(folder) if fnmatchcase(name.lower(), pattern))
    except OSError:
        return None
    return next((folder / name for name in names if (folder / name).is_file()), None)


def find_world(scene: Path) -> Path | None:
    """The file to simulate: meshes if there are any, or else boxes."""
    return find_file(scene, "world.glb") or find_file(scene, "world.txt")


def find_annotation(scene: Path) -> Path:
    """The file to score against: the annotation, or `world.txt` where that is all there is."""
    if scene.is_file():
        return scene
    if not scene.is_dir():
        raise InputError(f"{scene}: no such scene")
    for pattern in ("object_list.txt", "*object_result.csv", "world.txt"):
        if found := find_file(scene, pattern):
            return found
    raise InputError(f"{scene}: no object_list.txt, *_object_result.csv or world.txt is there")


def _list_rows(text: str) -> Iterator[Row]:
    for line, content in enumerate(text.split("\n"), start=1):
        cells = content.strip().split(maxsplit=8)
        if cells and not cells[0].startswith("#") and cells[0].lower() != "id":
            yield line, cells


def _csv_rows(text: str, path: Path) -> Iterator[Row]:
    rows = table_rows(text, path)
    headers = ([column_name(cell) for cell in cells] for _, cells in rows)
    header = next((names for names in headers if "object_id" in names), [])
    if missing := [name for name in CSV_COLUMNS if name not in header]:
        raise InputError(f"{path}: no column is named {missing[0]}")
    columns = [header.index(name) for name in CSV_COLUMNS]
    for line, cells in rows:
        if len(cells) <= max(columns):
            raise InputError(f"{path}: line {line}: {len(cells)} cells under {len(header)} columns")
        yield line, [cells[column] for column in columns]


def _box(cells: list[str]) -> Box:
    if len(cells) != 9:
        raise ValueError(f"expected {LINE_FORMAT}, and found {len(cells)} of those 9 fields")
    identifier, x, y, z, length, width, height, yaw = (number(cell) for cell in cells[:8])
    if not identifier.is_integer():
        raise ValueError(f"the id {cells[0]} is not a whole number")
    if min(length, width, height) < 0:
        raise ValueError("a size is negative")
    if max(length, width, height) > MAX_SIDE_M:
        raise ValueError(f"a size is over the limit of {MAX_SIDE_M:,.0f} m; sizes are in metres")
    if max(abs(x), abs(y), abs(z)) > MAX_COORDINATE_M:
        raise ValueError(f"the centre is over {MAX_COORDINATE_M:,.0f} m from the origin")
    return Box(int(identifier), (x, y, z), (length, width, height), yaw, _label(cells[8]))


def _label(cell: str) -> str:
    quotes = "\"'\u201c\u201d\u2018\u2019"
    if cell[:1] not in quotes and cell.endswith('"') and ' "' in cell:
        raise ValueError(f"expected {LINE_FORMAT}, and found more fields before the label")
    if len(cell) > MAX_LABEL_LENGTH:
        raise ValueError(f"the label is over the limit of {MAX_LABEL_LENGTH} characters")
    if len(cell) > 1 and cell[0] in quotes and cell[-1] in quotes:
        cell = cell[1:-1]
    elif cell.startswith('"'):
        raise ValueError("the label has no closing quote")
    return " ".join(cell.split())
