"""The robot's own map or costmap, read at any point of the map frame."""

import math

import cv2
import numpy as np

from agent_node.mapping.grid import CELL
from sightline.events import Map
from sightline.geometry import Array, Point
from sightline.settings.graph import COSTMAP_LETHAL

_UNKNOWN, _FREE, _OCCUPIED = 0, 1, 2  # where cells merge, the highest wins
_MAP_FREE_UP_TO = 25  # per cent, as in map_server


class GivenMap:
    def __init__(self, given: Map, occupied_from: int) -> None:
        self._origin, self._resolution = np.array(given.origin.xy), given.resolution
        cos, sin = math.cos(given.origin.yaw), math.sin(given.origin.yaw)
        self._axes = np.array([[cos, -sin], [sin, cos]])
        # A map's values are probabilities. A costmap's are inflation, up to the lethal one.
        free_up_to = COSTMAP_LETHAL if occupied_from == COSTMAP_LETHAL else _MAP_FREE_UP_TO
        free = (given.cells >= 0) & (given.cells <= free_up_to)
        states = np.select([given.cells >= occupied_from, free], [_OCCUPIED, _FREE], _UNKNOWN)
        span = math.ceil(round(CELL / given.resolution, 3))  # keeps a wall thinner than a cell
        self._states = cv2.dilate(states.astype(np.uint8), np.ones((span, span), np.uint8))

    def furthest_from(self, xy: Point) -> float:
        """How far the map reaches from a point, along x or y."""
        rows, columns = self._states.shape
        corners = np.array([(0, 0), (columns, 0), (0, rows), (columns, rows)]) * self._resolution
        return float(abs(corners @ self._axes.T + self._origin - xy).max())

    def read(self, points: Array) -> tuple[Array, Array]:
        """Which points lie on the map, and for those: 1 if occupied, -1 if free, else 0."""
        rows, columns = self._states.shape
        local = (points - self._origin) @ self._axes / self._resolution
        column, row = np.moveaxis(np.floor(local).astype(int), -1, 0)
        inside = (row >= 0) & (row < rows) & (column >= 0) & (column < columns)
        return inside, np.array([0, -1, 1])[self._states[row[inside], column[inside]]]
