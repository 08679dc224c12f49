"""The risk that a route meets a keep-out that has not been seen.

    risk(s) = sum over hiding places p of  P(p) * [the route meets p within s metres]

A route meets a thing when it comes within `mission.keep_out_m` with no wall between, and a gap when
it touches its line.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from shapely.geometry.base import BaseGeometry

from agent_node.mapping.grid import CELL
from agent_node.objects.priors import prior_for_phrase
from agent_node.objects.track import BELIEVED
from agent_node.resolving.choice import Choice
from agent_node.resolving.unseen import Unseen
from agent_node.routing.keep_outs import bars_all
from agent_node.routing.route_map import cut_route, route_length
from sightline.geometry import Array, Point
from sightline.instruction import Constraint, Phrase

ACCEPTED_RISK = 0.008  # of one drive

_ROUTE_STRIDE, _PLACE_STRIDE = 2, 3
_FURTHEST_M = 12.0  # a longer drive is judged again from there
_GAP_POINTS, _GAP_REACH_M = 12, 0.2  # a route this near a point of a gap's line meets it
_GAP_M, _NEGLIGIBLE = 3.0, 1e-5  # the widest gap to an unseen end; and a chance not worth a row
_NEARER_M = 0.2  # a place that is in reach already is met only by coming this much nearer
_BODY_M = 0.15  # a thing reaches this far from its hiding place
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


class HidingPlace(NamedTuple):
    middle: Point
    berth: BaseGeometry  # where a route would meet a keep-out that was there


class Hazards:
    def __init__(
        self, choices: Mapping[Constraint, Choice], unseen: Unseen, keep_out_m: float
    ) -> None:
        self._choices, self._unseen, self._keep_out_m = choices, unseen, keep_out_m
        self._terrain = unseen.terrain
        self._rows = {constraint: self._hiding_places(constraint) for constraint in choices}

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
            chances[constraint] = -math.expm1(-float(met.any(axis=0) @ chance))
        return chances

    def beside(self, route: Array) -> Choice:
        """The unseen floor that the route's risk rests on. Its stakes add up to that risk."""
        doubts = Choice()
        for constraint, choice in self._choices.items():
            ends, chance, met = self._meetings(constraint, route[::_ROUTE_STRIDE])
            risky = met.any(axis=0)
            if not risky.any():
                continue
            near = _within(_AROUND_M, self._terrain.xy, ends[risky].reshape(-1, 2))
            stakes = choice.unseen
            if _names_a_thing(constraint):
                stakes = {constraint.phrases[0].name: self._hidden(constraint)}
            total = sum(float(by_place[near].sum()) for by_place in stakes.values())
            for name, by_place in stakes.items():
                scaled = by_place * near * chance[risky].sum() / max(total, 1e-9)
                doubts.unseen[name] = doubts.unseen.get(name, 0.0) + scaled
        return doubts

    def likeliest_on(self, route: Array) -> HidingPlace | None:
        """The patch that most of the route's risk rests on."""
        found: list[tuple[float, HidingPlace]] = []
        for constraint in self._choices:
            ends, chance, met = self._meetings(constraint, route[::_ROUTE_STRIDE])
            if not (risky := met.any(axis=0)).any():
                continue
            ends, chance = ends[risky], chance[risky]
            middles = (ends[:, :2] + ends[:, 2:]) / 2
            near = cdist(middles, middles) < _AROUND_M
            worst = int((near @ chance).argmax())
            patch = shapely.multipoints(ends[near[worst]].reshape(-1, 2)).convex_hull
            reach = _GAP_REACH_M if len(constraint.phrases) == 2 else self._keep_out_m
            place = HidingPlace(tuple(middles[worst].tolist()), patch.buffer(reach + _BODY_M))
            found.append((float(near[worst] @ chance), place))
        return max(found, key=lambda one: one[0])[1] if found else None

    def chance_at(self, place: HidingPlace) -> float:
        """That a keep-out is there, as things stand."""
        rows = np.vstack([np.empty((0, 5)), *self._rows.values()])
        apart = np.linalg.norm((rows[:, :2] + rows[:, 2:4]) / 2 - place.middle, axis=1)
        return float(rows[apart < _AROUND_M, 4].sum())

    def _hiding_places(self, constraint: Constraint) -> Array:
        """Rows of two ends and a chance."""
        if not _names_a_thing(constraint):
            return np.vstack([self._choices[constraint].elsewhere, *self._half_seen(constraint)])
        xy, chance = self._terrain.xy, self._hidden(constraint) * _PLACE_STRIDE
        on_floor = np.column_stack([xy, xy, chance])[::_PLACE_STRIDE]
        return np.vstack([on_floor, self._unpictured_faces(constraint)])

    def _half_seen(self, constraint: Constraint) -> Iterator[Array]:
        """Rows for the gaps from each end that has been seen to wherever the other may hide."""
        if len(constraint.phrases) != 2 or not all(p.is_thing for p in constraint.phrases):
            return
        terrain, stakes = self._terrain, self._choices[constraint].stakes
        xy, share = terrain.xy[::_PLACE_STRIDE], self._open_share(constraint) * _PLACE_STRIDE
        for seen, other in (constraint.phrases, constraint.phrases[::-1]):
            ends = {t: s for t, s in stakes.items() if t.name == seen.name and t.belief > BELIEVED}
            hidden = share * self._expected(other)[::_PLACE_STRIDE] if ends else np.empty(0)
            for end, stake in ends.items():
                near = np.flatnonzero(np.linalg.norm(xy - end.centre, axis=1) < _GAP_M + end.radius)
                near = near[hidden[near] > _NEGLIGIBLE]
                near = near[~terrain.grid.crosses(terrain.walls, xy[near], np.array(end.front))]
                meant = max(stake / max(*ends.values(), 1e-12), _RIVAL_SHARE)
                centres = np.tile(end.centre, (len(near), 1))
                yield np.column_stack([centres, xy[near], meant * hidden[near]])

    def _unpictured_faces(self, constraint: Constraint) -> Array:
        """Rows for the edges of obstacles that only the scan has met. Any may be the thing."""
        terrain, name = self._terrain, constraint.phrases[0].name
        free = terrain.known & ~terrain.occupied
        rows, columns = np.nonzero(terrain.occupied & terrain.derived.near("edge", free, _FACE_M))
        unpictured = self._unseen.coverage.unseen(name, (rows, columns)) > _NEVER_PICTURED
        chance = self._open_share(constraint) * unpictured * CELL / _UNPICTURED_FACE_M
        xy = terrain.grid.centres(rows, columns)
        return np.asarray(np.column_stack([xy, xy, chance])[chance > 0])

    def _open_share(self, constraint: Constraint) -> float:
        """The chance that an unseen thing of the noun would be one to avoid."""
        choice = self._choices[constraint]
        taken = choice.best
        proven = taken and all(thing.evidence.clear_looks(boxed=True) > 1 for thing in taken.things)
        least = 1.0 if bars_all(constraint) else _RIVAL_SHARE if proven else _UNPROVEN_RIVAL_SHARE
        return float(min(max(choice.elsewhere[:, 4].sum(), least), 1.0))

    def _hidden(self, constraint: Constraint) -> Array:
        """For each place, the chance that the thing to avoid is there, unseen."""
        (phrase,), by_patch = constraint.phrases, self._choices[constraint].elsewhere[:, 4]
        meant = self._unseen.spread(phrase.name, by_patch) if len(by_patch) else 0.0
        return np.asarray(np.maximum(meant, self._open_share(constraint) * self._expected(phrase)))

    def _expected(self, phrase: Phrase) -> Array:
        """For each place, the chance that some such thing is there, unseen."""
        unseen, terrain = self._unseen, self._terrain
        expected, prior = unseen.in_places(phrase.name), prior_for_phrase(phrase)
        undetected = unseen.coverage.unseen(phrase.name, terrain.cells)
        cover = (terrain.clearance[terrain.cells] < _BY_OBSTACLE_M) | ~terrain.known[terrain.cells]
        unpictured = cover * np.interp(undetected, _UNPICTURED, (0.0, 1.0))
        if prior is None or prior.place in ("floor", "anywhere"):
            furniture = terrain.occupied & ~terrain.walls
            beside = terrain.derived.near("furniture", furniture, _BY_OBSTACLE_M)[terrain.cells]
            unpictured = np.maximum(unpictured, beside * np.interp(undetected, _SEEN_ONCE, (0, 1)))
        expected = np.maximum(expected, unpictured * terrain.area / _UNPICTURED_FLOOR_M2)
        if prior is None or prior.high < _FLAT_M:
            expected = np.maximum(expected, undetected * terrain.area / _FLOOR_PER_FLAT_THING_M2)
        return np.asarray(expected)

    def _meetings(self, constraint: Constraint, points: Array) -> tuple[Array, Array, Array]:
        """Each hiding place's two ends and chance, and whether each point (row) meets it."""
        rows, terrain = self._rows[constraint], self._terrain
        if len(constraint.phrases) == 2:
            rows = rows[_within(2 * _GAP_M, (rows[:, :2] + rows[:, 2:4]) / 2, points)]
            lines = np.linspace(rows[:, :2], rows[:, 2:4], _GAP_POINTS)
            met = np.any([cdist(points, xy) < _GAP_REACH_M for xy in lines], axis=0)
            return rows[:, :4], rows[:, 4], met
        reach = self._keep_out_m + _BODY_M
        rows = rows[_within(reach, rows[:, :2], points)]
        apart = cdist(points, rows[:, :2])
        met = apart < reach
        point, place = np.nonzero(met)
        walled = terrain.grid.crosses(terrain.walls, points[point], rows[place, :2], _BODY_M)
        met[point, place] = ~walled
        return rows[:, :4], rows[:, 4], met & (~met[0] | (apart < apart[0] - _NEARER_M))


def _within(metres: float, points: Array, others: Array) -> Array:
    """Which points are that near to any of the others. On a large floor, few are in their box."""
    near = ((points > others.min(axis=0) - metres) & (points < others.max(axis=0) + metres)).all(1)
    near[near] = np.isfinite(KDTree(others).query(points[near], distance_upper_bound=metres)[0])
    return np.asarray(near)


def _names_a_thing(constraint: Constraint) -> bool:
    return len(constraint.phrases) == 1 and constraint.phrases[0].is_thing
