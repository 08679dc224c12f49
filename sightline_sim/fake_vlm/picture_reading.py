"""What can be told from one id-coded picture alone: which boxes it shows, and an open way on."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from sightline.geometry import Array
from sightline.records import PixelBox
from sightline_sim.worlds.palette import UNKNOWN, Palette

_COLUMN_STEP = 4  # a way is sought in every fourth column
_FAR_FLOOR = 0.33  # a way's floor ends within this share of the lower half, from the middle row


@dataclass(frozen=True)
class Patch:
    """The visible pixels of one box of the world."""

    index: int
    box: PixelBox  # its edges, so one pixel at the top left is (0, 0, 1, 1)
    pixels: int

    @property
    def longer_side(self) -> float:
        return max(self.box[2] - self.box[0], self.box[3] - self.box[1])


def find_patches(palette: Palette, bgr: Array) -> list[Patch]:
    """Work on runs of one colour along each row: there are a hundred times fewer than pixels."""
    width = bgr.shape[1]
    packed = cv2.cvtColor(bgr, cv2.COLOR_BGR2BGRA).view(np.uint32)[..., 0]
    changes = np.ones(packed.shape, bool)
    np.not_equal(packed[:, 1:], packed[:, :-1], out=changes[:, 1:])
    starts = np.flatnonzero(changes)
    lengths = np.diff(starts, append=packed.size)
    rows, columns = np.divmod(starts, width)
    shown = palette.decode(bgr[rows, columns])
    kept = shown >= 0
    if (shown == UNKNOWN).any():
        # Another renderer has blended the edges, and a blend can fall on some box's colour.
        kept &= _is_solid(palette, bgr, rows, columns, shown)
    shown, rows, columns, lengths = shown[kept], rows[kept], columns[kept], lengths[kept]
    if not shown.size:
        return []
    order = np.argsort(shown, kind="stable")
    indices, firsts = np.unique(shown[order], return_index=True)
    low = np.minimum.reduceat(np.column_stack([columns, rows])[order], firsts)
    high = np.maximum.reduceat(np.column_stack([columns + lengths, rows + 1])[order], firsts)
    pixels = np.add.reduceat(lengths[order], firsts)
    table = np.column_stack([indices, pixels, low, high]).tolist()
    return [Patch(row[0], (row[2], row[3], row[4], row[5]), row[1]) for row in table]


def _is_solid(palette: Palette, bgr: Array, rows: Array, columns: Array, shown: Array) -> Array:
    """Whether each pixel shows the same box as a neighbour across, and one up or down."""
    height, width = bgr.shape[:2]

    def same(down: int, right: int) -> Array:
        there = np.abs(rows + down), np.abs(columns + right)
        inside = np.where(there[0] < height, there[0], height - 2), np.minimum(there[1], width - 1)
        return np.asarray(palette.decode(bgr[inside]) == shown)

    return np.asarray(same(0, 1) & (same(1, 0) & same(1, 1) | same(-1, 0) & same(-1, 1)))


def find_way(
    palette: Palette, is_floor: Array, is_wall: Array, bgr: Array
) -> tuple[float, PixelBox] | None:
    """The best opening, with a merit that compares across pictures.

    The camera is level, so floor that reaches nearer to the middle row is further off. An opening
    is a stretch of columns where it reaches much further than just beside it. One beside a wall
    is a doorway, and is preferred. `is_floor` and `is_wall` have two last entries, both false,
    for unknown colours and the sky.
    """
    horizon = bgr.shape[0] // 2
    shown = palette.decode(bgr[horizon:, ::_COLUMN_STEP])
    floor = is_floor[shown]
    drops = np.where(floor.any(axis=0), floor.argmax(axis=0) + 1, horizon)
    ratios = drops[1:] / drops[:-1]
    jumps = np.flatnonzero((ratios > 1.3) | (ratios < 1 / 1.3)) + 1
    edges = [0, *jumps.tolist(), len(drops)]
    best: tuple[float, PixelBox] | None = None
    for left, right in pairwise(edges):
        inside = float(np.median(drops[left:right]))
        sides = [side for side in (left - 1, right) if 0 <= side < len(drops)]
        jambs = [side for side in sides if drops[side] > 1.3 * inside]
        if not jambs or len(jambs) < len(sides) or inside > _FAR_FLOOR * horizon:
            continue
        sill = float(min(drops[jambs]))
        if (right - left) * _COLUMN_STEP < 0.5 * sill:  # under half the camera's height in width
            continue
        merit = (1 + 2 * int(is_wall[shown[0, jambs]].sum())) * horizon / inside
        if best is None or merit > best[0]:
            top = max(horizon - sill, 0.0)
            best = merit, (left * _COLUMN_STEP, top, right * _COLUMN_STEP, horizon + sill)
    return best
