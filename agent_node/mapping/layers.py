"""What each sensor has said of each cell, and what that adds up to."""

import numpy as np

from agent_node.mapping.grid import CELL, Grid, grown
from sightline.geometry import Array


class Layers:
    """The map over a grid. Over a part of one, it costs only what that part does."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid

    def near(self, points: Array, margin: float = 0.0) -> "Layers":
        """The same map, cut to the box round `points` (n, 2)."""
        return Layers(self.grid.part(points, margin))

    def known_at(self, points: Array) -> Array:
        if not len(points):
            return np.zeros(0, bool)
        near = self.near(points)
        return np.asarray(near.known[near.grid.cells(points)])

    @property
    def occupied(self) -> Array:
        sensed = (self._scanned > 0) | (self._raised > 0)
        return np.asarray(sensed | (self._mapped > 0) | self._bumped)

    @property
    def known(self) -> Array:
        return np.asarray(self._floor | (self._scanned != 0) | (self._mapped != 0) | self.occupied)

    @property
    def walls(self) -> Array:
        """Obstacles that the camera has not seen over."""
        return np.asarray(self.occupied & (self._seen_over <= 0) & ~self._bumped)

    @property
    def seen_walls(self) -> Array:
        """Those of them that it has seen to be tall."""
        return np.asarray(self.walls & (self._seen_over < 0))

    @property
    def far_walls(self) -> Array:
        """Tall things that only the camera has seen, such as a wall behind a sofa."""
        return np.asarray((self._seen_over < 0) & ~self.known)

    @property
    def open_air(self) -> Array:
        """Where the camera has seen through at eye level, whatever is on the floor."""
        return np.asarray(self._seen_over > 0)

    @property
    def unscanned(self) -> Array:
        """Obstacles that no scan or map backs. Only a picture or a try shows that one has gone."""
        return np.asarray(self.occupied & ~grown((self._scanned > 0) | (self._mapped > 0), CELL))

    @property
    def scan_surfaces(self) -> Array:
        """Where a scan would end: where one has, and on any obstacle that none has come near."""
        occupied, unswept = self.occupied, ~grown(self._scanned != 0, CELL)
        return np.asarray((self._scanned > 0) | (occupied & grown(~occupied, CELL) & unswept))

    @property
    def given(self) -> Array:
        """The robot's own map alone: 1 if occupied, -1 if free, else 0."""
        return self._mapped

    @property
    def trodden(self) -> Array:
        return self.grid.layer("trodden", False)

    @property
    def _scanned(self) -> Array:
        """Evidence from the planar scan: above 0 is occupied, and below is free."""
        return self.grid.layer("scanned", np.int8(0))

    @property
    def _raised(self) -> Array:
        """The height of a surface that depth found. A scan may pass under, so cannot clear it."""
        return self.grid.layer("raised", np.float32(0))

    @property
    def _mapped(self) -> Array:
        return self.grid.layer("mapped", np.int8(0))

    @property
    def _seen_over(self) -> Array:
        """Votes: above 0, the camera has seen over the cell at eye level; below, it is tall."""
        return self.grid.layer("seen_over", np.int8(0))

    @property
    def _floor(self) -> Array:
        return self.grid.layer("floor", False)

    @property
    def _vouched(self) -> Array:
        """Floor by the base's own terrain map, which one noisy return does not overrule."""
        return self.grid.layer("vouched", False)

    @property
    def _bumped(self) -> Array:
        return self.grid.layer("bumped", False)
