"""The risk that a route meets a keep-out that has not been seen.

    risk(s) = sum over hiding places p of  P(p) * P(the route meets p within s metres)

`planning.exposure` says what it is to meet one.
"""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from scipy.spatial import KDTree

from agent_node.mapping.grid import CELL, distances
from agent_node.objects.priors import prior_for_phrase
from agent_node.objects.track import BELIEVED
from agent_node.planning import exposure
from agent_node.planning.costmap import cut_route, route_length
from agent_node.planning.keep_outs import bars_all
from agent_node.reference_resolution.choice import Choice
from agent_node.reference_resolution.unseen import Unseen
from sightline.geometry import Array, Point
from sightline.instruction import Constraint, Phrase

ACCEPTED_RISK = 0.015  # of one drive

_ROUTE_STRIDE, _PLACE_STRIDE = 2, 3
_FURTHEST_M = 12.0  # a longer drive is judged again from there
_GAP_M, _NEGLIGIBLE = 3.0, 1e-5  # the widest gap to an unseen end; and a chance not worth a row
_AROUND_M = 0.5  # the floor that stands for one hiding place

_RIVAL_SHARE = 0.25  # any unseen thing of the noun may be the one meant, whatever was taken for it
_UNPROVEN_RIVAL_SHARE = 0.7  # while that may be a lookalike
# A keep-out is named because it is near the way. So beside an obstacle, floor that no picture has
# shown is taken to hold one in so many square metres, however large the building is.
_BY_OBSTACLE_M, _UNPICTURED, _UNPICTURED_FLOOR_M2 = 0.6, (0.4, 0.9), 8.0
_SEEN_ONCE = (0.1, 0.7)  # beside furniture, one picture is not enough, as the model may miss it
# The edge of an obstacle that no picture has shown is taken to hold one in so many metres.
_FACE_M, _NEVER_PICTURED, _UNPICTURED_FACE_M = 1.2 * CELL, 0.9, 14.0
# A rug or a cable is not on the map, so it can lie on open floor: one in so many square metres.
_FLAT_M, _FLOOR_PER_FLAT_THING_M2 = 0.15, 40.0


