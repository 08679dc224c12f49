"""A floor plan as a picture: the map, and whatever is marked on it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from agent_node.mapping.grid import CELL
from agent_node.mapping.occupancy import Occupancy
from sightline.errors import InputError
from sightline.geometry import Point

_INCHES_PER_M, _INCHES = 0.8, (6.0, 30.0)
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
        self._figure.set_size_inches(*np.clip(spans * _INCHES_PER_M, *_INCHES))
        out.parent.mkdir(parents=True, exist_ok=True)
        self._figure.savefig(out, dpi=120)
