"""Which of a box's depth cells show the object that was boxed.

Two things tell the object from the wall behind it and the chair in front. A box is drawn tight, so
the object stretches to its four sides, however little of it the object fills. And the object ends
there, where other surfaces run on into the surroundings. Each layer of depth is scored on both,
and the best is then followed along its surfaces, for a bed is deeper than any layer.

Blurred depth joins the object to its neighbours and its background in one surface. The object is
then taken to be the near part of that surface.
"""

import cv2
import numpy as np

from grounding_node.lifting.depth_grid import CELLS, RIM, DepthGrid
from grounding_node.lifting.thickness import half_thickness, trim
from sightline.geometry import Array

LAYERS = 12
SIGMAS = 3.5  # two cells this far apart are more than noise
NEAR_QUANTILE = 0.25  # where the object lies among the depths of a blurred surface
_VOID, _FLOOR = 0, 1  # the two layers that are not slabs: no reading, and the floor
_RAMP = np.minimum(1.0, (np.minimum(np.arange(CELLS), np.arange(CELLS)[::-1]) + 0.5) / 2)
_RAMP /= _RAMP.sum()  # a box's edges are the least certain
_CENTRAL = np.outer(_RAMP, _RAMP)
_INNER_COLUMNS = np.pad(np.ones(CELLS - 4, bool), 2)
# A cell's weight, by the number of sides (0 to 4) on which its depth runs on past the box.
_RUN_ON_WEIGHT = np.array([1.0, 0.25, 0.12, 0.12, 0.12])
_FLOOR_WEIGHT = 0.08
# Cells with no reading count in full once they fill this share of the box, and fade fast below it.
_VOID_SHARE_IF_FAR, _VOID_SHARE = 0.35, 0.7


def own_cells(grid: DepthGrid, floor: Array, sliver: bool, near: bool) -> Array | None:
    """A mask over the box's cells, or None when the object is one that gave no reading.

    `floor` marks the box's cells that lie on the floor. A `sliver` of a box may have missed its
    object, or show it through a slit that depth does not resolve, so it must stand out to count.
    `near` says that the object cannot be out of range, so that missing depth is only holes.
    """
    sides = _sides_run_past(grid)
    solid = (grid.inside > 0) & ~floor
    weight = _CENTRAL * np.where(floor, _FLOOR_WEIGHT, _RUN_ON_WEIGHT[sides])
    layers = np.concatenate([[grid.inside == 0, floor], _slabs(grid, solid)])
    scores = layers.reshape(len(layers), -1) @ weight.ravel() * _span(layers) ** 1.5
    scores *= 1 - 0.85 * _occlusion(grid, layers, floor, sides > 0)
    needed = _VOID_SHARE if near or grid.blurred else _VOID_SHARE_IF_FAR
    scores[_VOID] *= min(1.0, _CENTRAL[layers[_VOID]].sum() / needed) ** 4
    best = int(np.argmax(scores))
    if best in (_VOID, _FLOOR):
        return floor if best == _FLOOR and not sliver else None
    seed, ends_here = layers[best], sides == 0
    surfaces = _surfaces(grid, seed | (solid & ends_here))
    votes = np.bincount(surfaces[seed], weight[seed], surfaces.max() + 1)
    own: Array = (votes >= 0.3 * votes.max())[surfaces]
    middle = _depth_of(grid, own & seed)
    if grid.blurred:
        own, middle = _near_part(grid, solid, own, middle, sides)
    own = trim(grid, own, middle)
    # Shed the wall or the table that it touches, unless it is as flat as a picture on that wall.
    apart = own & ends_here
    if _stands_out(grid, apart, own):
        return np.asarray(apart)
    if sliver:
        return None
    # Only the box says where it ends, and a slanting wall magnifies the box's error: err short.
    trimmed = own & _INNER_COLUMNS
    return np.asarray(trimmed if trimmed.any() else own)


def _depth_of(grid: DepthGrid, cells: Array) -> float:
    values = np.sort(grid.inside[cells])
    return 1.0 / float(values[len(values) // 2])


def _near_part(
    grid: DepthGrid, solid: Array, own: Array, middle: float, sides: Array
) -> tuple[Array, float]:
    """The object's cells and depth, moved forward to the near part of the surface they lie on."""
    surfaces = _surfaces(grid, solid)
    whole = np.isin(surfaces, surfaces[own])
    order = np.argsort(-grid.inside[whole])
    # Running on says less here: in a row of chairs, each runs on into the next.
    total = np.cumsum((_CENTRAL * np.sqrt(_RUN_ON_WEIGHT[sides]))[whole][order])
    front = 1.0 / float(grid.inside[whole][order[total.searchsorted(NEAR_QUANTILE * total[-1])]])
    if front >= middle:
        return own, middle
    offset = np.abs(1.0 / np.maximum(grid.inside, 1e-6) - front)
    return own | (whole & (offset < half_thickness(grid, front) / 2)), front


def _stands_out(grid: DepthGrid, part: Array, whole: Array) -> bool:
    """Whether `part` could be the object on its own: large, and not the far side of the whole."""
    if part.sum() <= 0.4 * whole.sum() or _span(part) <= 0.5 * _span(whole):
        return False
    depth = _depth_of(grid, whole)
    slack = 0.1 * half_thickness(grid, depth) + grid.noise * depth**2
    return _depth_of(grid, part) < depth + slack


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
    """The share of the box that a layer's own bounding box covers."""
    reached = np.stack([layers.any(axis=-1), layers.any(axis=-2)])
    after_first = np.maximum.accumulate(reached, axis=-1)
    before_last = np.maximum.accumulate(reached[..., ::-1], axis=-1)[..., ::-1]
    return np.asarray(((after_first & before_last) @ _RAMP).prod(axis=0))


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
