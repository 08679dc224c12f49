"""The pieces of furniture on the robot's own map: islands, and what juts out from a wall."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import cv2
import numpy as np

from agent_node.mapping.grid import CELL, Grid, grown
from sightline.geometry import Array

_LARGEST_M = 4.5  # anything longer is a part of the building
_PARTITION_M, _BEHIND_CELLS = 0.9, 5.5  # a wall is longer than this, and thinner than that
_STRAIGHT_CELLS = 1.5  # an edge that strays by less has no corner
_OUTSIDE_CELLS = 2.5
_BESIDE_CELLS = 5  # out from a piece, over free floor
_SAME_MAP_SHARE = 0.02  # a live map keeps changing by less, and its pieces are not found again


class Furniture:
    """Pieces are numbered from 1, and an array by piece has a row for 0, which is none."""

    def __init__(self, grid: Grid, mapped: Array) -> None:
        """`mapped` is 1 for an occupied cell, -1 for a free one, and 0 for any other."""
        self._grid, self._solid, self._free = grid.snapshot(), mapped > 0, mapped < 0
        self._count = np.count_nonzero(self._solid)

    def __bool__(self) -> bool:
        return bool(self._count)

    def stands_for(self, mapped: Array) -> bool:
        return math.isclose(self._count, np.count_nonzero(mapped > 0), rel_tol=_SAME_MAP_SHARE)

    def covers(self, points: Array) -> Array:
        """Whether the map has each point (n, 2) as free floor."""
        return np.asarray(self._free[self._grid.cells(points)])

    def beside(self, points: Array) -> Array:
        """The piece that each point (n, 2) is beside, with no wall between."""
        return np.asarray(self._spread[0][self._grid.cells(points)], int)

    @property
    def rims(self) -> tuple[Array, Array]:
        """Points (n, 2) on the floor close round the pieces, and the piece of each."""
        return self._spread[1], self._spread[2]

    @cached_property
    def widths(self) -> Array:
        """By piece, the longer side of its footprint."""
        return np.array([0.0, *(max(_sides(outline)) for outline in self._outlines)])

    @cached_property
    def _open(self) -> Array:
        """The free floor, with obstacles a cell thicker: a thin, slanting one has chinks."""
        sealed = cv2.dilate(self._solid.view(np.uint8), np.ones((2, 2), np.uint8)).view(bool)
        return np.asarray(self._free & ~sealed)

    @cached_property
    def _outlines(self) -> list[Array]:
        edges, _ = cv2.findContours(self._open.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
        by_solid = grown(self._solid, 2 * CELL)  # and not where the map gives out
        outlines = (outline for edge in edges for outline in _standing_out(edge))
        solid = (one for one in outlines if by_solid[one[:, 1], one[:, 0]].all())
        _, floors = cv2.connectedComponents(self._open.view(np.uint8))
        return [one for one in solid if not _is_a_partition(one, floors)]

    @cached_property
    def _spread(self) -> tuple[Array, Array, Array]:
        pieces, step = np.zeros(self._free.shape, np.float32), np.ones((3, 3), np.uint8)
        for number, outline in enumerate(self._outlines, start=1):
            cv2.polylines(pieces, [outline], False, (number,))
        pieces *= self._open
        for cells in range(_BESIDE_CELLS):
            reached = cv2.dilate(pieces, step) * (self._open & (pieces == 0))
            pieces += reached
            if not cells:
                rim = reached > 0
        return pieces, self._grid.points(rim), pieces[rim].astype(int)


def _standing_out(edge: Array) -> Iterator[Array]:
    """The corners (n, 2) of what juts out from an edge of the free floor; or of a whole island."""
    if cv2.contourArea(edge, oriented=True) > 0 and max(_sides(edge)) < _LARGEST_M:
        yield np.vstack([edge[:, 0], edge[0]])
        return
    corners = cv2.approxPolyDP(edge, _STRAIGHT_CELLS, closed=True)[:, 0]
    (x0, y0), (x1, y1) = ((np.roll(corners, -n, 0) - np.roll(corners, 1 - n, 0)).T for n in (0, 1))
    nooks = np.flatnonzero(x0 * y1 - y0 * x1 < 0)
    for first, last in pairwise([*nooks, *nooks[:1] + len(corners)]):
        outline = corners.take(np.arange(first, last + 1), axis=0, mode="wrap")
        short, long = sorted(_sides(outline))
        if len(outline) > 2 and short > -CELL and long < _LARGEST_M:
            yield outline


def _is_a_partition(outline: Array, floors: Array) -> bool:
    """Whether it has a long side with the same floor close behind it, as a wall by a door has.

    `floors` numbers the stretches of floor. The inside of a hollow piece is one of its own.
    """
    sides = np.diff(outline, axis=0)
    longest = int(np.hypot(*sides.T).argmax())
    (x, y), length = sides[longest], math.hypot(*sides[longest])
    if length * CELL < _PARTITION_M:
        return False
    along = outline[longest] + np.outer((0.2, 0.5, 0.8), (x, y))
    behind = np.rint(along + _BEHIND_CELLS * np.array([-y, x]) / length).astype(int)
    columns, rows = np.clip(behind, 0, np.subtract(floors.shape[::-1], 1)).T
    return bool((floors[rows, columns] == floors[outline[0, 1], outline[0, 0]]).any())


def _sides(outline: Array) -> tuple[float, float]:
    """Of what is inside it: an outline runs over the free cells round a thickened obstacle."""
    one, other = cv2.minAreaRect(outline)[1]
    return (one - _OUTSIDE_CELLS) * CELL, (other - _OUTSIDE_CELLS) * CELL
