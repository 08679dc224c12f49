"""Where the robot can go from where it stands, and by which route."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import cv2
import numpy as np
import shapely
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import cdist

from agent_node.mapping.grid import CELL
from agent_node.mapping.occupancy import Occupancy, distance_to
from agent_node.routing.challenge_base import standoff_for
from agent_node.routing.keep_outs import KeepOut
from sightline.geometry import Array, Point
from sightline.settings.mission import RobotSettings

_UNKNOWN_REACH = 3.5  # how far past known floor a route may be guessed
UNKNOWN_COST = 2.0
_BERTH_COST = 5.0
_POSSIBLE_ZONE_COST = 400.0
_ISLAND_M = 4.0
_STEPS = [(row, column) for row in (-1, 0, 1) for column in (-1, 0, 1) if row or column]


def least_clearance(robot: RobotSettings) -> float:
    """From the robot's centre to an obstacle cell's centre, which may lie inside the obstacle."""
    return robot.radius_m + 0.4 * CELL


class Terrain:
    """A snapshot, for one decision. Its places are the cells that can be reached."""

    def __init__(
        self,
        floor: Occupancy,
        robot: RobotSettings,
        start: Point,
        zones: Sequence[KeepOut],
        crossed: Sequence[tuple[Point, Point]] = (),
    ) -> None:
        self.grid, self.start = floor.grid, start
        self.occupied, self.known, self.walls = floor.occupied, floor.known, floor.walls
        self.seen_walls, self.trodden = floor.seen_walls, floor.trodden
        self.clearance = distance_to(self.occupied)
        passable = self.clearance >= least_clearance(robot)
        passable &= distance_to(self.known & ~self.occupied) < _UNKNOWN_REACH
        passable |= self.trodden & ~self.occupied
        here = self.grid.cells(start)
        beside = tuple(slice(max(int(index) - 2, 0), int(index) + 3) for index in here)
        passable[beside] |= self.clearance[beside] > self.clearance[here]  # a way off an obstacle
        toll = np.where(self.known, 1.0, UNKNOWN_COST)
        toll += 6.0 * np.maximum(robot.radius_m + 0.3 - self.clearance, 0.0)
        toll += 1.0 * (self.clearance < standoff_for(robot))  # it cannot be steered from there
        for gate in crossed:  # a path that was taken is not taken back, if another is as short
            toll[self.grid.cells_in(shapely.LineString(gate).buffer(0.15))] += 5.0
        inside = np.zeros(self.grid.shape, bool)
        for zone in zones:
            barred = self.grid.cells_in(zone.barred(start))
            passable[barred] &= not zone.firm
            toll[barred] += _POSSIBLE_ZONE_COST * zone.chance
            # Its place is an estimate and a base cuts corners, so keep wide where there is room.
            toll[self.grid.cells_in(zone.region.buffer(0.3))] += min(_BERTH_COST, 40 * zone.chance)
            inside[self.grid.cells_in(zone.region)] |= zone.chance > 0.3
        passable[here] = True
        parts = cv2.connectedComponents(passable.view(np.uint8), connectivity=8)[1]
        self.cells = np.nonzero(parts == parts[here])
        self.xy = self.grid.centres(*self.cells)
        self._place = np.full(np.add(self.grid.shape, 2), -1, np.int32)
        self._place[1:-1, 1:-1][self.cells] = np.arange(len(self.xy))
        self.toll = toll[self.cells]
        self.outside_zones = ~inside[self.cells]
        self._graph = self._link()
        self.cost, self._previous = self._spread(int(self.place_at(start)))

    @cached_property
    def partitions(self) -> Array:
        """The walls that can part two rooms: not a table with tall chairs, which is an island."""
        _, parts, boxes, _ = cv2.connectedComponentsWithStats(self.occupied.view(np.uint8))
        spans = np.hypot(boxes[:, cv2.CC_STAT_WIDTH], boxes[:, cv2.CC_STAT_HEIGHT]) * CELL
        return np.asarray(self.walls & (spans > _ISLAND_M)[parts.astype(int)])

    def place_at(self, points: Array | Point) -> Array:
        """The place under each point, or -1."""
        rows, columns = self.grid.cells(points)
        return np.asarray(self._place[rows + 1, columns + 1])

    def route(self, *places: int) -> Array:
        """Points from the robot through each place in turn."""
        path = _trace(self._previous, places[0])
        for start, end in pairwise(places):
            path += _trace(self._spread(start)[1], end)[1:]
        return np.vstack([self.start, self.xy[path[1:]]])

    def seconds(self, places: Array, speed: float) -> Array:
        """Roughly how long each place takes to reach. One past a possible keep-out is just far."""
        seconds = self.cost[places] / speed
        return np.asarray(np.minimum(seconds, 100.0 + 0.02 * seconds))

    def entries(self) -> Array:
        """For each place, the last known place on the way to it: itself, if it is known."""
        entry = np.where(self.known[self.cells], np.arange(len(self.xy)), self._previous)
        entry = np.where(entry < 0, np.arange(len(entry)), entry)
        while not np.array_equal(further := entry[entry], entry):
            entry = further
        return entry

    def _link(self) -> csr_matrix:
        rows, columns = self.cells
        neighbours = np.stack([self._place[rows + 1 + r, columns + 1 + c] for r, c in _STEPS], 1)
        linked = neighbours >= 0
        lengths = np.hypot(*np.transpose(_STEPS)) * CELL
        weights = (self.toll[neighbours] * lengths)[linked]
        starts = np.concatenate([[0], np.cumsum(linked.sum(axis=1))])
        return csr_matrix((weights, neighbours[linked], starts), shape=(len(rows), len(rows)))

    def _spread(self, place: int) -> tuple[Array, Array]:
        cost, previous = dijkstra(self._graph, indices=place, return_predecessors=True)
        return cost, previous


def _trace(previous: Array, place: int) -> list[int]:
    path = [place]
    while previous[path[-1]] >= 0:
        path.append(int(previous[path[-1]]))
    return path[::-1]


def away_from(spots: Sequence[Point], points: Array, distance: float) -> Array:
    """Which points are at least that far from every spot."""
    if not spots:
        return np.ones(len(points), bool)
    return np.asarray(cdist(points, spots[-60:]).min(axis=1) > distance)


def route_length(route: Array) -> float:
    return float(np.linalg.norm(np.diff(route, axis=0), axis=1).sum())


def cut_route(route: Array, length: float) -> Array:
    """The route's first `length` metres."""
    along = np.cumsum(np.linalg.norm(np.diff(route, axis=0), axis=1))
    return route[: int(np.searchsorted(along, length, side="right")) + 1]
