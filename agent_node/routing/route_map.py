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
from agent_node.routing.reach import Reach
from sightline.geometry import Array, Point
from sightline.settings.mission import RobotSettings

_UNKNOWN_REACH_M = 3.5  # how far past known floor a route may be guessed
_CELL_SLACK_M = 0.4 * CELL
_ESCAPE_CELLS = 2  # round the robot, any cell with more room is passable: a way off an obstacle

# What a metre of driving through a cell costs, in metres of known, open floor.
UNKNOWN_COST = 2.0
_COMFORT_M, _COST_PER_METRE_TIGHT = 0.3, 6.0  # for less room than this past the robot's rim
_NO_STOP_COST = 1.0  # the challenge's base cannot be steered from there
_CROSSED_M, _CROSSED_COST = 0.15, 5.0  # a gap that was taken is not taken back, if there is a way
_POSSIBLE_ZONE_COST = 400.0  # times its chance
# A zone's place is an estimate and a base cuts corners, so keep wide where there is room.
_BERTH_M, _BERTH_COST, _BERTH_COST_PER_CHANCE = 0.3, 5.0, 40
_NO_STOP_CHANCE = 0.3  # the robot does not stop in a zone that is more likely than this

_LONG_DRIVE_S, _LONG_DRIVE_SHARE = 100.0, 0.02  # past that time, only this share of a cost counts
_ISLAND_M = 4.0  # a smaller obstacle parts no rooms
_MOST_SPOTS = 60  # `away_from` heeds only the latest
_NEIGHBOURS = [(row, column) for row in (-1, 0, 1) for column in (-1, 0, 1) if row or column]


def least_clearance(robot: RobotSettings) -> float:
    """From the robot's centre to an obstacle cell's centre, which may lie inside the obstacle."""
    return robot.radius_m + _CELL_SLACK_M


class Terrain:
    """A costmap for one decision, with Dijkstra's shortest paths from where the robot stands.

    A place is the index of a cell that can be reached. `xy`, `cell_cost` and `cost` are by place.
    """

    def __init__(
        self,
        floor: Occupancy,
        robot: RobotSettings,
        start: Point,
        zones: Sequence[KeepOut],
        crossed: Sequence[tuple[Point, Point]] = (),
    ) -> None:
        self.grid, self.start = floor.grid.snapshot(), start
        self.occupied, self.known, self.walls = floor.occupied, floor.known, floor.walls
        self.seen_walls, self.trodden = floor.seen_walls, floor.trodden.copy()
        self.reach = Reach.of(robot)
        self.clearance = distance_to(self.occupied)
        here = self.grid.cells(start)
        passable, cell_cost = self._passable(robot, here), self._cell_costs(robot, crossed)
        inside = np.zeros(self.grid.shape, bool)
        for zone in zones:
            barred = self.grid.cells_in(zone.barred(start))
            passable[barred] &= not zone.firm
            cell_cost[barred] += _POSSIBLE_ZONE_COST * zone.chance
            berth = self.grid.cells_in(zone.region.buffer(_BERTH_M))
            cell_cost[berth] += min(_BERTH_COST, _BERTH_COST_PER_CHANCE * zone.chance)
            inside[self.grid.cells_in(zone.region)] |= zone.chance > _NO_STOP_CHANCE
        passable[here] = True
        parts = cv2.connectedComponents(passable.view(np.uint8), connectivity=8)[1]
        self.cells = np.nonzero(parts == parts[here])
        self.xy = self.grid.centres(*self.cells)
        self._place = np.full(np.add(self.grid.shape, 2), -1, np.int32)
        self._place[1:-1, 1:-1][self.cells] = np.arange(len(self.xy))
        self.cell_cost = cell_cost[self.cells]
        self.toll = self.cell_cost  # its released name
        self.outside_zones = ~inside[self.cells]
        self._graph = self._link()
        self.cost, self._previous = self._shortest_paths(int(self.place_at(start)))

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
            path += _trace(self._shortest_paths(start)[1], end)[1:]
        return np.vstack([self.start, self.xy[path[1:]]])

    def seconds(self, places: Array, speed: float) -> Array:
        """Roughly how long each place takes to reach.

        It levels off, since the huge cost of a possible keep-out is a penalty and not time.
        """
        seconds = self.cost[places] / speed
        return np.asarray(np.minimum(seconds, _LONG_DRIVE_S + _LONG_DRIVE_SHARE * seconds))

    def entries(self) -> Array:
        """For each place, the last known place on the way to it: itself, if it is known."""
        entry = np.where(self.known[self.cells], np.arange(len(self.xy)), self._previous)
        entry = np.where(entry < 0, np.arange(len(entry)), entry)
        while not np.array_equal(further := entry[entry], entry):
            entry = further
        return entry

    def behind(self, gate: Array) -> Array:
        """Which places are in `gate`, a mask of places, or are reached by way of it."""
        behind = gate.copy()
        back = np.where(self._previous < 0, np.arange(len(gate)), self._previous)
        while not np.array_equal(further := back[back], back):  # each pass looks twice as far back
            behind |= behind[back]
            back = further
        return behind

    def _passable(self, robot: RobotSettings, here: tuple[Array, Array]) -> Array:
        passable = self.clearance >= least_clearance(robot)
        passable &= distance_to(self.known & ~self.occupied) < _UNKNOWN_REACH_M
        passable |= self.trodden & ~self.occupied
        beside = tuple(
            slice(max(int(index) - _ESCAPE_CELLS, 0), int(index) + _ESCAPE_CELLS + 1)
            for index in here
        )
        passable[beside] |= self.clearance[beside] > self.clearance[here]
        return passable

    def _cell_costs(self, robot: RobotSettings, crossed: Sequence[tuple[Point, Point]]) -> Array:
        cost = np.where(self.known, 1.0, UNKNOWN_COST)
        tight = np.maximum(robot.radius_m + _COMFORT_M - self.clearance, 0.0)
        cost += _COST_PER_METRE_TIGHT * tight
        cost += _NO_STOP_COST * (self.clearance < standoff_for(robot))
        for gate in crossed:
            cost[self.grid.cells_in(shapely.LineString(gate).buffer(_CROSSED_M))] += _CROSSED_COST
        return cost

    def _link(self) -> csr_matrix:
        rows, columns = self.cells
        neighbours = np.stack(
            [self._place[rows + 1 + r, columns + 1 + c] for r, c in _NEIGHBOURS], 1
        )
        linked = neighbours >= 0
        lengths = np.hypot(*np.transpose(_NEIGHBOURS)) * CELL
        weights = (self.cell_cost[neighbours] * lengths)[linked]
        starts = np.concatenate([[0], np.cumsum(linked.sum(axis=1))])
        return csr_matrix((weights, neighbours[linked], starts), shape=(len(rows), len(rows)))

    def _shortest_paths(self, place: int) -> tuple[Array, Array]:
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
    return np.asarray(cdist(points, spots[-_MOST_SPOTS:]).min(axis=1) > distance)


def route_length(route: Array) -> float:
    return float(np.linalg.norm(np.diff(route, axis=0), axis=1).sum())


def cut_route(route: Array, length: float) -> Array:
    """The route's first `length` metres."""
    along = np.cumsum(np.linalg.norm(np.diff(route, axis=0), axis=1))
    return route[: int(np.searchsorted(along, length, side="right")) + 1]
