"""The depth in and around a box, pooled into a small grid.

The grid holds inverse depth: a stereo camera's noise is the same at every range there, and a plane
is a linear function of the pixel. Depth is measured along the level heading, so that an upright
surface has one depth from top to bottom however the camera is tilted.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from sightline.geometry import Array
from sightline.records import PixelBox
from sightline.views import View

CELLS = 24  # across the box
RIM = 6  # cells of surroundings on each side
SPARSE_GAP_RAD = 0.05  # the widest gap between a lidar's beams that is bridged
_MIN_NOISE = 1e-3  # depth that a driver has smoothed still errs by 1.6 cm at 4 m
_IN_RANGE_SHARE = 0.8  # of a view's furthest readings: anything nearer is surely in range
_MAX_BLIND_SHARE = 0.12  # of the picture's width
_HOLE_CELLS = 7  # a narrower hole in one surface is filled
_EDGE_RAD = 0.02  # an edge is a change of depth within this angle
_CRISP_SHARE = 0.3  # with fewer of its edges a single pixel wide, a view is blurred


@dataclass(frozen=True, eq=False)
class DepthGrid:
    """Square arrays of CELLS + 2 * RIM cells a side."""

    u: Array  # the pixel at the middle of each column
    v: Array  # and of each row
    rays: Array  # for the box's own cells (CELLS, CELLS, 3): in the map frame, 1 m deep
    inverse: Array  # 1 / metres; 0 where there is no reading, NaN off the picture
    noise: float  # the standard deviation of a cell's inverse depth
    wide: float  # the box's width over its depth
    tall: float
    blurred: bool = False  # edges are ramps, as stereo matching and a driver's smoothing make them
    in_range_m: float = 0.0  # the camera is seen to measure at least this far

    @property
    def inside(self) -> Array:
        """The inverse depth of the box's own CELLS x CELLS."""
        return self.inverse[RIM:-RIM, RIM:-RIM]


