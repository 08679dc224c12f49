"""A tour folder: `color/`, `depth/`, `poses.txt` and `tour.json`."""

import functools
import math
from collections import Counter
from collections.abc import Generator, Sequence
from pathlib import Path

import numpy as np
from PIL import UnidentifiedImageError
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from grounding_node.camera.lens import Lens, rectify, same_shape, shrunk
from grounding_node.image_sources.frames import PosedFrame, posed_view
from grounding_node.image_sources.key_frames import Extent, candidates
from grounding_node.image_sources.photo import no_reading, read_colour, read_depth
from sightline.errors import InputError
from sightline.formats.tables import number, table_rows
from sightline.formats.text_files import read_json, read_text
from sightline.geometry import Array
from sightline.settings.camera import CameraSettings
from sightline.spatial.rotations import matrix_from
from sightline.views import Pinhole, View

_PARTS = ("tour.json", "poses.txt", "color", "depth")
_MOST_POSES_MB = 32
_UNIT_SLACK = 0.02  # of a quaternion's length


class _Intrinsics(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    width: int = Field(ge=16)
    height: int = Field(ge=16)
    fx: float = Field(ge=1, lt=1e6)
    fy: float = Field(ge=1, lt=1e6)
    cx: float
    cy: float


class _About(BaseModel):
    intrinsics: _Intrinsics
    frames: int | None = None


def is_tour(path: Path) -> bool:
    """It has a part of one, so a damaged tour is told what it lacks."""
    return any((path / part).exists() for part in _PARTS)


class Tour:
    """Every file that will be used is checked at once, before any call to a model is paid for."""

    problems: Sequence[str] = ()

    def __init__(self, folder: Path, settings: CameraSettings) -> None:
        if lacking := [part for part in _PARTS if not (folder / part).exists()]:
            raise InputError(f"{folder}: the tour has no {' and no '.join(lacking)}")
        self._settings, about = settings, _read_about(folder / "tour.json")
        self._lens = Lens(Pinhole(**about.intrinsics.model_dump()))
        table = _read_poses(folder / "poses.txt")
        self.times, self._poses = table[:, 0].tolist(), matrix_from(table[:, 1:4], table[:, 4:])
        self.ended_at = max(self.times)
        self.skipped: Counter[str] = Counter()
        if about.frames not in (None, len(table)):
            raise InputError(
                f"{folder}: tour.json says {about.frames} frames, and poses.txt has {len(table)}"
            )
        self._colours, self._depths = (_numbered(folder / part, len(table)) for part in _PARTS[2:])
        extent = Extent(str(folder / "poses.txt"))
        for pose in self._poses:
            extent.add(pose)
        for group in candidates(self.times):
            for frame in group:
                self._read(frame)

    def frames(self, groups: Sequence[Sequence[int]]) -> Generator[list[PosedFrame], None, None]:
        self.skipped = Counter()
        for group in groups:
            yield [PosedFrame(self._poses[n], functools.partial(self._view, n)) for n in group]

    def _view(self, frame: int) -> View | None:
        (bgr, depth), lens = self._read(frame), self._lens
        if not depth.any():
            self.skipped[f"in the depth, {no_reading(self._settings)}"] += 1
            return None
        camera = shrunk(lens.pinhole, self._settings.max_side_px)
        bgr = rectify(bgr, lens, camera.width, camera.height, blend=True)
        depth = rectify(depth, lens, camera.width, camera.height, blend=False)
        pose, time = self._poses[frame], self.times[frame]
        return posed_view((bgr, depth, camera), pose, time, 0.0, self._settings)

    def _read(self, frame: int) -> tuple[Array, Array]:
        colour, depth, lens = self._colours[frame], self._depths[frame], self._lens.pinhole
        try:
            bgr, size = read_colour(colour, self._settings.max_side_px)
        except UnidentifiedImageError:
            raise InputError(f"{colour}: this is not a picture") from None
        depth_mm = read_depth(depth, self._settings)
        for path, (width, height), fits in (
            (colour, size, size == lens[:2]),
            (depth, depth_mm.shape[::-1], same_shape(lens, *depth_mm.shape[::-1])),
        ):
            if not fits:
                raise InputError(
                    f"{path}: it is {width}x{height}, and tour.json says {lens.width}x{lens.height}"
                )
        return bgr, depth_mm


def _read_about(path: Path) -> _About:
    fields = read_json(path, max_megabytes=1)
    if not isinstance(fields, dict):
        raise InputError(f"{path}: it should hold an object with `intrinsics`")
    try:
        about = _About.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{path}: {'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    lens = about.intrinsics
    if not (0 <= lens.cx <= lens.width and 0 <= lens.cy <= lens.height):
        raise InputError(f"{path}: intrinsics: cx and cy are outside the picture")
    return about


def _read_poses(path: Path) -> Array:
    """Stricter than a trajectory's reader: a line that was left out would shift every picture."""
    table = []
    for line, cells in table_rows(read_text(path, _MOST_POSES_MB), path):
        if cells[0].startswith("#"):
            continue
        try:
            if len(cells) != 8:
                raise ValueError(f"expected time x y z qx qy qz qw, and found {len(cells)} fields")
            table.append([number(cell) for cell in cells])
            if abs((length := math.hypot(*table[-1][4:])) - 1) > _UNIT_SLACK:
                raise ValueError(f"the quaternion's length is {length:.3g}, and should be 1")
        except ValueError as error:
            raise InputError(f"{path}: line {line}: {error}") from None
    if not table:
        raise InputError(f"{path}: there are no poses")
    return np.array(table)


def _numbered(folder: Path, count: int) -> list[Path]:
    """The files 0 to count - 1, with any padding and any suffix."""
    if not folder.is_dir():
        raise InputError(f"{folder}: this should be a folder")
    files: dict[int, Path] = {}
    for file in sorted(file for file in folder.iterdir() if file.stem.isdecimal()):
        if (other := files.setdefault(int(file.stem), file)) != file:
            raise InputError(f"{folder}: {other.name} and {file.name} are the same frame")
    if lacking := [frame for frame in range(count) if frame not in files]:
        raise InputError(
            f"{folder}: it lacks {len(lacking)} of the {count} frames that poses.txt has, "
            f"of which the first is number {lacking[0]}; they are numbered from 0"
        )
    if len(files) > count:
        raise InputError(f"{folder}: it has {len(files)} frames, and poses.txt has {count}")
    return [files[frame] for frame in range(count)]
