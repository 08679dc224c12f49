"""A large floor in coarse blocks, for planning far from the robot.

The cells of a block that join up inside it are a piece, and the cell nearest a piece's middle is
its head. Pieces are linked where their cells touch, so no door is lost and no wall is crossed.
"""

import math

import cv2
import numpy as np

from agent_node.mapping.derived import Derived
from agent_node.mapping.grid import Cells, Window
from sightline.geometry import Array

SIDE = 10  # cells
_NO_TIE = 0.013  # keeps rounding errors from choosing between cells equally near a middle
# For each cell: its head's row and column in the block, and for a head, the size of its piece.
_ROW, _COLUMN, _SIZE = range(3)


class Blocks:
    """Round the robot, every cell is a head of its own."""

    def __init__(self, floor: Array, here: Cells, fine_blocks: int, derived: Derived) -> None:
        self._floor = floor
        self._pieces = derived.of("pieces", floor, _pieces, 0.0, SIDE)
        rows, columns = (
            slice(max(block - fine_blocks, 0) * SIDE, (block + fine_blocks + 1) * SIDE)
            for block in (int(index) // SIDE for index in here)
        )
        self._fine: Window = rows, columns

    def heads(self) -> tuple[Cells, Array]:
        """Every head, and how many cells it stands for."""
        sizes = self._pieces[..., _SIZE].copy()
        sizes[self._fine] = self._floor[self._fine]
        cells = np.divmod(np.flatnonzero(sizes > 0), sizes.shape[1])
        return cells, sizes[cells]

    def is_fine(self, cells: Cells) -> Array:
        (rows, columns), (down, across) = cells, self._fine
        inside = (rows >= down.start) & (rows < down.stop)
        return np.asarray(inside & (columns >= across.start) & (columns < across.stop))

    def head_of(self, cells: Cells) -> Cells:
        """A cell that is not floor stands for itself."""
        (rows, columns), piece = cells, self._pieces[cells]
        own = self.is_fine(cells) | ~self._floor[cells]
        return (
            np.where(own, rows, rows - rows % SIDE + piece[..., _ROW]),
            np.where(own, columns, columns - columns % SIDE + piece[..., _COLUMN]),
        )

    def touching(self) -> tuple[Cells, Cells]:
        """Pairs of cells that touch across a block's edge: one or more for each pair of pieces."""
        down, across = _touching(self._floor), _touching(self._floor.T)[[1, 0, 3, 2]]
        pairs = np.hstack([down, across])
        return (pairs[0], pairs[1]), (pairs[2], pairs[3])

    def along(self, path: Cells) -> Cells:
        """The floor in the blocks of a path of heads, and in those beside them."""
        rows, columns = self._floor.shape
        blocks = np.zeros((math.ceil(rows / SIDE), math.ceil(columns / SIDE)), np.uint8)
        blocks[path[0] // SIDE, path[1] // SIDE] = 1
        wide = cv2.dilate(blocks, np.ones((3, 3), np.uint8)).view(bool)
        strip = wide.repeat(SIDE, axis=1).repeat(SIDE, axis=0)[:rows, :columns]
        return np.divmod(np.flatnonzero(strip & self._floor), columns)


def _pieces(floor: Array) -> Array:
    rows, columns = np.nonzero(floor)
    # With an empty line between the blocks, one labelling finds the pieces of them all.
    apart = (rows + rows // SIDE, columns + columns // SIDE)
    spaced = np.zeros(np.add(floor.shape, np.floor_divide(floor.shape, SIDE)), np.uint8)
    spaced[apart] = 1
    count, labels, stats, middles = cv2.connectedComponentsWithStats(spaced, connectivity=8)
    piece = np.asarray(labels[apart], np.intp)
    off = (apart[1] - middles[piece, 0]) ** 2 + (apart[0] - middles[piece, 1]) ** 2
    within = rows % SIDE * SIDE + columns % SIDE
    best = np.full(count, np.iinfo(int).max)
    np.minimum.at(best, piece, np.floor(off + _NO_TIE).astype(int) * SIDE**2 + within)
    head = best[piece] % SIDE**2
    size = (head == within) * stats[piece, cv2.CC_STAT_AREA]
    pieces = np.zeros((*floor.shape, 3), np.uint8)
    pieces[rows, columns] = np.column_stack([*np.divmod(head, SIDE), size])
    return pieces


def _touching(floor: Array) -> Array:
    """(row, column, row, column) for pairs across the edges that run along the rows."""
    after = np.ascontiguousarray(floor[SIDE::SIDE])
    before = np.ascontiguousarray(floor[SIDE - 1 :: SIDE][: len(after)])
    straight = before & after
    corner = np.arange(1, floor.shape[1]) % SIDE == 0
    first = straight.copy()  # of each run of pairs, all of which join the same two pieces
    first[:, 1:] &= corner | ~straight[:, :-1]
    needed = corner | ~(straight[:, 1:] | straight[:, :-1])
    right, left = before[:, :-1] & after[:, 1:] & needed, before[:, 1:] & after[:, :-1] & needed
    pairs = []
    for mask, start, end in ((first, 0, 0), (right, 0, 1), (left, 1, 0)):
        edge, column = np.divmod(np.flatnonzero(mask), mask.shape[1])
        row = (edge + 1) * SIDE
        pairs.append([row - 1, column + start, row, column + end])
    return np.hstack(pairs)
