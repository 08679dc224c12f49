"""A floor plan as a picture: the map, and whatever is marked on it."""

import base64
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import shapely

from agent_node.mapping.grid import CELL
from agent_node.mapping.occupancy import Occupancy
from sightline.errors import InputError
from sightline.formats.images import decode_image
from sightline.geometry import Array, Point

_INCHES_PER_M, _INCHES = 0.8, (6.0, 30.0)
_TILE_PX, _CAPTION_PX, _TILE_INCHES, _CAPTION_LETTERS = 104, 22, 0.9, 18
_PICTURES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")


def check_picture_name(out: Path) -> None:
    if out.suffix.lower() not in _PICTURES:
        raise InputError(f"{out}: the picture's name must end in {', '.join(_PICTURES)}")


class FloorDrawing:
    def __init__(self, floor: Occupancy | None) -> None:
        from matplotlib.figure import Figure  # here, as it takes a second to import

        self._figure = Figure(layout="constrained")
        labels = {"aspect": "equal", "xlabel": "x, m", "ylabel": "y, m"}
        self.axes = self._figure.subplots(subplot_kw=labels)
        self.pictures: list[tuple[str, str]] = []  # to go beside it: a caption, and base 64 JPEG
        if floor is not None and len(known := floor.grid.points(floor.known)):
            window = floor.grid.box(known)
            shade = (1.0 * floor.known + 2.0 * floor.occupied + 3.0 * floor.walls)[window]
            (left, bottom), (right, top) = known.min(0) - CELL / 2, known.max(0) + CELL / 2
            extent = (left, right, bottom, top)
            self.axes.imshow(shade, "Greys", origin="lower", extent=extent, vmin=0, vmax=8)

    def label(self, text: str, xy: Point, above_pt: float = 4.0, **style: Any) -> None:
        offset: dict[str, Any] = {"xytext": (0, above_pt), "textcoords": "offset points"}
        self.axes.annotate(text, xy, ha="center", parse_math=False, **offset, **style)

    def fill(self, shape: shapely.Geometry, **style: Any) -> None:
        for part in shapely.get_parts(shape):
            self.axes.fill(*shapely.get_coordinates(getattr(part, "exterior", part)).T, **style)

    def dots(self, points: Sequence[Point], **style: Any) -> None:
        self.axes.scatter(*np.reshape(points, (-1, 2)).T, **style)

    def save(self, out: Path) -> None:
        spans = np.ptp([self.axes.get_xlim(), self.axes.get_ylim()], axis=1)
        width, height = np.clip(spans * _INCHES_PER_M, *_INCHES)
        self._figure.set_size_inches(width + self._add_pictures(width, height), height)
        out.parent.mkdir(parents=True, exist_ok=True)
        self._figure.savefig(out, dpi=120, bbox_inches="tight")

    def _add_pictures(self, width: float, height: float) -> float:
        """Beside a plan of that size. Returns the inches that they take."""
        if not self.pictures:
            return 0.0
        tall_px = _TILE_PX + _CAPTION_PX
        rows = int(height / _TILE_INCHES * _TILE_PX / tall_px)
        columns = math.ceil(len(self.pictures) / rows)
        grid = self._figure.add_gridspec(1, 2, width_ratios=(width, columns * _TILE_INCHES))
        self.axes.set_subplotspec(grid[0])
        axes = self._figure.add_subplot(grid[1])
        sheet = np.full((rows * tall_px, columns * _TILE_PX, 3), 255, np.uint8)
        for number, (caption, jpeg) in enumerate(self.pictures):
            top, left = np.multiply(divmod(number, columns), (tall_px, _TILE_PX))
            tile = _tile(jpeg)
            sheet[top + _CAPTION_PX :, left:][: tile.shape[0], : tile.shape[1]] = tile
            words = caption[:_CAPTION_LETTERS]
            axes.text(left, top + _CAPTION_PX - 3, words, size=6, parse_math=False, in_layout=False)
        axes.imshow(sheet)
        axes.set_axis_off()
        return columns * _TILE_INCHES


def _tile(jpeg: str) -> Array:
    """RGB that fits a tile. A damaged picture is left blank."""
    try:
        bgr = decode_image(base64.b64decode(jpeg))
    except ValueError:
        bgr = None
    if bgr is None:
        return np.empty((0, 0, 3), np.uint8)
    scale = (_TILE_PX - 4) / max(bgr.shape[:2])
    size = [max(round(side * scale), 1) for side in bgr.shape[1::-1]]
    return np.asarray(cv2.resize(bgr, size, interpolation=cv2.INTER_AREA)[..., ::-1])
