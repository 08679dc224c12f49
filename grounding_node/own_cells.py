"""Which of a box's depth cells show the object that was boxed.

Two things tell the object from the wall behind it and the chair in front. A box is drawn tight, so
the object reaches all four of its sides. And the object ends there, where other surfaces run on
into the surroundings. Each layer of depth is scored on both.
"""

import numpy as np

from grounding_node.depth_grid import CELLS, RIM, DepthGrid
from sightline.geometry import Array

INSIDE = (slice(RIM, -RIM), slice(RIM, -RIM))
LAYERS = 16
_RAMP = np.minimum(1.0, (np.minimum(np.arange(CELLS), np.arange(CELLS)[::-1]) + 0.5) / 5)
_CENTRAL = np.outer(_RAMP, _RAMP) / _RAMP.sum() ** 2  # a box's edges are the least certain
_RUNS_ON = np.array([1.0, 0.4, 0.25, 0.2, 0.2])  # a cell's say, by the sides that it runs past


def own_cells(grid: DepthGrid, floor: Array, size_rad: float) -> Array | None:
    """A mask over the box's cells, or None when the object is one that gave no reading.

    `floor` marks the box's cells that lie on the floor; `size_rad` is the box's apparent size.
    """
    inverse = grid.inverse[INSIDE]
    sides = _sides_run_past(grid)
    solid, void = (inverse > 0) & ~floor, inverse == 0
    say = _CENTRAL * np.where(floor, 0.1, _RUNS_ON[sides])
    layers = np.concatenate([[void, floor], _layers(inverse, solid, grid.noise, size_rad)])
    best = int(np.argmax(_scores(layers, say)))
    if best == 0:
        return None
    own: Array = layers[best]
    distinct = own & (sides == 0)
    if best > 1 and _span(distinct[None])[0] > 0.5 * _span(own[None])[0]:
        return np.asarray(distinct)
    return own


def _sides_run_past(grid: DepthGrid) -> Array:
    """For each cell, on how many sides its surface is found again outside the box."""
    inverse, inner = grid.inverse, slice(RIM, -RIM)
    cells = inverse[INSIDE]
    tolerance = 3.5 * grid.noise + 0.02 * cells
    above, below = inverse[1, inner][None, :], inverse[-2, inner][None, :]
    left, right = inverse[inner, 1][:, None], inverse[inner, -2][:, None]
    sides = sum(np.abs(cells - rim) < tolerance for rim in (above, below, left, right))
    return np.asarray(sides)


def _layers(inverse: Array, solid: Array, noise: float, size_rad: float) -> Array:
    """Slabs about as deep as the box is large, set where the readings are."""
    values = np.sort(inverse[solid])
    if not len(values):
        return np.zeros((0, CELLS, CELLS), bool)
    middles = values[((np.arange(LAYERS) + 0.5) / LAYERS * len(values)).astype(int), None, None]
    half = 2.5 * noise + middles * min(0.25, 0.02 + 0.4 * size_rad)
    return np.asarray(solid & (np.abs(inverse - middles) < half))


def _span(layers: Array) -> Array:
    return np.asarray((layers.any(axis=1) @ _RAMP) * (layers.any(axis=2) @ _RAMP))


def _scores(layers: Array, say: Array) -> Array:
    return np.asarray((layers.reshape(len(layers), -1) @ say.ravel()) * _span(layers) ** 2)
