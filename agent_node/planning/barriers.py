"""What parts the robot from floor that it cannot reach: a narrow gap, or what may have moved.

Each question is about the floor round a point, or with no point, any floor that has been seen.
They read the whole map, so they are for when the robot is about to give up.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from agent_node.mapping.derived import distance_to
from agent_node.mapping.grid import CELL, Cells, grown
from agent_node.mapping.occupancy import Occupancy
from agent_node.planning.costmap import CostMap
from agent_node.planning.fit import least_clearance, room_in
from agent_node.planning.grid_graph import GridGraph, trace
from sightline.geometry import Array, Point

_LEAST_GAP_M = 0.3  # a narrower one is a crack, and no way through
_LEAST_FLOOR_M2 = 1.0  # for the robot's centre; a smaller pocket is not worth a word
_NARROW_POWER = 12  # a path's cost rises so steeply with its tightness that the widest wins
_BLOCKED_COST = 50.0  # of a metre through an obstacle that may have gone
_BODY_M = 0.5  # an obstacle on the robot's own track reaches this far from it
_STAND_M = 1.2  # from a barrier, to see it whole


@dataclass(frozen=True)
class Narrows:
    xy: Point
    width_m: float  # to about a cell
    stand: int  # a vertex from which to see it again


@dataclass(frozen=True, eq=False)
class Blockage:
    xy: Point
    points: Array  # the way through it, as a `Wait` takes it
    stand: int


def narrows(costmap: CostMap, to: Point | None) -> Narrows | None:
    """The tightest gap on the widest way there, if the robot is too wide for it."""
    room, least = room_in(costmap.occupied), least_clearance(costmap.robot)
    tightness = (least / np.clip(room, CELL, least)) ** _NARROW_POWER
    for way in _ways(costmap, room >= _LEAST_GAP_M / 2, tightness, to):
        if room[way].min() < least:
            tightest = np.flatnonzero(room[way] == room[way].min())
            xy = tuple(costmap.grid.centres(*way)[tightest[len(tightest) // 2]].tolist())
            return Narrows(xy, round(2 * float(room[way].min()), 1), _stand(costmap, way, xy))
    return None


def blockages(costmap: CostMap, floor: Occupancy, to: Point | None = None) -> list[Blockage]:
    """The obstacles that would open the way there if they had gone, and that well may have.

    Those are the marks that fade, what only depth has found, and what stands where the robot drove.
    """
    doubted = costmap.grid.mask(floor.grid.points(floor.passing | floor.unscanned))
    doubted |= grown(costmap.trodden & costmap.occupied, _BODY_M)
    least = least_clearance(costmap.robot)
    blocked = (distance_to(costmap.occupied & doubted) < least) & ~costmap.in_reach
    found: list[Blockage] = []
    cleared = room_in(costmap.occupied & ~doubted) >= least
    for way in _ways(costmap, cleared, 1 + _BLOCKED_COST * blocked, to):
        points = costmap.grid.centres(*way)[blocked[way]]
        if len(points):
            points = points[np.linalg.norm(points - points[0], axis=1) < _STAND_M]  # the first
            xy = tuple(points[len(points) // 2].tolist())
            if all(math.dist(xy, other.xy) > _STAND_M for other in found):
                found.append(Blockage(xy, points, _stand(costmap, way, xy)))
    return sorted(found, key=lambda blockage: costmap.cost[blockage.stand])


def _ways(costmap: CostMap, allowed: Array, cost: Array, to: Point | None) -> list[Cells]:
    """The cheapest way from floor in reach to each stretch of floor that is wanted, best first."""
    within = costmap.in_reach & ~grown(~costmap.in_reach, CELL)
    usable = (allowed & costmap.guessed & ~costmap.barred) | costmap.in_reach
    cells = np.divmod(np.flatnonzero(usable & ~within), costmap.grid.shape[1])
    graph = GridGraph(costmap.grid.shape, cells, cost[cells])
    costs, previous = graph.paths_from(np.flatnonzero(costmap.in_reach[cells]))
    stretches = _stretches(costmap, to)[cells] * np.isfinite(costs)
    order = np.argsort(costs, kind="stable")
    numbers, nearest = np.unique(stretches[order], return_index=True)
    paths = [trace(previous, end) for end in order[np.sort(nearest[numbers > 0])]]
    return [(cells[0][path], cells[1][path]) for path in paths]


def _stretches(costmap: CostMap, to: Point | None) -> Array:
    """Numbers, from 1, for the wanted stretches of roomy floor that are out of reach."""
    roomy = (costmap.clearance >= least_clearance(costmap.robot)) & ~costmap.in_reach
    _, parts, stats, _ = cv2.connectedComponentsWithStats((roomy & costmap.guessed).view(np.uint8))
    large = (stats[:, cv2.CC_STAT_AREA] * CELL**2 >= _LEAST_FLOOR_M2)[parts.astype(int)]
    if to is None:
        return np.asarray(parts * (large & costmap.known))
    near = distance_to(costmap.grid.mask(np.array([to]))) < costmap.reach.near_enough
    return np.asarray(parts * (large & near))


def _stand(costmap: CostMap, way: Cells, xy: Point) -> int:
    route = costmap.route(int(costmap.vertex_at(costmap.grid.centres(*way)[0])))
    back = np.flatnonzero(np.linalg.norm(route - xy, axis=1) >= _STAND_M)
    return int(costmap.vertex_at(route[back[-1] if len(back) else 0]))
