"""Layers of square cells over the floor, which grow together as the robot travels."""

import copy
import math
from functools import lru_cache
from typing import Any

import cv2
import numpy as np
import shapely
from scipy.spatial.distance import cdist
from shapely.geometry.base import BaseGeometry

from sightline.geometry import Array, Point

CELL = 0.1  # metres
_GROWTH = 20  # spare cells, so that not every move copies every layer
_RAY_STRIDE_CELLS = 0.8
_RAYS_AT_ONCE = 512  # so that their samples stay in the processor's cache

Window = tuple[slice, slice]
Cells = tuple[Array, Array]  # rows, and columns


class Grid:
    """Rows run along y and columns along x."""

    def __init__(self, centre: Point) -> None:
        self._corner = np.floor(np.array(centre) / CELL).astype(int)
        self.shape = (1, 1)
        self._layers: dict[str, tuple[Array, Any]] = {}

    def snapshot(self) -> "Grid":
        """The same cells with no layers. It still indexes today's masks after this grid grows."""
        fixed = copy.copy(self)
        fixed._layers = {}
        return fixed

    def layer(self, name: str, fill: Any) -> Array:
        """The layer of that name. `fill` gives its type, and its value in new cells."""
        if name not in self._layers:
            self._layers[name] = (np.full(self.shape, fill), fill)
        return self._layers[name][0]

    @property
    def fills(self) -> dict[str, Any]:
        """Of each layer, by its name."""
        return {name: fill for name, (_, fill) in self._layers.items()}

    def window(self, centre: Point, radius: float) -> Window:
        """The square round `centre`. The grid grows to hold it, which outdates earlier layers."""
        column = math.floor(centre[0] / CELL) - int(self._corner[0])
        row = math.floor(centre[1] / CELL) - int(self._corner[1])
        reach = math.ceil(radius / CELL)
        if not (reach <= row < self.shape[0] - reach and reach <= column < self.shape[1] - reach):
            before = reach - np.array([column, row])
            after = np.array([column, row]) + reach + 1 - self.shape[::-1]
            before, after = (np.where(side > 0, side + _GROWTH, 0) for side in (before, after))
            pad = ((before[1], after[1]), (before[0], after[0]))
            for name, (values, fill) in self._layers.items():
                self._layers[name] = (np.pad(values, pad, constant_values=fill), fill)
            self._corner = self._corner - before
            self.shape = (self.shape[0] + int(sum(pad[0])), self.shape[1] + int(sum(pad[1])))
            column, row = column + before[0], row + before[1]
        return slice(row - reach, row + reach + 1), slice(column - reach, column + reach + 1)

    def hold(self, points: Array) -> None:
        """Grow to hold `points`."""
        for corner in (points.min(axis=0), points.max(axis=0)):
            self.window(tuple(corner), 2 * CELL)

    def box(self, points: Array, margin: float = 0.0) -> Window:
        """The cells round `points` (n, 2), as far as the grid reaches."""
        rows, columns = self.cells(np.array([points.min(axis=0), points.max(axis=0)]))
        reach = math.ceil(margin / CELL)
        return (
            slice(max(int(rows[0]) - reach, 0), min(int(rows[1]) + reach + 1, self.shape[0])),
            slice(max(int(columns[0]) - reach, 0), min(int(columns[1]) + reach + 1, self.shape[1])),
        )

    def part(self, points: Array, margin: float) -> "Grid":
        """That box as a grid of its own, which shares these layers until this grid grows."""
        return self.cut(self.box(points, margin))

    def cut(self, window: Window) -> "Grid":
        """As `part`, for a window."""
        return _GridPart(self, window)

    def mask(self, points: Array) -> Array:
        """The cells that hold `points`."""
        mask = np.zeros(self.shape, bool)
        mask[self.cells(points)] = True
        return mask

    def points(self, mask: Array) -> Array:
        """The centres of a mask's cells."""
        return self.centres(*np.divmod(np.flatnonzero(mask), self.shape[1]))

    def cells(self, points: Array | Point) -> tuple[Array, Array]:
        """Rows and columns of points (..., 2). A point off the grid gets the nearest cell."""
        scaled = np.floor(np.asarray(points) / CELL).astype(np.int32)
        columns, rows = (  # axis by axis, as NumPy is slow to broadcast over a last axis of two
            np.minimum(np.maximum(scaled[..., axis] - self._corner[axis], 0), count - 1)
            for axis, count in enumerate(self.shape[::-1])
        )
        return rows, columns

    def corners(self, points: Array) -> Array:
        """Points as the (column, row) vertices that OpenCV draws with."""
        return np.asarray(np.floor(points / CELL) - self._corner, dtype=np.int32)

    def centres(self, rows: Array, columns: Array) -> Array:
        x, y = (columns + self._corner[0] + 0.5) * CELL, (rows + self._corner[1] + 0.5) * CELL
        return np.stack(np.broadcast_arrays(x, y), axis=-1)

    def window_centres(self, window: Window) -> Array:
        return self.centres(*np.ogrid[window])

    def cells_in(self, shape: BaseGeometry) -> tuple[Array, Array]:
        """Rows and columns of the cells whose centres lie in a polygon."""
        return _cells_in(shape, tuple(self._corner.tolist()), self.shape)

    def crosses(self, mask: Array, starts: Array, ends: Array, spare: float = 0.0) -> Array:
        """Whether each segment meets a cell of `mask`, leaving out its last `spare` metres."""
        assert mask.shape == self.shape, "the grid has grown since the mask was made"
        starts, ends = np.broadcast_arrays(starts, ends)
        if not starts.size:
            return np.zeros(starts.shape[:-1], bool)
        origins, offsets = (xy.reshape(-1, 2).T.copy() for xy in (starts, ends - starts))
        lengths = np.linalg.norm(offsets, axis=0)
        kept = np.maximum(lengths - spare, 0.0)
        shares = np.linspace(
            0, 1, int(kept.max() / (_RAY_STRIDE_CELLS * CELL)) + 2, dtype=np.float32
        )
        origins = (origins / CELL - self._corner[:, None]).astype(np.float32)
        spans = (offsets * kept / np.maximum(lengths, 1e-9) / CELL).astype(np.float32)
        batches = (slice(n, n + _RAYS_AT_ONCE) for n in range(0, len(kept), _RAYS_AT_ONCE))
        met = [_meets(mask, origins[:, batch], spans[:, batch], shares) for batch in batches]
        return np.concatenate(met).reshape(starts.shape[:-1])


