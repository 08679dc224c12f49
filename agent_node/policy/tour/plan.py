"""A tour: few viewpoints that between them show all the unseen floor, in a short order.

1. Choose viewpoints greedily, each for the floor that the others leave unseen (a set cover).
2. Order them for the shortest way from the robot, round them all, and back (a salesman's path).
3. Leave out those that show too little for their detour.
4. Move the first to where it shows most for its own.

Only the first is driven to, and the tour is planned again as the map grows.
"""

from dataclasses import dataclass

import numpy as np

from agent_node.mapping.grid import distances
from agent_node.planning.costmap import CostMap, away_from
from agent_node.planning.roadmap import Roadmap
from agent_node.planning.visiting_order import length_of, visiting_order
from agent_node.policy.tour.samples import Samples, left_after
from agent_node.policy.tour.so_far import SoFar
from agent_node.policy.tour.territory import Territory
from sightline.geometry import Array, Point

_MOST_STOPS = 30  # the nearest
_NEW_VIEWPOINT_M = 0.9
_ROOMY_M, _TIGHT_SHARE = 0.6, 0.65  # a stop in a doorway sees less, and is in people's way
_RISKY_COST, _COST_PER_M = 40.0, 4.0  # a dearer way than this leads through a likely keep-out

# The unseen floor that a stop must show: more for each metre of its detour, up to about what
# shows through a doorway, since any amount of building may lie beyond one.
_LEAST_M2, _MOST_M2, _M2_PER_METRE = 1.5, 4.0, 0.3
_SECOND_LOOK_M2_PER_METRE = 0.35  # what a metre more must show, when the first stop is moved
_KEPT_SHARE = 0.7  # of a stop's unseen floor, which one that replaces it must still show
# Against dithering, the stop that the robot is heading for counts as nearer, and as showing more.
_HELD_NEARER_M, _HELD_FACTOR = 2.0, 2.0


@dataclass(frozen=True)
class TourPlan:
    samples: Samples
    stops: tuple[int, ...] = ()  # vertices, in order
    metres: float = 0.0  # round them all, and back

    def summary(self, territory: Territory) -> str:
        """The floor found so far is all that a share can be of, so it may fall as rooms open."""
        seen = f"seen {territory.seen_share:.0%} of the floor that it has mapped"
        stops = f"{len(self.stops)} viewpoint{'s' * (len(self.stops) > 1)}"
        return (
            f"{seen}, with at least {stops} and {self.metres:.0f} m to go" if self.stops else seen
        )


def plan_tour(
    samples: Samples, costmap: CostMap, stops: Array, so_far: SoFar, end: Point | None
) -> TourPlan:
    """Viewpoints are among the vertices in `stops`. With no `end`, it may end anywhere."""
    if samples.unseen.sum() * _HELD_FACTOR < _LEAST_M2:
        return TourPlan(samples)
    roadmap, here = Roadmap(costmap, stops), int(costmap.vertex_at(costmap.start))
    held = int(costmap.vertex_at(so_far.heading_for)) if so_far.heading_for else -1
    spots = np.unique([*roadmap.heads, here, held if held >= 0 else here])
    away = roadmap.metres(np.array([here]), spots)[0]
    usable = stops[spots] & (costmap.cost[spots] < _RISKY_COST + _COST_PER_M * away)
    usable = (usable | (spots == here)) & away_from(
        so_far.used, costmap.xy[spots], _NEW_VIEWPOINT_M
    )
    spots, away = spots[usable], away[usable]
    shown, is_held = samples.shown_from(costmap.xy[spots]), spots == held
    shown[costmap.at(costmap.clearance)[spots] < _ROOMY_M] *= _TIGHT_SHARE
    gains = _cover(shown, samples.unseen, is_held)
    chosen = sorted(gains, key=lambda spot: away[spot])[:_MOST_STOPS]
    nodes = np.array([here, *spots[chosen], distances(costmap.xy, end or costmap.start).argmin()])
    metres, onward = np.hsplit(roadmap.metres(nodes, np.append(nodes, spots)), [len(nodes)])
    if end is None:
        metres[-1] = metres[:, -1] = onward[-1] = 0.0
    order = _worth_their_detours(
        metres, np.array([gains[spot] for spot in chosen]), is_held[chosen]
    )
    if not order:
        return TourPlan(samples)
    first, *rest = (chosen[node - 1] for node in order)
    detours = away + onward[[*order, -1][1]] - _HELD_NEARER_M * is_held
    first = _moved(first, rest, shown, samples, detours)
    return TourPlan(samples, tuple(spots[[first, *rest]].tolist()), length_of(metres, order))


def _cover(shown: Array, unseen: Array, is_held: Array) -> dict[int, float]:
    """Each chosen viewpoint, with what it adds. The one that the robot is heading for is first."""
    chosen: dict[int, float] = {}
    while len(shown):
        gains = shown @ unseen * np.where(is_held, _HELD_FACTOR, 1.0)
        gains[list(chosen)] = 0.0
        best = int(np.argmax(np.where(is_held & (gains > _LEAST_M2), np.inf, gains)))
        if gains[best] <= _LEAST_M2:
            break
        chosen[best], unseen = float(gains[best]), unseen * left_after(shown[best])
    return chosen


def _worth_their_detours(metres: Array, gains: Array, is_held: Array) -> list[int]:
    """The rows of `metres` to visit, in order. The first and last rows are no stops."""
    favoured, nodes = metres.copy(), np.arange(len(metres))
    favoured[0, 1:-1] -= _HELD_NEARER_M * is_held
    while len(nodes) > 2:
        path = nodes[[0, *visiting_order(favoured[np.ix_(nodes, nodes)]), -1]]
        before, stop, after = path[:-2], path[1:-1], path[2:]
        detours = metres[before, stop] + metres[stop, after] - metres[before, after]
        spare = gains[stop - 1] - np.minimum(_LEAST_M2 + _M2_PER_METRE * detours, _MOST_M2)
        if spare.min() >= 0:
            return list(stop.tolist())
        nodes = nodes[nodes != stop[spare.argmin()]]
    return []


def _moved(first: int, rest: list[int], shown: Array, samples: Samples, detours: Array) -> int:
    own = shown @ (samples.unseen * np.prod(left_after(shown[rest]), axis=0))
    gains = shown @ (samples.doubted * np.prod(1 - shown[rest], axis=0))
    will_do = (own >= _KEPT_SHARE * own[first]) & (shown @ samples.unseen > _LEAST_M2)
    will_do[first] = True
    return int(np.argmax(np.where(will_do, gains - _SECOND_LOOK_M2_PER_METRE * detours, -np.inf)))