class Hazards:
    def __init__(
        self, choices: Mapping[Constraint, Choice], unseen: Unseen, keep_out_m: float
    ) -> None:
        self._choices, self._unseen, self._keep_out_m = choices, unseen, keep_out_m
        self._costmap = unseen.costmap
        # By column, since every route is first compared with the places' x and y.
        self._rows = {one: np.asfortranarray(self._hiding_places(one)) for one in choices}

    def safe_length(self, route: Array) -> float:
        """How far the route can be driven within the accepted risk."""
        if not self._choices:
            return math.inf
        points = cut_route(route, _FURTHEST_M)[::_ROUTE_STRIDE]
        risk = np.zeros(len(points))
        for constraint in self._choices:
            _, chance, met = self._meetings(constraint, points)
            risk += np.maximum.accumulate(met, axis=0) @ chance
        if len(risky := np.flatnonzero(risk > ACCEPTED_RISK)):
            return route_length(points[: max(risky[0], 1)])
        return _FURTHEST_M if route_length(route) > _FURTHEST_M else math.inf

    def passed_unseen(self, track: Sequence[Point]) -> dict[Constraint, float]:
        """For "every rug" and its like: the chance that the track has met one that was not seen."""
        points, chances = np.array(track[::_ROUTE_STRIDE]), {}
        for constraint in filter(bars_all, self._choices):
            _, chance, met = self._meetings(constraint, points)
            chances[constraint] = -math.expm1(-float(met.max(axis=0) @ chance))
        return chances

    def beside(self, route: Array) -> Choice:
        """The unseen floor that the route's risk rests on. Its stakes add up to that risk."""
        doubts = Choice()
        for constraint, choice in self._choices.items():
            ends, chance, met = self._meetings(constraint, route[::_ROUTE_STRIDE])
            risk = met.max(axis=0) * chance
            risky = risk > 0
            if not risky.any():
                continue
            near = _within(_AROUND_M, self._costmap.xy, ends[risky].reshape(-1, 2))
            stakes = choice.unseen
            if _names_a_thing(constraint):
                stakes = {constraint.phrases[0].name: self._hidden(constraint)}
            total = sum(float(by_vertex[near].sum()) for by_vertex in stakes.values())
            for name, by_vertex in stakes.items():
                scaled = by_vertex * near * risk.sum() / max(total, 1e-9)
                doubts.unseen[name] = doubts.unseen.get(name, 0.0) + scaled
        return doubts

    def risk_of(self, route: Array) -> float:
        """The chance that the whole route meets one."""
        meetings = (self._meetings(one, route[::_ROUTE_STRIDE]) for one in self._choices)
        return sum(float(met.max(axis=0) @ chance) for _, chance, met in meetings)

    def nearness(self, route: Array) -> Array:
        """For each cell beside the route: how many hidden things it is too near, and by how far."""
        of_things = (self._rows[one] for one in filter(_names_a_thing, self._rows))
        near = (rows[_within(2 * self._keep_out_m, rows[:, :2], route)] for rows in of_things)
        rows = np.vstack([np.empty((0, 5)), *near])
        rows = rows[rows[:, 4] > _NEGLIGIBLE]
        return exposure.by_cell(self._costmap, rows[:, :2], rows[:, 4], self._keep_out_m)

    def _hiding_places(self, constraint: Constraint) -> Array:
        """Rows of two ends and a chance."""
        if not _names_a_thing(constraint):
            return np.vstack([self._choices[constraint].elsewhere, *self._half_seen(constraint)])
        xy, chance = self._costmap.xy, self._hidden(constraint) * _PLACE_STRIDE
        on_floor = np.column_stack([xy, xy, chance])[::_PLACE_STRIDE]
        return np.vstack([on_floor, self._unpictured_faces(constraint)])

    def _half_seen(self, constraint: Constraint) -> Iterator[Array]:
        """Rows for the gaps from each end that has been seen to wherever the other may hide."""
        if len(constraint.phrases) != 2 or not all(p.is_thing for p in constraint.phrases):
            return
        costmap, stakes = self._costmap, self._choices[constraint].stakes
        xy, share = costmap.xy[::_PLACE_STRIDE], self._open_share(constraint) * _PLACE_STRIDE
        for seen, other in (constraint.phrases, constraint.phrases[::-1]):
            ends = {t: s for t, s in stakes.items() if t.name == seen.name and t.belief > BELIEVED}
            hidden = share * self._expected(other)[::_PLACE_STRIDE] if ends else np.empty(0)
            for end, stake in ends.items():
                near = np.flatnonzero(distances(xy, end.centre) < _GAP_M + end.radius)
                near = near[hidden[near] > _NEGLIGIBLE]
                near = near[~costmap.grid.crosses(costmap.walls, xy[near], np.array(end.front))]
                meant = max(stake / max(*ends.values(), 1e-12), _RIVAL_SHARE)
                centres = np.tile(end.centre, (len(near), 1))
                yield np.column_stack([centres, xy[near], meant * hidden[near]])

    def _unpictured_faces(self, constraint: Constraint) -> Array:
        """Rows for the edges of obstacles that only the scan has met. Any may be the thing."""
        costmap, name = self._costmap, constraint.phrases[0].name
        free = costmap.known & ~costmap.occupied
        faces = costmap.occupied & costmap.derived.near("edge", free, _FACE_M)
        rows, columns = np.divmod(np.flatnonzero(faces), faces.shape[1])
        unpictured = self._unseen.coverage.unseen(name, (rows, columns)) > _NEVER_PICTURED
        x, y = costmap.grid.centres(rows[unpictured], columns[unpictured]).T
        chance = self._open_share(constraint) * CELL / _UNPICTURED_FACE_M
        return np.array([x, y, x, y, np.full(len(x), chance)]).T

    def _open_share(self, constraint: Constraint) -> float:
        """The chance that an unseen thing of the noun would be one to avoid."""
        choice = self._choices[constraint]
        taken = choice.best
        proven = taken and all(thing.evidence.clear_looks(boxed=True) > 1 for thing in taken.things)
        least = 1.0 if bars_all(constraint) else _RIVAL_SHARE if proven else _UNPROVEN_RIVAL_SHARE
        return float(min(max(choice.elsewhere[:, 4].sum(), least), 1.0))

    def _hidden(self, constraint: Constraint) -> Array:
        """For each vertex, the chance that the thing to avoid is there, unseen."""
        (phrase,), by_patch = constraint.phrases, self._choices[constraint].elsewhere[:, 4]
        meant = self._unseen.spread(phrase.name, by_patch) if len(by_patch) else 0.0
        return np.asarray(np.maximum(meant, self._open_share(constraint) * self._expected(phrase)))

    def _expected(self, phrase: Phrase) -> Array:
        """For each vertex, the chance that some such thing is there, unseen."""
        unseen, costmap = self._unseen, self._costmap
        expected, prior = unseen.by_vertex(phrase.name), prior_for_phrase(phrase)
        undetected = unseen.undetected(phrase.name)
        cover = (costmap.at(costmap.clearance) < _BY_OBSTACLE_M) | ~costmap.at(costmap.known)
        unpictured = cover * np.interp(undetected, _UNPICTURED, (0.0, 1.0))
        if prior is None or prior.place in ("floor", "anywhere"):
            furniture = costmap.occupied & ~costmap.walls
            beside = costmap.at(costmap.derived.near("furniture", furniture, _BY_OBSTACLE_M))
            unpictured = np.maximum(unpictured, beside * np.interp(undetected, _SEEN_ONCE, (0, 1)))
        expected = np.maximum(expected, unpictured * costmap.area / _UNPICTURED_FLOOR_M2)
        if prior is None or prior.high < _FLAT_M:
            expected = np.maximum(expected, undetected * costmap.area / _FLOOR_PER_FLAT_THING_M2)
        return np.asarray(expected)

    def _meetings(self, constraint: Constraint, points: Array) -> tuple[Array, Array, Array]:
        """Each hiding place's two ends and chance, and how surely each point (row) meets it."""
        rows = self._rows[constraint]
        if len(constraint.phrases) == 2:
            rows = rows[_within(2 * _GAP_M, (rows[:, :2] + rows[:, 2:4]) / 2, points)]
            return rows[:, :4], rows[:, 4], exposure.to_gaps(points, rows[:, :2], rows[:, 2:4])
        rows = rows[_within(exposure.reach(self._keep_out_m), rows[:, :2], points)]
        met = exposure.to_things(self._costmap, points, rows[:, :2], self._keep_out_m)
        return rows[:, :4], rows[:, 4], met


def _within(metres: float, points: Array, others: Array) -> Array:
    """Which points are that near to any of the others. On a large floor, few are in their box."""
    (x, y), low, high = points.T, others.min(axis=0) - metres, others.max(axis=0) + metres
    near = (x > low[0]) & (x < high[0]) & (y > low[1]) & (y < high[1])
    near[near] = np.isfinite(KDTree(others).query(points[near], distance_upper_bound=metres)[0])
    return np.asarray(near)


def _names_a_thing(constraint: Constraint) -> bool:
    return len(constraint.phrases) == 1 and constraint.phrases[0].is_thing
