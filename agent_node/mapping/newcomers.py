"""Obstacles on floor that was seen to be empty. They have moved once, and may move again."""

import cv2
import numpy as np

from agent_node.mapping.grid import CELL, Grid
from sightline.geometry import Array, Point

# The pose drifts, and a wall seems to move with it: by more, the further off it is.
_NEAR_M = 3.0
_WELL_CLEAR_M = 0.2  # floor counts as empty only this far from any obstacle
_BODY_M = 0.4  # a newcomer reaches this far from the part of it that a sweep met
_FADE_S = 15.0  # one that has not been met for this long is taken to have gone


class Newcomers:
    def __init__(self, grid: Grid, robot_radius_m: float) -> None:
        self._grid, self._room_m = grid, robot_radius_m + CELL

    def sweep(self, time: float, origin: Point, swept: Array, struck: tuple[Array, Array]) -> Array:
        """Note the cells that a sweep passed through, and those where it ended.

        Returns the cells that were filled by newcomers that have now gone.
        """
        window = self._grid.window(origin, _NEAR_M)
        hit = np.zeros(swept.shape, bool)
        hit[struck] = True
        met, was_empty = self._met[window], self._was_empty[window]
        met |= hit[window] & was_empty
        self._met_at[hit & self._met] = time
        empty = ~_grown(~swept[window], _WELL_CLEAR_M)
        gone = self._met & (abs(time - self._met_at) > _FADE_S)
        gone[window] |= met & empty
        was_empty |= empty
        was_empty &= met | ~_grown(hit[window] & ~met, _WELL_CLEAR_M)
        return self._remove(gone) if gone.any() else gone

    def block(self, points: Array) -> Array:
        """Which points (n, 2) have a newcomer too near for the robot to pass."""
        return np.asarray(_grown(self._met, self._room_m)[self._grid.cells(points)])

    def forget(self, points: Array) -> Array:
        """Forget those in the way of the points, and return the cells that they filled."""
        return self._remove(self._met & self._around(points))

    def settle(self, points: Array) -> None:
        """Take those in the way of the points for furniture from now on."""
        cells = self._around(points)
        self._met[cells] = self._was_empty[cells] = False

    def _remove(self, gone: Array) -> Array:
        self._met[gone] = False
        return np.asarray(_grown(gone, _BODY_M) & _grown(self._was_empty, CELL) & ~self._met)

    def _around(self, points: Array) -> Array:
        cells = np.zeros(self._grid.shape, bool)
        cells[self._grid.cells(points)] = True
        return _grown(cells, self._room_m + _BODY_M)

    @property
    def _met(self) -> Array:
        return self._grid.layer("newcomer", False)

    @property
    def _met_at(self) -> Array:
        return self._grid.layer("newcomer_time", 0.0)

    @property
    def _was_empty(self) -> Array:
        return self._grid.layer("was_empty", False)


def _grown(mask: Array, metres: float) -> Array:
    side = 2 * round(metres / CELL) + 1
    return cv2.dilate(mask.view(np.uint8), np.ones((side, side), np.uint8)).view(bool)
