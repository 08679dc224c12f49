"""Obstacles on floor that was seen to be empty. They have moved once, and may move again."""

import numpy as np

from agent_node.mapping.grid import CELL, Grid, grown
from agent_node.mapping.marks import Marks
from sightline.geometry import Array, Point

# The pose drifts, and a wall seems to move with it: by more, the further off it is.
NEAR_M = 3.0
_WELL_CLEAR_M = 0.2  # floor counts as empty only this far from any obstacle
_BODY_M = 0.4  # a newcomer reaches this far from the part of it that a sweep met
_FADE_S = 15.0  # one that has not been met for this long is taken to have gone


class DynamicObstacles:
    """Cells go in and out as their centres (n, 2), so no work here grows with the map."""

    def __init__(self, grid: Grid, robot_radius_m: float, marks: Marks) -> None:
        self._grid, self._room_m, self._marks = grid, robot_radius_m + CELL, marks
        self._points: Array = np.empty((0, 2))  # those that sweeps have met

    def sweep(
        self, time: float, origin: Point, part: Grid, swept: Array, hit: Array, bodies: Array
    ) -> Array:
        """Note the cells of a part of the grid that a sweep passed through, and where it ended.

        A newcomer is a hit among the `bodies`. Returns the cells that were filled by newcomers
        that have now gone.
        """
        window = part.box(np.array([origin]), NEAR_M)
        met, was_empty = _met(part)[window], _was_empty(part)[window]
        new = np.zeros(part.shape, bool)
        new[window] = hit[window] & bodies[window] & was_empty & ~met
        met |= new[window]
        _met_at(part)[hit & _met(part)] = time
        self._points = np.vstack([self._points, part.points(new)])
        empty = ~grown(~swept[window], _WELL_CLEAR_M)
        _met_at(part)[window][met & empty] = -np.inf
        was_empty |= empty
        was_empty &= met | ~grown(hit[window] & ~met, _WELL_CLEAR_M)
        met_at = _met_at(self._grid)[self._grid.cells(self._points)]
        return self._remove(abs(time - met_at) > _FADE_S)

    def block(self, points: Array) -> Array:
        """Which points (n, 2) have a newcomer too near for the robot to pass."""
        return np.asarray(_within(points, self._points, self._room_m))

    def filled(self) -> Array:
        """The cells that newcomers fill."""
        return self._bodies(self._points)

    def forget(self, points: Array) -> Array:
        """Forget those in the way of the points, and return the cells that they filled."""
        return self._remove(_within(self._points, points, self._room_m + _BODY_M))

    def forget_all(self) -> Array:
        return self._remove(np.ones(len(self._points), bool))

    def settle(self, points: Array) -> None:
        """Take those in the way of the points for furniture, for as long as sweeps meet them."""
        self._marks.add("stayed", self.forget(points))
        part = self._grid.part(points, self._room_m + _BODY_M)
        _was_empty(part)[grown(part.mask(points), self._room_m + _BODY_M)] = False

    def _remove(self, gone: Array) -> Array:
        points, self._points = self._points[gone], self._points[~gone]
        _met(self._grid)[self._grid.cells(points)] = False
        bodies = self._bodies(points)
        return np.asarray(bodies[~_met(self._grid)[self._grid.cells(bodies)]])

    def _bodies(self, points: Array) -> Array:
        if not len(points):
            return points
        part = self._grid.part(points, _BODY_M + CELL)
        return part.points(grown(part.mask(points), _BODY_M) & grown(_was_empty(part), CELL))


def _within(points: Array, others: Array, metres: float) -> Array:
    """Which points have one of the others within that many whole cells, along x and y."""
    apart = abs(np.floor(points / CELL)[:, None] - np.floor(others / CELL)).max(axis=-1)
    return np.asarray((apart <= round(metres / CELL)).any(axis=1))


def _met(grid: Grid) -> Array:
    return grid.layer("newcomer", False)


def _met_at(grid: Grid) -> Array:
    return grid.layer("newcomer_time", 0.0)


def _was_empty(grid: Grid) -> Array:
    return grid.layer("was_empty", False)
