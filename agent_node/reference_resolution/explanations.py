"""Where things are, in words: one that was asked for, or what there is instead."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
import shapely

from agent_node.objects.extent import underside
from agent_node.objects.memory import Memory
from agent_node.objects.track import Track
from sightline.geometry import Point
from sightline.instruction import Phrase, Relation
from sightline.language.read_back import phrase_words

_LISTED = 8
_FOUND_BELIEF, _NEAR_M = 0.5, 1.5
# One thing stands on another if it is over it in plan, and its bottom is about at the other's top.
# The first is loose, as a counter may be known only by its front.
_OVER_M, _ON_M, _OFF_THE_FLOOR_M = 0.4, 0.25, 0.2


def found_instead(phrase: Phrase, memory: Memory) -> str:
    """Such as "the only kettle is on the counter, 3.1 m from the dining table"."""
    if lacking := [p.name for p in phrase.walk() if not (p.is_named or _found(p, memory))]:
        return f"no {' and no '.join(dict.fromkeys(lacking))} was found"
    told = (
        _tell(p, relation, memory)
        for p in phrase.walk()
        for relation in p.relations
        if relation.kind != "facing"
        if not (relation.is_superlative or any(anchor.is_named for anchor in relation.anchors))
    )
    unsuited = (
        f"no {p.name} that was found is {phrase_words(p)}" for p in phrase.walk() if p.picks
    )
    return "; ".join([*told, *unsuited])


def whereabouts(thing: Track, memory: Memory, start: Point) -> str:
    """Such as "it is on the desk, near the window, 4.2 m from where the robot started"."""
    support = support_of(thing, memory)
    others = (t for t in memory if t.belief > _FOUND_BELIEF and t.name != thing.name)
    gaps = {t: thing.footprint.distance(t.footprint) for t in others if t is not support}
    nearest = min((t for t in gaps if gaps[t] < _NEAR_M), key=gaps.__getitem__, default=None)
    bottom = underside(thing)
    height = f"{bottom:.1f} m up" if bottom > _OFF_THE_FLOOR_M else "on the floor"
    parts = [
        f"on the {support.name}" if support else height,
        f"near the {nearest.name}" if nearest else "",
        f"{math.dist(thing.centre, start):.1f} m from where the robot started",
    ]
    return f"it is {', '.join(filter(None, parts))}"


def _tell(phrase: Phrase, relation: Relation, memory: Memory) -> str:
    """Where the thing that comes nearest to suiting one clause is."""
    subject, anchors = phrase, relation.anchors
    if relation.kind == "supports":  # it is the thing on top that is somewhere else
        subject, anchors = anchors[0], (phrase,)
    things, marks = _found(subject, memory), [_found(anchor, memory) for anchor in anchors]
    shapes = [track.footprint for track in marks[0]]
    what = f"the {'nearest ' * (len(shapes) > 1)}{anchors[0].name}"
    if relation.kind == "between":
        shapes = [shapely.LineString([a.centre, b.centre]) for a in marks[0] for b in marks[1]]
        what = f"the line between the {anchors[0].name} and the {anchors[1].name}"
    distances = [min(shapely.distance(thing.footprint, shapes)) for thing in things]
    thing = things[int(np.argmin(distances))]
    which = f"the only {subject.name}"
    if len(things) > 1:
        which = f"the nearest {subject.name}, of {len(things)},"
    support = support_of(thing, memory)
    where = f"on the {support.name}, " if support else ""
    return f"{which} is {where}{min(distances):.1f} m from {what}"


def _found(phrase: Phrase, memory: Memory) -> list[Track]:
    return [track for track in memory.of(phrase.name) if track.belief > _FOUND_BELIEF]


def support_of(thing: Track, others: Iterable[Track]) -> Track | None:
    """The one of those that it stands on, if any."""
    under = [
        other
        for other in others
        if other.footprint.distance(shapely.Point(thing.centre)) < _OVER_M
        if other.belief > _FOUND_BELIEF and other.name != thing.name
        if thing.bottom > _OFF_THE_FLOOR_M and abs(thing.bottom - other.top) < _ON_M
        if other.bottom < thing.bottom - _OFF_THE_FLOOR_M
    ]
    return max(under, key=lambda other: other.belief, default=None)


def listed_places(places: Sequence[Point]) -> str:
    listed = ", ".join(f"({x:.1f}, {y:.1f})" for x, y in places[:_LISTED])
    return f", at {listed}{', ...' * (len(places) > _LISTED)}" if places else ""
