"""Which of a box's depth cells show the object that was boxed.

Two things tell the object from the wall behind it and the chair in front. A box is drawn tight, so
the object reaches all four of its sides. And the object ends there, where other surfaces run on
into the surroundings. Each layer of depth is scored on both, and the best is then followed along
its surfaces, for a bed is deeper than any layer.
"""

import cv2
import numpy as np

from grounding_node.lifting.depth_grid import CELLS, RIM, DepthGrid
from sightline.geometry import Array

LAYERS = 12
SIGMAS = 3.5  # two cells this far apart are more than noise
_VOID, _FLOOR = 0, 1  # the two layers that are not slabs
_RAMP = np.minimum(1.0, (np.minimum(np.arange(CELLS), np.arange(CELLS)[::-1]) + 0.5) / 2)
_RAMP /= _RAMP.sum()  # a box's edges are the least certain
_CENTRAL = np.outer(_RAMP, _RAMP)
_INNER_COLUMNS = np.pad(np.ones(CELLS - 4, bool), 2)
_SAY_BY_SIDES = np.array([1.0, 0.25, 0.12, 0.12, 0.12])
_FLOOR_SAY = 0.08


def own_cells(grid: DepthGrid, floor: Array, sliver: bool) -> Array | None:
    """A mask over the box's cells, or None when the object is one that gave no reading.

    `floor` marks the box's cells that lie on the floor. A `sliver` of a box may have missed its
    object, or show it through a slit that depth does not resolve, so it must stand out to count.
    """
    sides = _sides_run_past(grid)
    solid = (grid.inside > 0) & ~floor
    say = _CENTRAL * np.where(floor, _FLOOR_SAY, _SAY_BY_SIDES[sides])
    layers = np.concatenate([[grid.inside == 0, floor], _slabs(grid, solid)])
    scores = layers.reshape(len(layers), -1) @ say.ravel() * _span(layers) ** 1.5
    scores *= 1 - 0.85 * _occlusion(grid, layers, floor, sides > 0)
    best = int(np.argmax(scores))
    if best in (_VOID, _FLOOR):
        return floor if best == _FLOOR and not sliver else None
    seed, ends_here = layers[best], sides == 0
    surfaces = _surfaces(grid, seed | (solid & ends_here))
    votes = np.bincount(surfaces[seed], say[seed], surfaces.max() + 1)
    own: Array = (votes >= 0.3 * votes.max())[surfaces]
    # Shed the wall or the table that it touches, unless it is as flat as a picture on that wall.
    apart = own & ends_here
    stands_out = apart.sum() > 0.4 * own.sum() and _span(apart) > 0.5 * _span(own)
    if stands_out:
        return np.asarray(apart)
    if sliver:
        return None
    # Only the box says where it ends, and a slanting wall magnifies the box's error: err short.
    trimmed = own & _INNER_COLUMNS
    return np.asarray(trimmed if trimmed.any() else own)


def _sides_run_past(grid: DepthGrid) -> Array:
    """For each cell, on how many sides its depth is found again outside the box."""
    inverse, cells, inner = grid.inverse, grid.inside, slice(RIM, -RIM)
    tolerance = SIGMAS * grid.noise + 0.02 * cells
    above, below = inverse[None, 1, inner], inverse[None, -2, inner]
    left, right = inverse[inner, 1, None], inverse[inner, -2, None]
    sides = sum(np.abs(cells - rim) < tolerance for rim in (above, below, left, right))
    # A slanting wall has another depth on each side, and lies on the line between them.
    along = (grid.u[inner] - grid.u[1]) / (grid.u[-2] - grid.u[1])
    between = np.abs(cells - left - along * (right - left)) < tolerance
    return np.asarray(np.maximum(sides, between & (left > 0) & (right > 0)))


def _slabs(grid: DepthGrid, solid: Array) -> Array:
    """Layers whose thickness goes with the box's size, set where the readings are."""
    values = np.sort(grid.inside[solid])
    if not len(values):
        return np.zeros((0, CELLS, CELLS), bool)
    middles = values[((np.arange(LAYERS) + 0.5) / LAYERS * len(values)).astype(int), None, None]
    half = 2.5 * grid.noise + middles * min(0.2, 0.02 + 0.2 * max(grid.wide, grid.tall))
    return np.asarray(solid & (np.abs(grid.inside - middles) < half))


def _span(layers: Array) -> Array:
    """The share of the box's columns that a layer reaches, times the share of its rows."""
    return np.asarray((layers.any(axis=-1) @ _RAMP) * (layers.any(axis=-2) @ _RAMP))


def _occlusion(grid: DepthGrid, layers: Array, floor: Array, runs_on: Array) -> Array:
    """From 0 to 1: a layer runs on past the box, and what lies behind it would fill the box."""
    furthest = np.where(layers, grid.inside, np.inf).min(axis=(1, 2), keepdims=True)
    behind = (grid.inside < 0.85 * furthest) & ~floor
    share = (layers & runs_on).sum(axis=(1, 2)) / np.maximum(layers.sum(axis=(1, 2)), 1)
    return np.asarray(share * _span(behind))


def _surfaces(grid: DepthGrid, usable: Array) -> Array:
    """A number for each unbroken surface among the usable cells, and 0 for the other cells."""
    # Cells sit at the even places, and the joins between them at the odd ones.
    joined = np.zeros((2 * CELLS - 1, 2 * CELLS - 1), np.uint8)
    joined[::2, ::2] = usable
    joined[1::2, ::2] = _joins(grid.inside, usable, grid.tall, grid.noise)
    joined[::2, 1::2] = _joins(grid.inside.T, usable.T, grid.wide, grid.noise).T
    return cv2.connectedComponents(joined, connectivity=4)[1][::2, ::2]


def _joins(inverse: Array, usable: Array, size_rad: float, noise: float) -> Array:
    """Whether each cell meets the one below: closely, or on a slope that holds for three cells."""
    change = np.diff(inverse, axis=0)
    close = np.abs(change) < SIGMAS * noise + inverse[1:] * (0.005 + 1.5 * size_rad / CELLS)
    steady = np.abs(np.diff(change, axis=0)) < 0.3 * np.abs(change[1:])
    close[1:] |= steady
    close[:-1] |= steady
    return np.asarray(close & usable[1:] & usable[:-1])
