"""Which room each cell of the known floor belongs to."""

from functools import cached_property

import cv2
import numpy as np
import shapely
from scipy.ndimage import find_objects
from shapely.geometry.base import BaseGeometry

from agent_node.mapping import grid
from agent_node.mapping.occupancy import Occupancy
from agent_node.rooms.watershed import CELL, MOST_CLEARANCE_M, split
from sightline.geometry import Array, Point

# What can part two rooms: a long obstacle, or a shorter one that has been seen to be tall.
_WALL_M, _TALL_WALL_M = 2.5, 1.2
_DOTTED_CELLS = 3  # a far wall is scanned as dots, which are joined across this many
_STREAK_CELLS = 3  # and unknown floor between a scan's rays is filled across this many

_WHOLE_CELLS = 40_000  # of a larger map, only the rooms that have changed are split again
_CHANGE_CELLS = 9  # the width of floor round a change that it may affect
_LOOKUP_CELLS = 3  # a point on a wall or under furniture is in the nearest room this near
_NEAR = sorted(
    np.ndindex(*[2 * _LOOKUP_CELLS + 1] * 2),
    key=lambda at: np.hypot(*np.subtract(at, _LOOKUP_CELLS)),
)
_STEP_INSIDE_M = 1.0
_OPEN_EDGE_CELLS = 4  # beside unknown floor, for a room to be open-ended


