"""Keeps an object from leaking into its background, along a ramp of depth or a thing it touches.

Few things are much deeper than they are wide. Those that are, such as a long table or a window
seen along its wall, are flat, so a cell far from the rest is kept only if it shares their plane.
"""

import numpy as np

from grounding_node.lifting.depth_grid import CELLS, DepthGrid
from sightline.geometry import Array

MIN_HALF_THICKNESS_M = 0.1
CRISP_FACTOR = 2.2  # crisp depth parts surfaces by itself, and needs this limit much less
_PLANES_TRIED = 24


def half_thickness(grid: DepthGrid, depth: float) -> float:
    """How far an object at `depth` may reach before or behind that, in metres, by its width."""
    width = grid.wide * depth
    half = max(min(0.8 * width, 0.4 + 0.3 * width), MIN_HALF_THICKNESS_M)
    return half * (1.0 if grid.blurred else CRISP_FACTOR) + 2 * grid.noise * depth**2


def trim(grid: DepthGrid, own: Array, depth: float) -> Array:
    """The cells of `own` that lie near `depth`, or on one plane with those that do."""
    inverse, rays = grid.inside[own], grid.rays[own]
    near = np.abs(1.0 / inverse - depth) < half_thickness(grid, depth)
    if near.all():
        return own
    tolerance = 2.5 * grid.noise + 0.015 * inverse
    tried = np.linspace(0, len(inverse) - 1, _PLANES_TRIED).astype(int)
    level = np.abs(_level_planes(inverse, rays, tried) - inverse) < tolerance
    level = level[((level & near).sum(axis=1) >= 4) & (level.sum(axis=1) >= CELLS)]
    upright = np.abs(_upright_planes(grid, inverse, rays, tried) - inverse) < tolerance
    # A row of chairs is roughly a plane too, so an upright one must hold most of the object.
    upright = upright[upright.mean(axis=1) >= (0.75 if grid.blurred else 0.4)]
    kept = near.copy()
    for planes in (level, upright):
        if len(planes):
            kept |= planes[(planes & ~near).sum(axis=1).argmax()]
    trimmed = np.zeros_like(own)
    trimmed[own] = kept
    return trimmed


def _level_planes(inverse: Array, rays: Array, tried: Array) -> Array:
    """For each tried cell, the inverse depth of all cells if they were at its height."""
    rise = rays[tried, 2] / inverse[tried]
    seen = np.abs(rise) > 0.05  # at the camera's own height, a level plane is edge on
    return np.asarray(rays[:, 2] / rise[seen, None])


def _upright_planes(grid: DepthGrid, inverse: Array, rays: Array, tried: Array) -> Array:
    """Likewise for upright planes, each through two cells. Inverse depth is linear across one."""
    across = rays[:, :2] @ (grid.rays[0, -1, :2] - grid.rays[0, 0, :2]) / grid.wide
    cells = np.argsort(across)[tried]
    half = len(cells) // 2
    left, right = np.r_[cells[:half], cells[:-4]], np.r_[cells[half:], cells[4:]]
    slope = (inverse[right] - inverse[left]) / np.maximum(across[right] - across[left], 1e-6)
    return np.asarray(inverse[left, None] + slope[:, None] * (across - across[left, None]))
