"""Keep-outs as a mask for Nav2's keepout filter."""

from collections.abc import Sequence

import cv2
import numpy as np
import shapely

from sightline.events import Map
from sightline.geometry import Array, Point
from sightline.records import Zone

LETHAL = 100
UNTOUCHED = -1  # a zero would turn the costmap's unknown space into free space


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
        for part in shapely.get_parts(outline if core.is_empty else core):
            corners = (shapely.get_coordinates(part.exterior) - grid.origin.xy) / grid.resolution
            cv2.fillPoly(cells, [np.floor(corners).astype(np.int32)], (LETHAL,))
    return cells