class _GridPart(Grid):
    def __init__(self, whole: Grid, window: Window) -> None:
        rows, columns = self._window = window
        self._whole, self._corner = whole, whole._corner + np.array([columns.start, rows.start])
        self.shape = (rows.stop - rows.start, columns.stop - columns.start)

    def layer(self, name: str, fill: Any) -> Array:
        return self._whole.layer(name, fill)[self._window]


def _meets(mask: Array, origins: Array, spans: Array, shares: Array) -> Array:
    """Whether the mask is set at any of those shares of each ray. Rays are (2, n), in cells."""
    columns, rows = (origins[:, None] + spans[:, None] * shares[:, None]).astype(np.int32)
    return np.asarray(mask.take(rows * mask.shape[1] + columns, mode="clip").any(axis=0))


@lru_cache(maxsize=512)  # every step draws every keep-out, and few of them have changed
def _cells_in(polygon: BaseGeometry, corner: tuple[int, int], shape: tuple[int, int]) -> Cells:
    box = np.floor(np.nan_to_num(polygon.bounds).reshape(2, 2) / CELL) - corner
    (left, bottom), (right, top) = box.clip(0, np.subtract(shape[::-1], 1)).astype(int)
    rows, columns = np.mgrid[bottom : top + 1, left : right + 1].reshape(2, -1)
    x, y = (columns + corner[0] + 0.5) * CELL, (rows + corner[1] + 0.5) * CELL
    cells = np.array([rows, columns])[:, shapely.contains_xy(polygon, x, y)]
    cells.flags.writeable = False
    return cells[0], cells[1]


def distances(points: Array, origin: Array | Point) -> Array:
    """From each of `points` (..., 2) to one origin; several times as fast as `np.linalg.norm`."""
    return np.asarray(cdist([origin], points.reshape(-1, 2)).reshape(points.shape[:-1]))


def grown(mask: Array, metres: float) -> Array:
    """A mask, spread that far along x and y."""
    side = 2 * round(metres / CELL) + 1
    return cv2.dilate(mask.view(np.uint8), np.ones((side, side), np.uint8)).view(bool)
