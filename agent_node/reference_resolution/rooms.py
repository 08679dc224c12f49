"""Settle which room a phrase means, and say where to look while that is open.

A room's fit f is the probability of its kind (`rooms.kinds`), times that of each clause. The
sentence says that there is such a room, though it may be unseen (u), or the speaker mistaken (e):

    confidence(i) = f(i) / (1 - (1 - u) (1 - e) prod over rooms j of (1 - f(j)))

A room is found by its telling things, so the search for it is a search for those.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry
from shapely.ops import substring

from agent_node.objects.track import Track
from agent_node.place.names import find_name
from agent_node.reference_resolution import named, room_words
from agent_node.reference_resolution.asked_room import SURE_FIT, AskedRoom
from agent_node.reference_resolution.choice import Choice, Option
from agent_node.reference_resolution.room_words import kind_of
from agent_node.reference_resolution.unseen import Unseen
from agent_node.rooms.floor_plan import FloorPlan
from agent_node.rooms.layout import NAMED, Layout, front_of
from agent_node.rooms.usual import telling_nouns
from sightline.geometry import Array, Point
from sightline.instruction import Constraint, Phrase, Relation
from sightline.language.rooms import ANY_ROOM

_MISTAKEN = 0.3  # e
_LEAST_FIT = 0.3  # for a room to be an option
_MOST_OPTIONS = 8
_NONE_LEFT = 0.3  # the expected number of a telling thing at which an unseen room is even odds
_NEAR_M = 2.5  # from a room's edge, where "near" is even odds
_BETWEEN_M = 1.0  # the floor between two rooms reaches this far into each
_PART_EDGE_M = 0.5  # round one part of an open-plan room
_NAMES_SHOWN = 3
_GAP_M, _BARRED_GAP_M = 0.5, 0.15  # to each side of the line between two named places
_OFF_THE_LINE = 2.5  # a thing is "between" them within a distance this many times less than "near"
_BEYOND_M = 3.0  # how far the floor outside a named region is taken to reach


class Rooms:
    """`start` is where the leg began, and `thing` resolves a phrase that names no room."""

    def __init__(
        self, layout: Layout, unseen: Unseen, start: Point, thing: Callable[[Phrase], Choice]
    ) -> None:
        self._layout, self._plan, self._unseen = layout, layout.plan, unseen
        self._start, self._thing = start, thing

    @property
    def plan(self) -> FloorPlan:
        return self._plan

    def choose(self, constraint: Constraint) -> Choice:
        """For a constraint that `is_about_a_room`."""
        phrases = constraint.phrases
        is_named = any(phrase.is_named for phrase in phrases)
        if constraint.kind == "leave_room" and is_named:
            return self._out_of(phrases[0])
        if constraint.kind == "leave_room":
            return self._way_out(kind_of(phrases[0]) if phrases else ANY_ROOM)
        if len(phrases) == 2:
            return self._between(constraint)
        choice = self._resolve(phrases[0])
        if constraint.kind == "avoid_near":  # there may be another, and it is barred too
            kind = kind_of(phrases[0])
            choice.elsewhere = self._unexplored(kind)
            self._look_for(choice, kind, self._hidden(kind))
        return choice

    def holding(self, phrase: Phrase, tracks: list[Track]) -> Array:
        """For each track, then each unseen patch, the chance that it is in the phrase's room."""
        xy = np.vstack([*map(front_of, tracks), self._unseen.patch_xy])
        here = self._plan.at(xy) == self._plan.at(self._start)
        if room_words.means_this_room(phrase):
            return np.asarray(1.0 * here)
        barred = here & room_words.means_another_room(phrase)
        return np.asarray(self._layout.chance_at(kind_of(phrase), xy) * ~barred)

    def asked_about(self, phrase: Phrase, tracks: list[Track]) -> tuple[Array, Array]:
        """The same for a question, which takes its room for granted; and that by vertex."""
        room = AskedRoom(phrase, self._layout, self._unseen, self._start)
        things, floor = room.chance_at(np.reshape([*map(front_of, tracks)], (-1, 2))), room.floor
        return np.concatenate([things, self._unseen.share_on(phrase.name, floor)]), floor

    def likelihood(self, relation: Relation, tracks: list[Track]) -> tuple[Array, float]:
        """Of a clause about a room or a name, by track and then patch, and the confidence in it."""
        xy = np.vstack([*(track.centre for track in tracks), self._unseen.patch_xy])
        first = relation.anchors[0]
        if first.is_named and relation.kind not in ("near", "between", "far"):
            region = self._floor_of(first, whole_room=relation.kind == "in")
            return named.inside(region, tracks, self._unseen), 1.0
        return self._nearness_to(relation.anchors, xy)

    def _nearness_to(self, anchors: Sequence[Phrase], xy: Array) -> tuple[Array, float]:
        """To one anchor, or to both. Between named places, it is to the line that joins them."""
        sides = [side for anchor in anchors if (side := self._resolve(anchor).best)]
        if len(sides) < len(anchors):
            return np.ones(len(xy)), 0.0
        shapes, points = [*map(_shape, sides)], shapely.points(xy)
        if len(shapes) == 2 and any(anchor.is_named for anchor in anchors):
            apart = [_OFF_THE_LINE * shapely.distance(shapely.shortest_line(*shapes), points)]
        else:
            apart = [shapely.distance(shape, points) for shape in shapes]
        sure = np.prod([side.confidence for side in sides])
        return np.prod(nearness(np.array(apart)), axis=0), float(sure)

    def distances(self, anchor: Phrase, xy: Array) -> tuple[Array, float]:
        """From each point to what a phrase most likely means, and the confidence in that."""
        if (best := self._resolve(anchor).best) is None:
            return np.zeros(len(xy)), 0.0
        return np.asarray(shapely.distance(_shape(best), shapely.points(xy))), best.confidence

    def add_doubts(self, choice: Choice, constraint: Constraint) -> None:
        """A thing's answer rests on the rooms that it speaks of, as far as those are in doubt."""
        doubt = 1 - (choice.best.confidence if choice.best else 0.0)
        for phrase in constraint.walk():
            if kind := kind_of(phrase):
                found = self._layout.chance(kind)[1:].max(initial=0.0)
                self._look_for(choice, kind, doubt * (1 - found) * self._hidden(kind))

    def _resolve(self, phrase: Phrase) -> Choice:
        if phrase.is_named:
            name = find_name(self._layout.names, phrase)
            return _sure_of(named.shape_of(name), name.name)
        if not phrase.is_room:
            return self._thing(phrase)
        kind, fit = kind_of(phrase), self._fit(phrase)
        anchors = []
        for relation in sorted(phrase.relations, key=lambda r: r.is_superlative):
            for anchor in map(self._resolve, relation.anchors):
                fit *= self._suits(relation, anchor, fit, phrase.qualifier.startswith("with"))
                anchors.append(anchor)
        hidden = self._hidden(kind)
        confidence = fit / (1 - (1 - hidden) * (1 - _MISTAKEN) * np.prod(1 - fit))
        rooms = self._ranked(phrase, fit)
        choice = Choice([self._option(r, kind, float(fit[r]), float(confidence[r])) for r in rooms])
        doubt = 1 - (choice.best.confidence if choice.best else 0.0)
        if kind != ANY_ROOM or not anchors:
            self._look_for(choice, kind, doubt * hidden)
        if rooms:
            choice.stakes = dict.fromkeys(self._layout.telling(rooms[0], kind)[:1], doubt)
        for anchor in anchors:
            _add_stakes(choice, anchor, doubt)
        return choice

    def _fit(self, phrase: Phrase) -> Array:
        """By room, before the phrase's clauses."""
        kind, here = kind_of(phrase), self._plan.at(self._start)
        fit = self._layout.chance(kind).copy()
        if room_words.means_this_room(phrase):
            fit = 1.0 * (np.arange(len(fit)) == here)
        elif room_words.means_another_room(phrase):
            fit[here] = 0.0
            if kind == ANY_ROOM:
                fit[self._layout.chance("hallway") > NAMED] = 0.0
        fit[0] = 0.0
        return fit

    def _suits(self, relation: Relation, anchor: Choice, fit: Array, within: bool) -> Array:
        """By room, the likelihood of one clause. `within` is for "the room with the piano"."""
        plan, missing = self._plan, np.ones(len(fit))
        rivals = np.flatnonzero(fit > _LEAST_FIT)
        outlines = [plan.outline(room) for room in rivals.tolist()]
        for option in anchor.options[:_MOST_OPTIONS] if len(rivals) else ():
            spot = front_of(option.things[0]) if option.things else option.position[:2]
            inside = rivals == plan.at(spot)
            apart = shapely.distance(_shape(option), outlines) + ~inside * _PART_EDGE_M
            itself = inside & (option.region is not None and not relation.anchors[0].is_named)
            if relation.is_superlative:
                order = np.where(itself, np.inf, -apart if relation.kind == "farthest" else apart)
                holds = option.confidence * ((order[:, None] > order).sum(1) == relation.nth - 1)
            elif relation.kind == "far":
                holds = option.confidence * (1 - nearness(apart))
            elif within or relation.kind not in ("near", "between"):
                holds = option.fit * inside
            else:
                holds = option.fit * nearness(apart)
            missing[rivals] *= 1 - holds * ~itself
        return 1 - missing

    def _ranked(self, phrase: Phrase, fit: Array) -> list[int]:
        plan, words = self._plan, set(phrase.attributes)
        order = plan.distances(self._start) * (-1 if phrase.from_robot == "farthest" else 1)
        if words & (room_words.LARGE | room_words.SMALL):
            order = plan.areas * (-1 if words & room_words.LARGE else 1)
        rooms = np.lexsort((order, -np.minimum(fit, SURE_FIT)))[:_MOST_OPTIONS]
        return [int(room) for room in rooms if fit[room] > _LEAST_FIT]

    def _option(self, room: int, kind: str, fit: float, confidence: float) -> Option:
        option = Option((), confidence, confidence, fit, region=self._layout.region(room, kind))
        label = "the {} at ({:.1f}, {:.1f})".format(kind, *option.position)
        if names := list(dict.fromkeys(thing.name for thing in self._layout.telling(room, kind))):
            label += f" (by its {', '.join(names[:_NAMES_SHOWN])})"
        return replace(option, label=label)

    def _way_out(self, kind: str) -> Choice:
        """The floor next door to the room that the leg began in."""
        layout, plan = self._layout, self._plan
        here = int(plan.at(self._start))
        called = layout.kinds_of(here)
        beyond = [plan.outline(room) for room in plan.neighbours(here)] if here else []
        if kind in called and len(called) > 1:
            beyond.append(plan.outline(here) - layout.region(here, kind).buffer(_PART_EDGE_M))
        elif kind != ANY_ROOM and called and kind not in called:
            beyond = [plan.outline(here)]  # it is outside already
        if (region := shapely.union_all(beyond)).is_empty:
            return self._look_for(Choice(), ANY_ROOM, self._hidden(ANY_ROOM))
        return _sure_of(region, f"outside the {kind}")

    def _floor_of(self, phrase: Phrase, whole_room: bool) -> BaseGeometry:
        return named.floor_of(find_name(self._layout.names, phrase), self._layout, whole_room)

    def _out_of(self, phrase: Phrase) -> Choice:
        """The floor round a named region, and under a robot that is outside it already."""
        region = self._floor_of(phrase, whole_room=True)
        around = (region | shapely.Point(self._start)).convex_hull.buffer(_BEYOND_M)
        return _sure_of(around - region, f"outside {phrase.text}")

    def _between(self, constraint: Constraint) -> Choice:
        """The floor where two rooms meet, or that parts them."""
        phrases = constraint.phrases
        choice, sides = Choice(), [self._resolve(phrase) for phrase in phrases]
        for side in sides:
            _add_stakes(choice, side, 1.0)
        one = sides[0].best
        other = next((o for o in sides[1].options if one and o.position != one.position), None)
        if one and other:
            region = _gap(_shape(one), _shape(other), constraint)
            sure, fit = one.confidence * other.confidence, one.fit * other.fit
            label = f"the floor between {phrases[0].text} and {phrases[1].text}"
            choice.options.append(Option((), sure, sure, fit, region=region, label=label))
        return choice

    def _unexplored(self, kind: str) -> Array:
        """Just inside each doorway, the chance that unseen things make it such a room."""
        plan, costmap = self._plan, self._unseen.costmap
        rooms = plan.under(costmap.xy[self._unseen.entry])
        left = np.bincount(rooms, self._expected(kind), len(plan.areas))
        left[plan.at(costmap.start)] = 0.0
        behind, _, xy = plan.entrances
        return np.column_stack([xy, xy, -np.expm1(-left[behind])])

    def _look_for(self, choice: Choice, kind: str, stake: float) -> Choice:
        """Put a share of the answer on the unseen things that would tell such a room."""
        expected = {noun: self._unseen.by_vertex(noun) for noun in telling_nouns(kind)}
        total = sum(float(vertices.sum()) for vertices in expected.values()) + 1e-9
        _add_stakes(choice, Choice(unseen=expected), stake / total)
        return choice

    def _expected(self, kind: str) -> Array:
        return np.asarray(np.mean([self._unseen.by_vertex(n) for n in telling_nouns(kind)], axis=0))

    def _hidden(self, kind: str) -> float:
        """The probability that the things that would tell such a room are still unseen."""
        left = self._expected(kind).sum()
        return float(left / (left + _NONE_LEFT))


