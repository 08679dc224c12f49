"""Keep-outs as a mask for Nav2's keepout filter."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sightline.events import Map
from sightline.geometry import Array, Point, Pose
from sightline.records import Zone

LETHAL = 100
UNTOUCHED = -1  # a zero would turn the costmap's unknown space into free space

_USUAL_RESOLUTION_M = 0.05
_PAST_THE_MAP_M = 20.0
_MARGIN_M, _MARGIN_COSTS = 0.45, (20, 45, 70)  # from the outside in


def is_inside(zone: Zone, robot: Point) -> bool:
    return bool(shapely.Polygon(zone.polygon).intersects(shapely.Point(robot)))


def draw_mask(zones: Sequence[Zone], grid: Map, robot_radius_m: float) -> Array:
    """Cells on the map's own grid: Nav2 does not apply a smaller or coarser mask.

    A zone bounds the robot's centre. The inflation layer that has to follow the filter adds the
    robot's radius, so that much is taken off here, or Nav2 would refuse way points beside a zone.
    """
    cells = np.full(grid.cells.shape, UNTOUCHED, np.int8)
    for zone in zones:
        outline = shapely.Polygon(zone.polygon)
        core = outline.buffer(-robot_radius_m)
        _fill(cells, grid, outline if core.is_empty else core, LETHAL)
    return cells


def merge_mask(zones: Sequence[Zone], site: Map | None, grid: Map | None) -> Map:
    """For a filter that no inflation follows: whole zones with a graded margin, on a site's mask.

    The site's cells keep their places, and no cost is lowered. Nav2 redraws as many cells of its
    costmap as the mask has, so this is at least as large and as fine as the map's `grid`.
    """
    outlines: list[BaseGeometry] = [shapely.Polygon(zone.polygon) for zone in zones]
    if grid:  # a no-go zone may lie anywhere, and the mask must not grow without end
        reach = _extent(grid).buffer(_PAST_THE_MAP_M, join_style="mitre")
        outlines = [outline & reach for outline in outlines if outline.intersects(reach)]
    if site is None:
        origin, resolution = (
            (grid.origin, grid.resolution) if grid else (Pose(0, 0, 0), _USUAL_RESOLUTION_M)
        )
        site = Map(0.0, origin, resolution, np.full((1, 1), UNTOUCHED, np.int8))
    mask = _grown(site, grid, [outline.buffer(_MARGIN_M) for outline in outlines])
    cells = np.full(mask.cells.shape, UNTOUCHED, np.int8)
    for ring, cost in enumerate((*_MARGIN_COSTS, LETHAL)):
        for outline in outlines:
            _fill(cells, mask, outline.buffer(_MARGIN_M * (1 - ring / len(_MARGIN_COSTS))), cost)
    return replace(mask, cells=np.maximum(mask.cells, cells))


def _grown(mask: Map, grid: Map | None, shapes: Sequence[BaseGeometry]) -> Map:
    """The same mask, as fine as the grid, and wide enough to hold that and the shapes."""
    finer = math.ceil(round(mask.resolution / grid.resolution, 3)) if grid else 1
    cells, resolution = mask.cells.repeat(finer, 0).repeat(finer, 1), mask.resolution / finer
    bounds = shapely.total_bounds([*shapes, *map(_extent, filter(None, (mask, grid)))])
    low, high = ((bounds.reshape(2, 2) - mask.origin.xy) / resolution).round(3)
    before, after = -np.floor(low).astype(int), np.ceil(high).astype(int) - cells.shape[::-1]
    cells = np.pad(cells, np.transpose([before, after])[::-1], constant_values=UNTOUCHED)
    x, y = (mask.origin.xy - before * resolution).tolist()
    return Map(0.0, Pose(x, y, 0.0), resolution, cells)


def _extent(grid: Map) -> BaseGeometry:
    (x, y), (rows, columns) = grid.origin.xy, grid.cells.shape
    return shapely.box(x, y, x + columns * grid.resolution, y + rows * grid.resolution)


def _fill(cells: Array, grid: Map, shape: BaseGeometry, cost: int) -> None:
    for part in shapely.get_parts(shape):
        corners = (shapely.get_coordinates(part.exterior) - grid.origin.xy) / grid.resolution
        cv2.fillPoly(cells, [np.floor(corners).astype(np.int32)], (cost,))
