"""From which sides each cell has been searched.

A detector that misses a thing from one side goes on missing it from there, however near it comes.
So looks from one side leave at least `blind_share` of the doubt, and only a new side takes more:

    least P(undetected) = blind_share ^ (1 + the angle that the looks span / side_rad)
"""

import math

import numpy as np

from agent_node.mapping.grid import Cells, Grid
from sightline.geometry import Array
from sightline.settings.sensor import SensorModel


class Sides:
    def __init__(self, grid: Grid, name: str, sensor: SensorModel) -> None:
        self._grid, self._name, self._sensor = grid, name, sensor

    def add(self, cells: Cells, bearings: Array) -> None:
        """Note looks at these cells, along these bearings."""
        middle, span = self._widened(cells, bearings)
        self._middle[cells], self._span[cells] = middle, span

    def least_unseen(self, cells: Cells) -> Array:
        return self._least(self._span[cells])

    def least_unseen_after(self, cells: Cells, bearings: Array) -> Array:
        """The same after one more look along each of `bearings` (..., cells)."""
        return self._least(self._widened(cells, bearings)[1])

    def _least(self, span: Array) -> Array:
        sides = 1 + np.maximum(span, 0) / self._sensor.side_rad
        return np.asarray(self._sensor.blind_share**sides)

    def _widened(self, cells: Cells, bearings: Array) -> tuple[Array, Array]:
        span = self._span[cells]
        middle = np.where(span < 0, bearings, self._middle[cells])
        off = (bearings - middle + math.pi) % math.tau - math.pi
        beyond = np.maximum(abs(off) - np.maximum(span, 0) / 2, 0)
        return middle + np.sign(off) * beyond / 2, np.maximum(span, 0) + beyond

    @property
    def _middle(self) -> Array:
        return self._grid.layer(f"side {self._name}", np.float32(0))

    @property
    def _span(self) -> Array:
        """Negative until the first look."""
        return self._grid.layer(f"span {self._name}", np.float32(-1))