def nearness(metres: Array) -> Array:
    """The likelihood of "near" a room, so far from its edge."""
    return np.asarray(1 / (1 + (metres / _NEAR_M) ** 4))


def _gap(one: BaseGeometry, other: BaseGeometry, constraint: Constraint) -> BaseGeometry:
    """Rooms face each other along a wall. A named spot has only the line to the other side."""
    line = shapely.shortest_line(one, other)
    if (one.area and other.area) or not line.length:
        reach = line.length + _BETWEEN_M
        return one.buffer(reach) & other.buffer(reach)
    if constraint.kind == "avoid_between":
        return line.buffer(_BARRED_GAP_M)
    return substring(line, 0.25, 0.75, normalized=True).buffer(_GAP_M)


def _sure_of(region: BaseGeometry, label: str) -> Choice:
    return Choice([Option((), 1.0, 1.0, 1.0, region=region, label=label)])


def _shape(option: Option) -> BaseGeometry:
    return option.region or option.things[0].footprint


def _add_stakes(choice: Choice, part: Choice, share: float) -> None:
    for name, stakes in part.unseen.items():
        choice.unseen[name] = choice.unseen.get(name, 0.0) + share * stakes
    for thing, stake in part.stakes.items():
        choice.stakes[thing] = choice.stakes.get(thing, 0.0) + share * stake
