"""Where the robot can go from where it stands, and by which route."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

import cv2
import numpy as np
import shapely
from scipy.sparse import csr_matrix
from scipy.spatial.distance import cdist
from shapely.geometry.base import BaseGeometry

from agent_node.mapping.grid import CELL, Cells, distances
from agent_node.mapping.occupancy import CLEARANCE_M, Occupancy
from agent_node.planning.blocks import Blocks
from agent_node.planning.drops import doubted_floor
from agent_node.planning.fit import least_clearance, room_in, room_needed, standoff_for
from agent_node.planning.grid_graph import GridGraph, trace
from agent_node.planning.keep_outs import KeepOut
from agent_node.planning.reach import Reach
from sightline.geometry import Array, Point
from sightline.settings.mission import RobotSettings

SPECKS_M = 1.0  # so much unknown floor on a route is a hole in the depth, and no guess
_UNKNOWN_REACH_M = 3.5  # how far past known floor a route may be guessed
_ESCAPE_CELLS = 2  # round the robot, any cell with more room is passable: a way off an obstacle
_MOST_FINE_CELLS = 30_000  # a larger floor is planned in blocks,
_FINE_BLOCKS = 7  # but for so many on each side of the robot's

# What a metre of driving through a cell costs, in metres of known, open floor.
UNKNOWN_COST = 2.0
_COMFORT_M, _COST_PER_METRE_TIGHT = 0.3, 6.0  # for less room than this past the robot's rim
_WARY_COMFORT_M = 0.6
_SQUEEZE_COST = 30.0  # where only the very middle of a gap has room, and the base may refuse
_NO_STOP_COST = 1.0  # the challenge's base cannot be steered from there
_CROSSED_M, _CROSSED_COST = 0.15, 5.0  # a gap that was taken is not taken back, if there is a way
_REFUSED_M, _REFUSED_COST = 0.5, 4.0  # for each time that the base would not go that way
_DOUBTED_FLOOR_COST = 4.0  # it gave no depth, and is more likely shiny than missing
_POSSIBLE_ZONE_COST = 400.0  # times its chance; and as much again at each of these depths in it
_ZONE_DEPTHS_M = (0.1, 0.25)
# A zone's place is an estimate and a base cuts corners, so keep wide where there is room.
_BERTHS_M, _BERTH_COST, _BERTH_COST_PER_CHANCE = (0.15, 0.3), 5.0, 40
_INSIDE_COST = 25.0  # a robot that finds itself too near a thing leaves by the shortest way
_NO_STOP_CHANCE = 0.3  # the robot does not stop in a zone that is more likely than this

_LONG_DRIVE_S, _LONG_DRIVE_SHARE = 100.0, 0.02  # past that time, only this share of a cost counts,
_WINDING_FACTOR = 2.0  # or past this many times the time in a straight line, if that is more
_ISLAND_M = 4.0  # a smaller obstacle parts no rooms
_MOST_SPOTS = 60  # `away_from` heeds only the latest


class CostMap:
    """A costmap for one decision, with Dijkstra's shortest paths from where the robot stands.

    A vertex is the index of a cell that can be reached. `xy`, `cell_cost` and `cost` are by vertex.
    On a large floor, a vertex far from the robot stands for up to a square metre, its `area`.
    """

    def __init__(
        self,
        floor: Occupancy,
        robot: RobotSettings,
        start: Point,
        zones: Sequence[KeepOut],
        crossed: Sequence[tuple[Point, Point]],
        wary: bool,
        refusals: Sequence[Point],
    ) -> None:
        """A `wary` route keeps to the middle of doorways, as a keep-out may be behind a jamb."""
        self._comfort_m = _WARY_COMFORT_M if wary else _COMFORT_M
        self.grid, self.start = floor.grid.snapshot(), start
        self.occupied, self.known, self.walls = floor.occupied, floor.known, floor.walls
        self.seen_walls, self.trodden = floor.seen_walls, floor.trodden.copy()
        self.reach, self.robot, self.derived = Reach.of(robot), robot, floor.derived
        self.clearance = self.derived.distance("clearance", self.occupied, CLEARANCE_M)
        self.far_walls, self.open_air = floor.far_walls, floor.open_air
        self.furniture, self.no_floor = floor.furniture, floor.ground.missing()
        walled = self.derived.near("far wall", self.far_walls, least_clearance(robot)) & ~self.known
        near_floor = self.derived.near("free", self.known & ~self.occupied, _UNKNOWN_REACH_M)
        self.guessed = near_floor & ~walled
        here = self.grid.cells(start)
        passable = self._passable(here)
        self._tolls = np.zeros(self.grid.shape, np.float32)
        for gate in crossed:
            line = shapely.LineString(gate).buffer(_CROSSED_M)
            self._tolls[self.grid.cells_in(line)] += _CROSSED_COST
        for spot in refusals:
            self._tolls[self.grid.cells_in(shapely.Point(spot).buffer(_REFUSED_M))] += _REFUSED_COST
        self._tolls[self.grid.cells_in(doubted_floor(floor.ground, robot))] += _DOUBTED_FLOOR_COST
        inside = np.zeros(self.grid.shape, bool)
        self.barred = np.zeros(self.grid.shape, bool)  # by firm keep-outs
        for zone in zones:
            barred = self.grid.cells_in(shape := zone.barred(start))
            self.barred[barred] |= zone.firm
            self._tolls[barred] += _POSSIBLE_ZONE_COST * zone.chance
            for depth in () if zone.firm else _ZONE_DEPTHS_M:
                deeper = self.grid.cells_in(_grown(shape, -depth))
                self._tolls[deeper] += _POSSIBLE_ZONE_COST * zone.chance
            for metres in _BERTHS_M:
                berth = self.grid.cells_in(_grown(zone.region, metres))
                self._tolls[berth] += min(_BERTH_COST, _BERTH_COST_PER_CHANCE * zone.chance)
            cells = self.grid.cells_in(zone.region)
            inside[cells] |= zone.chance > _NO_STOP_CHANCE
            self._tolls[cells] += _INSIDE_COST * (zone.firm and len(zone.things) < 2)
        passable &= ~self.barred
        passable[here] = True
        self.in_reach = joined_to(passable, here)
        self._blocks: Blocks | None = None
        if np.count_nonzero(self.in_reach) > _MOST_FINE_CELLS:
            self._blocks = Blocks(self.in_reach, here, _FINE_BLOCKS, self.derived)
            self.cells, sizes = self._blocks.heads()
            self.fine = self._blocks.is_fine(self.cells)
        else:
            self.cells = np.divmod(np.flatnonzero(self.in_reach), self.grid.shape[1])
            sizes = self.fine = np.ones(len(self.cells[0]), bool)
        self.xy, self.area = self.grid.centres(*self.cells), sizes * CELL**2
        self.cell_cost = self._cell_costs(self.cells)
        self.outside_zones = ~self.at(inside)
        self._graph = GridGraph(self.grid.shape, self.cells, self.cell_cost)
        if self._blocks:
            self._graph.join(*map(self._vertex_of, self._blocks.touching()))
        self.cost, self._previous = self._graph.paths_from(int(self.vertex_at(start)))

    @property
    def edges(self) -> csr_matrix:
        """The cost of each step between two vertices."""
        return self._graph.edges

    @cached_property
    def partitions(self) -> Array:
        """The walls that can part two rooms: not a table with tall chairs, which is an island."""
        return np.asarray(
            self.walls & self.derived.of("long", self.occupied, _long, _ISLAND_M + CELL)
        )

    def at(self, layer: Array) -> Array:
        """A layer's value at each vertex."""
        return np.asarray(layer.take(self._flat_cells))

    def vertex_at(self, points: Array | Point) -> Array:
        """The vertex under each point, or -1."""
        return self._vertex_of(self.grid.cells(points))

    def route(self, *vertices: int) -> Array:
        """Points from the robot through each vertex in turn, a cell apart."""
        paths = [trace(self._previous, vertices[0])]
        paths += [trace(self._graph.paths_from(a)[1], b) for a, b in pairwise(vertices)]
        return np.vstack([self.start, *(self._in_cells(path)[1:] for path in paths)])

    def bent(self, route: Array, tolls: Array, metres: float) -> Array:
        """The cheapest way between a route's ends, at most that far from it, with more tolls."""
        strip = shapely.LineString(route).simplify(CELL / 2).buffer(metres, quad_segs=2)
        rows, columns = self.grid.cells_in(strip)
        cells = rows[self.in_reach[rows, columns]], columns[self.in_reach[rows, columns]]
        graph = GridGraph(self.grid.shape, cells, self._cell_costs(cells) + tolls[cells])
        first, last = graph.at(self.grid.cells(route[[0, -1]]))
        path = trace(graph.paths_from(first)[1], last)
        return np.vstack([route[0], self.grid.centres(cells[0][path], cells[1][path])[1:]])

    def seconds(self, vertices: Array, speed: float) -> Array:
        """Roughly how long each vertex takes to reach.

        It levels off, since the huge cost of a possible keep-out is a penalty and not time.
        """
        seconds = self.cost[vertices] / speed
        straight = distances(self.xy[vertices], self.start) / speed
        level = np.maximum(_LONG_DRIVE_S, _WINDING_FACTOR * straight)
        return np.asarray(np.minimum(seconds, level + _LONG_DRIVE_SHARE * seconds))

    def by_way_of_forks(self, vertices: Array) -> Array:
        """(n, n): the cost from one back to where the routes to the two part, and on from there."""
        paths = [trace(self._previous, int(vertex)) for vertex in vertices]
        passed, columns = np.unique(np.concatenate(paths), return_inverse=True)
        on_path = np.zeros((len(paths), len(passed)))
        on_path[np.repeat(np.arange(len(paths)), list(map(len, paths))), columns] = 1.0
        shared = on_path * (self.cost[passed] - self.cost[self._back[passed]]) @ on_path.T
        return np.asarray(
            np.maximum(self.cost[vertices, None] + self.cost[vertices] - 2 * shared, 0)
        )

    def short_of(self, vertices: Array, metres: float) -> Array:
        """For each vertex, the one about that far back along the way to it."""
        for _ in range(round(metres / CELL)):
            vertices = np.where(self.fine[vertices], self._back[vertices], vertices)
        return vertices

    def entries(self) -> Array:
        """For each vertex, the last known vertex on the way to it: itself, if it is known."""
        entry = np.where(self.at(self.known), np.arange(len(self.xy)), self._back)
        while not np.array_equal(further := entry[entry], entry):
            entry = further
        return entry

    def guessed_metres(self) -> Array:
        """For each vertex, how much of the way to it is over unknown floor."""
        back = self._back
        metres = np.linalg.norm(self.xy - self.xy[back], axis=1) * ~self.at(self.known)
        while not np.array_equal(further := back[back], back):  # each pass looks twice as far back
            metres, back = metres + metres[back], further
        return np.asarray(metres)

    def behind(self, gate: Array) -> Array:
        """Which vertices are in `gate`, a mask of vertices, or are reached by way of it.

        For numbers in place of a mask, it is the greatest on the way to each.
        """
        behind = gate.copy()
        back = self._back
        while not np.array_equal(further := back[back], back):  # each pass looks twice as far back
            behind = np.maximum(behind, behind[back])
            back = further
        return behind

    @cached_property
    def _flat_cells(self) -> Array:
        return np.asarray(self.cells[0] * self.grid.shape[1] + self.cells[1])

    @cached_property
    def _back(self) -> Array:
        """For each vertex, the one before it on the way there: itself, if there is none."""
        return np.where(self._previous < 0, np.arange(len(self.xy)), self._previous)

    def _passable(self, here: Cells) -> Array:
        least = least_clearance(self.robot)
        fits = self.derived.of(
            ("fits", least), self.occupied, lambda part: room_in(part) >= least, least + 4 * CELL
        )
        passable = (self.clearance >= least) & self.guessed
        passable |= (fits | self.trodden) & self.known & ~self.occupied
        beside = tuple(
            slice(max(int(index) - _ESCAPE_CELLS, 0), int(index) + _ESCAPE_CELLS + 1)
            for index in here
        )
        passable[beside] |= self.clearance[beside] > self.clearance[here]
        return np.asarray(passable)

    def _cell_costs(self, cells: Cells) -> Array:
        clearance, robot = self.clearance[cells], self.robot
        cost = np.where(self.known[cells], 1.0, UNKNOWN_COST) + self._tolls[cells]
        cost += _COST_PER_METRE_TIGHT * np.maximum(
            room_needed(robot) + self._comfort_m - clearance, 0.0
        )
        cost += _SQUEEZE_COST * ((clearance < least_clearance(robot)) & ~self.trodden[cells])
        cost += _NO_STOP_COST * (clearance < standoff_for(robot))
        return np.asarray(cost)

    def _vertex_of(self, cells: Cells) -> Array:
        return self._graph.at(self._blocks.head_of(cells) if self._blocks else cells)

    def _in_cells(self, path: list[int]) -> Array:
        """A path's points. One that runs through blocks is planned again over their cells."""
        if self._blocks is None or self.fine[path].all():
            return np.asarray(self.xy[path])
        heads = self.cells[0][path], self.cells[1][path]
        cells = self._blocks.along(heads)
        strip = GridGraph(self.grid.shape, cells, self._cell_costs(cells))
        first, last = strip.at(heads)[[0, -1]]
        fine = trace(strip.paths_from(first)[1], last)
        return self.grid.centres(cells[0][fine], cells[1][fine])


