"""Doorways as the map shows them: short chords between two walls, with wider floor on each side.

This needs only the two jambs, so it finds a doorway before the room beyond has been mapped.
"""

import math

import cv2
import numpy as np
from scipy.ndimage import distance_transform_edt

from agent_node.mapping.grid import CELL
from agent_node.planning.costmap import CostMap
from sightline.geometry import Array, Point, Pose, ahead

_WITHIN_M = 12.0  # of the point asked about
_HALF_WIDTHS_M = (0.28, 1.15)
_LEAST_JAMB_M = 0.6  # a smaller obstacle is a lamp or a pillar
_AT_WALL_M = 0.12
_ASIDE_M = 0.55  # before and beyond the chord, where the floor must be wider:
_WIDER_M, _MUCH_WIDER_M = 0.25, 0.9  # on both sides, and on one
_ACROSS = np.arange(0.0, 2.0, CELL / 2)  # metres from the middle, where walls are looked for
_WALL_ON_M, _IN_LINE_M = np.array([0.2, 0.4, 0.6]), 0.21  # past a jamb, where its wall must be
_PLAIN_HALF_WIDTH_M = 0.75
_SEEN_THROUGH_M = 0.9  # any other needs floor this far before it and beyond
_SAME_M = 0.9
_BEYOND_M, _BEYOND_AT_M = (0.6, 1.8), 1.1  # where to stop past one: the range, and the best


def find_openings(costmap: CostMap, near: Point) -> dict[Pose, bool]:
    """The middle of each, facing either way through it, and whether it is plainly a doorway.

    A plain one is a door wide, in a wall that runs on at both sides.
    """
    grid, offsets = costmap.grid, abs(costmap.xy - near).max(axis=1)
    xy = costmap.xy[(offsets < _WITHIN_M) & costmap.at(costmap.known)]
    (top, bottom), (left, right) = grid.cells(np.add(near, [[-_WITHIN_M], [_WITHIN_M]]))
    walls = _jambs(costmap.walls[top : bottom + 1, left : right + 1])
    if not (len(xy) and walls.any()):
        return {}
    cells, nearest = distance_transform_edt(~walls, return_indices=True)

    def index(points: Array) -> tuple[Array, Array]:
        rows, columns = grid.cells(points)
        return np.clip(rows, top, bottom) - top, np.clip(columns, left, right) - left

    def at_wall(points: Array) -> Array:
        return np.asarray(cells[index(points)] * CELL < _AT_WALL_M)

    rows, columns = (axis[index(xy)] for axis in nearest)
    to_jamb = grid.centres(rows + top, columns + left) - xy
    half = np.linalg.norm(to_jamb, axis=1)
    chord = (half > _HALF_WIDTHS_M[0]) & (half < _HALF_WIDTHS_M[1]) & at_wall(xy - to_jamb)
    xy, half, along = xy[chord], half[chord], to_jamb[chord] / half[chord, None]
    normal = along[:, ::-1] * (-1, 1)

    def width(middles: Array) -> Array:
        rays = (middles[:, None] + sign * _ACROSS[:, None] * along[:, None] for sign in (1, -1))
        return np.asarray(
            sum(np.cumprod(~at_wall(ray), axis=1).sum(axis=1) for ray in rays) * _ACROSS[1]
        )

    wider = np.array([width(xy + sign * _ASIDE_M * normal) - width(xy) for sign in (1, -1)])
    is_neck = (wider.min(axis=0) > _WIDER_M) & (wider.max(axis=0) > _MUCH_WIDER_M)
    past = half[:, None, None] + _WALL_ON_M[:, None]
    ends = (xy[:, None] + sign * past * along[:, None] for sign in (1, -1))
    in_line = sum((cells[index(end)] * CELL < _IN_LINE_M).all(axis=1).astype(int) for end in ends)
    plain = (in_line == 2) & (half < _PLAIN_HALF_WIDTH_M)
    sides = (grid.cells(xy + sign * _SEEN_THROUGH_M * normal) for sign in (1, -1))
    seen = np.all([costmap.known[side] & ~costmap.occupied[side] for side in sides], axis=0)
    necks = np.flatnonzero(is_neck & (plain | (seen & (in_line > 0))))
    openings: dict[Pose, bool] = {}
    for one in necks[np.lexsort((half[necks], ~plain[necks]))]:
        if all(math.dist(xy[one], other.xy) > _SAME_M for other in openings):
            x, y = xy[one].tolist()
            openings[Pose(x, y, math.atan2(normal[one, 1], normal[one, 0]))] = bool(plain[one])
    return openings


def vertex_beyond(gate: Pose, costmap: CostMap, stops: Array) -> int | None:
    """Where to stop after an opening, if it can be driven through."""
    offsets = costmap.xy - gate.xy
    apart, onward = np.hypot(*offsets.T), offsets @ (math.cos(gate.yaw), math.sin(gate.yaw))
    vertices = np.flatnonzero(stops & (onward > _BEYOND_M[0]) & (apart < _BEYOND_M[1]))
    vertices = vertices[
        ~costmap.grid.crosses(costmap.occupied, costmap.xy[vertices], np.array(gate.xy))
    ]
    if not len(vertices) or apart.min() > _HALF_WIDTHS_M[0]:
        return None
    off = np.linalg.norm(costmap.xy[vertices] - ahead(gate.xy, gate.yaw, _BEYOND_AT_M), axis=1)
    return int(vertices[off.argmin()])


def _jambs(walls: Array) -> Array:
    joined = cv2.dilate(walls.astype(np.uint8), np.ones((3, 3), np.uint8))
    _, parts, boxes, _ = cv2.connectedComponentsWithStats(joined)
    sizes = boxes[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(axis=1) - 2
    return np.asarray(walls & (sizes * CELL > _LEAST_JAMB_M)[parts.astype(int)])
