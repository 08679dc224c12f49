"""A driven path, and the files that hold one: PLY, TUM and CSV."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from sightline.errors import InputError
from sightline.formats.ply import BINARY, ascii_vertices, binary_vertices, write_vertices
from sightline.formats.text_files import decode, read_bytes
from sightline.formats.trajectory_table import read_columns
from sightline.geometry import MAX_COORDINATE_M, Array

MAX_MEGABYTES = 512
QUATERNION = ("qx", "qy", "qz", "qw")
# What other files begin with, and what to say of each.
_OTHER_FORMATS = {
    b"#ROSBAG": "a ROS 1 bag: give it the ending .bag",
    b"\x89MCAP": "an MCAP bag: give it the ending .mcap",
    b"SQLite format": "a database: if it is a bag, give it the ending .db3",
    b"PK\x03\x04": "a workbook or a ZIP archive: save it as CSV, or unpack it",
    b"\xd0\xcf\x11\xe0": "an old Excel workbook: save it as CSV",
    b"\x1f\x8b": "compressed with gzip: unpack it",
    b"\x93NUMPY": "a NumPy array: write it with numpy.savetxt",
}


@dataclass(frozen=True, eq=False)
class Trajectory:
    """Poses in the order driven. There is at least one."""

    points: Array  # (n, 3)
    stamps: Array | None = None  # (n,), in seconds
    quaternions: Array | None = None  # (n, 4), as x, y, z, w
    notes: tuple[str, ...] = ()  # what a reader of the score should know about the source
    incomplete: bool = False  # the source was cut off or damaged

    @property
    def length(self) -> float:
        """Along the floor, in metres."""
        return float(np.hypot(*np.diff(self.points[:, :2], axis=0).T).sum())

    @property
    def duration(self) -> float | None:
        """In seconds, leaving out any jump back of the clock."""
        return None if self.stamps is None else float(np.diff(self.stamps).clip(min=0).sum())


def as_points(path: ArrayLike) -> Array:
    """Float points (n, 3), from (n, 2) or wider. Raises `ValueError` for what is not a path."""
    given = np.asarray(path, dtype=float)
    if given.size == 0:
        raise ValueError("there are no poses")
    if given.ndim != 2 or given.shape[1] < 2:
        raise ValueError(f"a path has the shape (n, 2) or (n, 3), not {given.shape}")
    points = np.zeros((len(given), 3))
    points[:, : given.shape[1]] = given[:, :3]
    sound = (np.abs(points) <= MAX_COORDINATE_M).all(axis=1)
    if not sound.all():
        bad = int(np.argmin(sound))
        if np.isfinite(points[bad]).all():
            raise ValueError(f"pose {bad + 1} is over {MAX_COORDINATE_M:,.0f} m from the origin")
        raise ValueError(f"pose {bad + 1} is not a finite position in metres")
    return points


def read_trajectory(path: Path) -> Trajectory:
    """A PLY, TUM, KITTI or CSV file, told apart by what it holds."""
    data = read_bytes(path, MAX_MEGABYTES)
    if other := next((what for at, what in _OTHER_FORMATS.items() if data.startswith(at)), None):
        raise InputError(f"{path}: this is {other}")
    columns, notes, cut_off = _columns(data, path)
    try:
        points = as_points(np.column_stack([columns[axis] for axis in "xyz" if axis in columns]))
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None
    turned = all(name in columns for name in QUATERNION)
    quaternions = np.column_stack([columns[name] for name in QUATERNION]) if turned else None
    return Trajectory(points, columns.get("time"), quaternions, notes, cut_off)


def _columns(data: bytes, path: Path) -> tuple[dict[str, Array], tuple[str, ...], bool]:
    """With any notes for the user, and whether the file was cut off."""
    if BINARY.match(data):
        columns, promised = binary_vertices(data, path)
    else:
        # Only ASCII is read of a path, so a title or a note may be in Excel's code page.
        text = decode(data, path, errors="backslashreplace")
        if not re.match(r"(?i)\W*ply\s", text):
            return *read_columns(text, path), False
        columns, promised = ascii_vertices(text, path)
    if (read := len(columns["x"])) < promised:
        return columns, (f"{path.name} is cut off: {read} of {promised} poses were read",), True
    return columns, (), False


def write_ply(path: Path, points: ArrayLike) -> None:
    """Points (n, 2) or (n, 3), as the challenge's reference paths are written."""
    write_vertices(path, as_points(points) if np.size(points) else np.empty((0, 3)))


def write_tum(path: Path, trajectory: Trajectory) -> None:
    """For evo. Poses with no stamps are numbered, and those with no heading face the way driven."""
    points, stamps, quaternions = trajectory.points, trajectory.stamps, trajectory.quaternions
    if stamps is None:
        stamps = np.arange(len(points), dtype=float)
    if quaternions is None:
        along = np.gradient(points, axis=0) if len(points) > 1 else np.zeros((1, 3))
        half = np.arctan2(along[:, 1], along[:, 0]) / 2
        quaternions = np.column_stack([0 * half, 0 * half, np.sin(half), np.cos(half)])
    np.savetxt(path, np.column_stack([stamps, points, quaternions]), fmt="%.9f")