def pool_depth(view: View, box: PixelBox) -> DepthGrid:
    """Each cell is the median of 3 x 3 readings, which fills holes and drops stray pixels."""
    left, top, right, bottom = box
    height, width = view.depth_mm.shape
    u, columns = _samples(left, right, width)
    v, rows = _samples(top, bottom, height)
    readings = _read(view, rows, columns)
    side = len(u)
    cells = readings.reshape(side, 3, side, 3).transpose(0, 2, 1, 3).reshape(side, side, 9)
    ordered = np.sort(cells, axis=-1)
    missing = np.count_nonzero(ordered == 0, axis=-1)
    middle = np.take_along_axis(ordered, ((missing + 8) // 2)[..., None], axis=-1)[..., 0]
    inverse = np.where(missing <= 5, 1000.0 / np.maximum(middle, 1), 0.0)
    noise, (first, last) = _noise(readings, rows), columns_with_depth(view)
    inverse = _fill_holes(inverse, noise)
    inverse[(v < -0.5) | (v > height - 0.5), :] = np.nan
    beyond = (u < first - 0.5) | (u > last - 0.5)
    beyond[RIM:-RIM] = False
    inverse[:, beyond] = np.nan
    wide, tall = (right - left) / view.camera.fx, (bottom - top) / view.camera.fy
    rays, level = level_rays(view, u, v)
    return DepthGrid(
        u,
        v,
        rays[RIM:-RIM, RIM:-RIM],
        inverse / level,
        noise,
        wide,
        tall,
        blurred=_is_blurred(view),
        in_range_m=_IN_RANGE_SHARE * float(np.percentile(view.depth_mm[::16, ::16], 99.5)) / 1000,
    )


def columns_with_depth(view: View) -> tuple[int, int]:
    """The first and one past the last. A stereo camera is blind along one side of its picture."""
    width = view.depth_mm.shape[1]
    most = max(1, round(_MAX_BLIND_SHARE * width))
    rows = view.depth_mm[::4]
    left, right = rows[:, :most].max(axis=0) > 0, rows[:, -most:].max(axis=0) > 0
    return int(left.argmax()), width - int(right[::-1].argmax())


def _fill_holes(inverse: Array, noise: float) -> Array:
    """A shiny or dark surface gives readings in patches. Join those that are at one depth."""
    read, size = inverse > 0, (_HOLE_CELLS, _HOLE_CELLS)
    if read.all():
        return inverse
    window = np.ones(size, np.uint8)
    between = cv2.morphologyEx(read.astype(np.uint8), cv2.MORPH_CLOSE, window) > 0
    nearest = cv2.dilate(inverse, window)
    furthest = cv2.erode(np.where(read, inverse, 1e3), window)
    alike = nearest - furthest < 0.15 * nearest + 4 * noise
    mean = cv2.blur(inverse, size) / np.maximum(cv2.blur(read.astype(float), size), 1e-6)
    return np.where(~read & between & alike, mean, inverse)


def level_rays(view: View, u: Array, v: Array) -> tuple[Array, Array]:
    """Each cell's ray, and how far ahead it gets for each metre along the optical axis."""
    rays = view.to_map(u[None], v[:, None], np.ones(1)) - view.to_map(*np.zeros((3, 1)))
    level = np.maximum(rays @ (math.cos(view.heading), math.sin(view.heading), 0.0), 0.2)
    return rays / level[..., None], level


def _samples(low: float, high: float, size: int) -> tuple[Array, Array]:
    """Cell centres along one axis, and three distinct pixels for each cell."""
    step = (high - low) / CELLS
    inside = low + step * (np.arange(CELLS) + 0.5)
    # A tiny box still needs surroundings that lie clear of its own error.
    rim = max(step, 1.0) * (np.arange(RIM) + 0.5)
    centres = np.concatenate([low - rim[::-1], inside, high + rim]) - 0.5
    spread = max(step / 3, 1.0 if high - low >= 6 else 0.0)
    pixels = np.rint(centres[:, None] + spread * np.array([-1, 0, 1])).astype(np.intp)
    return centres, np.clip(pixels.ravel(), 0, size - 1)


def _read(view: View, rows: Array, columns: Array) -> Array:
    readings = view.depth_mm[rows][:, columns]
    if np.count_nonzero(readings) > 0.6 * readings.size:
        return np.asarray(readings)
    top, left = rows.min(), columns.min()
    patch = view.depth_mm[top : rows.max() + 1, left : columns.max() + 1]
    filled = _bridge_gaps(patch, 2 * math.ceil(view.camera.fx * SPARSE_GAP_RAD / 2) + 1)
    return np.asarray(filled[rows - top][:, columns - left])


def _bridge_gaps(patch: Array, gap: int) -> Array:
    """Where readings are scattered, as a lidar's are, give each gap the nearest reading."""
    valid = (patch > 0).astype(np.uint8)
    covered = cv2.morphologyEx(valid, cv2.MORPH_CLOSE, np.ones((gap, gap), np.uint8))
    if cv2.countNonZero(valid) >= 0.6 * cv2.countNonZero(covered):
        return patch
    _, nearest = cv2.distanceTransformWithLabels(
        1 - valid, cv2.DIST_L1, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    return np.asarray(patch[patch > 0][nearest.astype(np.intp) - 1] * covered)


def _noise(readings: Array, rows: Array) -> float:
    """Measured from the bend in each cell's three rows, which is nothing on a clean plane."""
    sparse = readings[:, ::5]
    above, middle, below = sparse[0::3], sparse[1::3], sparse[2::3]
    usable = (above > 0) & (middle > 0) & (below > 0) & (rows[0::3] != rows[2::3])[:, None]
    if not usable.any():
        return _MIN_NOISE
    bend = np.abs(1000.0 / above[usable] - 2000.0 / middle[usable] + 1000.0 / below[usable])
    of_reading = 1.48 * float(np.partition(bend, len(bend) // 2)[len(bend) // 2]) / math.sqrt(6)
    return max(0.45 * of_reading, _MIN_NOISE)  # a median of nine, less its holes


def _is_blurred(view: View) -> bool:
    """Whether the view's depth takes several pixels to pass from one surface to the next."""
    rows = view.depth_mm[:: max(1, view.camera.height // 30)].astype(np.float32)
    inverse = 1000.0 / np.where(rows > 0, rows, np.nan)
    span = max(4, round(view.camera.fx * _EDGE_RAD))
    change = np.abs(inverse[:, span:] - inverse[:, :-span])
    row, column = np.nonzero(change > 0.01 + 0.08 * inverse[:, span:])
    edges = inverse[row[:, None], column[:, None] + np.arange(span + 1)]
    steepest = np.abs(np.diff(edges, axis=1)).max(axis=1) / change[row, column]
    return bool(np.sum(steepest > 0.7) < _CRISP_SHARE * np.isfinite(steepest).sum())