def joined_to(mask: Array, cell: Cells) -> Array:
    """The part of a mask that joins up with one of its cells."""
    marked = mask.astype(np.uint8)
    cv2.floodFill(marked, None, (int(cell[1]), int(cell[0])), (2,), flags=8)
    return np.asarray(marked == 2)


@lru_cache(maxsize=256)
def _grown(region: BaseGeometry, metres: float) -> BaseGeometry:
    return region.buffer(metres)


def _long(occupied: Array) -> Array:
    _, parts, boxes, _ = cv2.connectedComponentsWithStats(occupied.view(np.uint8))
    spans = np.hypot(boxes[:, cv2.CC_STAT_WIDTH], boxes[:, cv2.CC_STAT_HEIGHT]) * CELL
    return np.asarray((spans > _ISLAND_M)[parts.astype(int)] & occupied)


def away_from(spots: Sequence[Point], points: Array, distance: float) -> Array:
    """Which points are at least that far from every spot."""
    if not spots:
        return np.ones(len(points), bool)
    return np.asarray(cdist(spots[-_MOST_SPOTS:], points).min(axis=0) > distance)


def route_length(route: Array) -> float:
    return float(np.linalg.norm(np.diff(route, axis=0), axis=1).sum())


def cut_route(route: Array, length: float) -> Array:
    """The route's first `length` metres."""
    along = np.cumsum(np.linalg.norm(np.diff(route, axis=0), axis=1))
    return route[: int(np.searchsorted(along, length, side="right")) + 1]