class FloorPlan:
    """Rooms are numbered from 1, and 0 is no room. An array by room has a row for 0."""

    def __init__(self, floor: Occupancy, earlier: "FloorPlan | None") -> None:
        self._origin = floor.grid.centres(np.array(0), np.array(0)) - grid.CELL / 2
        heights = floor.walls.view(np.uint8) + floor.seen_walls
        walls = floor.derived.of(
            "partitions", heights, _partitions, _WALL_M + _DOTTED_CELLS * grid.CELL
        )
        self._known = _coarse(floor.known.view(np.uint8))
        self._occupied = _coarse(floor.occupied.view(np.uint8))
        self._walls = _coarse(walls.view(np.uint8)) > 0
        self._known = cv2.morphologyEx(self._known, cv2.MORPH_CLOSE, _square(_STREAK_CELLS)) > 0
        self.clearance = _coarse(floor.derived.distance("to partitions", walls, MOST_CLEARANCE_M))
        self.rooms = self._unchanged(earlier)
        left = self._known & ~self._walls & (self.rooms == 0)
        x, y, width, height = cv2.boundingRect(left.view(np.uint8))
        if width:
            part = np.s_[y : y + height, x : x + width]
            new = split(left[part], self.clearance[part])
            self.rooms[part] += np.where(new > 0, new + self.rooms.max(), 0)
        used = np.bincount(self.rooms.ravel()) > 0
        used[0] = False
        self.rooms = (np.cumsum(used, dtype=np.int32) * used)[self.rooms]
        self.areas = np.bincount(self.rooms.ravel()) * CELL**2

    @cached_property
    def mean_clearances(self) -> Array:
        totals = np.bincount(self.rooms.ravel(), self.clearance.ravel())
        return np.asarray(totals * CELL**2 / np.maximum(self.areas, CELL**2))

    @cached_property
    def open_ended(self) -> Array:
        """By room, whether it runs on into unknown floor, and so may be larger than it seems."""
        parts = cv2.connectedComponents(
            np.pad(~self._known, 1, constant_values=True).view(np.uint8), connectivity=4
        )[1]
        outside = (parts == parts[0, 0])[1:-1, 1:-1]  # and not the inside of a bed
        beside = cv2.dilate(outside.view(np.uint8), _square(3)) > 0
        edge = self.rooms[beside & (cv2.dilate(self._occupied, _square(5)) == 0)]
        return np.bincount(edge, minlength=len(self.areas)) >= _OPEN_EDGE_CELLS

    def under(self, points: Array | Point) -> Array:
        """The room whose floor each point is on, or 0."""
        return self._read(*self._cells(points))

    def at(self, points: Array | Point) -> Array:
        """The same, but a point that is a little off the floor is in the nearest room."""
        rows, columns = (cells.ravel() for cells in self._cells(points))
        rooms = self._read(rows, columns)
        off = np.flatnonzero(rooms == 0)
        down, across = (np.array(_NEAR) - _LOOKUP_CELLS).T
        near = self._read(rows[off, None] + down, columns[off, None] + across)
        rooms[off] = near[np.arange(len(off)), (near > 0).argmax(axis=1)]
        return rooms.reshape(np.shape(points)[:-1])

    def distances(self, xy: Point) -> Array:
        """By room, how far its nearest floor is from a point, in a straight line."""
        distances = np.full(len(self.areas), np.inf)
        rooms, rims = self._rims
        np.minimum.at(distances, rooms, np.hypot(*(rims - xy).T))
        distances[self.at(xy)] = 0.0
        return distances

    def neighbours(self, room: int) -> list[int]:
        """The rooms that it opens into."""
        inside, outside, _ = self.entrances
        return list(outside[inside == room].tolist())

    def outline(self, room: int) -> BaseGeometry:
        """Its floor as a polygon, furniture included."""
        rows, columns = box = self._boxes[room - 1]
        mask = (self.rooms[box] == room).view(np.uint8)
        rim = max(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=len)
        corners = cv2.approxPolyDP(rim, 1.0, closed=True)[:, 0] + (columns.start, rows.start)
        ring = np.resize(self._origin + (corners + 0.5) * CELL, (len(corners) + 3, 2))
        ring[len(corners) :] = ring[0]  # enough points for a polygon, however thin it is
        whole = shapely.make_valid(shapely.Polygon(ring)).buffer(CELL / 2, join_style="bevel")
        return largest_part(whole)

    @cached_property
    def entrances(self) -> tuple[Array, Array, Array]:
        """For each side of each doorway: its room, the other, and a point a step inside."""
        rooms, rims, crossings = *self._rims, []
        for step in np.array([(0, 1), (0, -1), (1, 0), (-1, 0)]):
            others = self.under(rims - CELL * step)
            meet = (others != rooms) & (others > 0)
            pairs = rooms[meet] * len(self.areas) + others[meet]
            crossings.append(np.column_stack([pairs, rims[meet] + _STEP_INSIDE_M * step]))
        rows = np.vstack(crossings)
        pairs, which, counts = np.unique(rows[:, 0], return_inverse=True, return_counts=True)
        points = np.column_stack([np.bincount(which, along) / counts for along in rows[:, 1:].T])
        ones, others = np.divmod(pairs.astype(int), len(self.areas))
        return ones, others, points

    @cached_property
    def _boxes(self) -> list[grid.Window]:
        return list(find_objects(self.rooms))

    @cached_property
    def _rims(self) -> tuple[Array, Array]:
        """The room and the centre of each cell at a room's edge."""
        steps = cv2.morphologyEx(self.rooms.astype(np.uint16), cv2.MORPH_GRADIENT, _square(3))
        cells = np.flatnonzero((steps > 0) & (self.rooms > 0))
        rows, columns = np.divmod(cells, self.rooms.shape[1])
        return self.rooms.take(cells), self._origin + (
            np.column_stack([columns, rows]) + 0.5
        ) * CELL

    def _cells(self, points: Array | Point) -> tuple[Array, Array]:
        cells = np.floor((np.asarray(points) - self._origin) / CELL).astype(np.int32)
        return cells[..., 1], cells[..., 0]

    def _read(self, rows: Array, columns: Array) -> Array:
        """The grid reaches well past the known floor, so its rim stands for all beyond it."""
        return np.asarray(
            self.rooms.take(np.ravel_multi_index((rows, columns), self.rooms.shape, mode="clip"))
        )

    def _unchanged(self, earlier: "FloorPlan | None") -> Array:
        """The rooms of an earlier plan that can be kept."""
        shape = self._known.shape
        same_cells = (
            earlier and earlier.rooms.shape == shape and np.allclose(earlier._origin, self._origin)
        )
        if not (earlier and same_cells) or self._known.sum() < _WHOLE_CELLS:
            return np.zeros(shape, np.int32)
        changed = (self._known != earlier._known) | (self._walls != earlier._walls)
        stale = np.zeros(len(earlier.areas), bool)
        stale[earlier.rooms[cv2.dilate(changed.view(np.uint8), _square(_CHANGE_CELLS)) > 0]] = True
        return np.asarray(earlier.rooms * ~stale[earlier.rooms])


def largest_part(shape: BaseGeometry) -> BaseGeometry:
    parts: list[BaseGeometry] = list(shapely.get_parts(shape))
    return max(parts, key=lambda part: part.area)


def _partitions(heights: Array) -> Array:
    """The walls, less islands such as a pillar, or a table that has not been seen over.

    `heights` is 1 for a wall, and 2 for one that has been seen to be tall.
    """
    walls = heights > 0
    joined = cv2.dilate(walls.view(np.uint8), _square(_DOTTED_CELLS))
    count, parts, boxes, _ = cv2.connectedComponentsWithStats(joined)
    sizes = boxes[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]] - (_DOTTED_CELLS - 1)
    tall = np.bincount(parts[heights > 1], minlength=count) > 0
    long = np.hypot(*sizes.T) * grid.CELL > np.where(tall, _TALL_WALL_M, _WALL_M)
    kept = np.zeros_like(walls)
    kept[walls] = long[parts[walls]]
    return kept


def _coarse(fine: Array) -> Array:
    """The most of each two by two cells, which keeps both a thin wall and a ridge's height."""
    return np.asarray(cv2.dilate(fine, _square(2), anchor=(0, 0))[::2, ::2].copy())


def _square(cells: int) -> Array:
    return np.ones((cells, cells), np.uint8)
