"""The baseline's choice of object: one clause, judged on what is in hand, with no waiting."""

import math
from itertools import product

from agent_node.objects.memory import Memory
from agent_node.objects.track import BELIEVED, Track, binding_nearer
from agent_node.reference_resolution.choice import Choice, Option
from agent_node.reference_resolution.unseen import Unseen
from sightline.instruction import Constraint, Phrase
from sightline.language.relations import relation_holds, resolve_relation
from sightline.records import Lift

SIZE_GATE_M = (0.15, 4.0)
DEMOTED = 0.55  # enough to drive at, and too little to stop at
_MOST_CANDIDATES = 12
_SUITS = 0.5  # the least `Track.suits` that is not demoted
_NONE_UNSEEN = 0.05  # the odds that no such thing is left to find


def passes_size_gate(lift: Lift, use_class_prior: bool) -> bool:
    """With priors, the noun says what is too small, and that only demotes."""
    low, high = SIZE_GATE_M
    return (use_class_prior or low <= lift.height) and lift.height <= high


def bind(
    constraint: Constraint, held: Option | None, memory: Memory, unseen: Unseen, max_m: float
) -> Choice:
    """Choose for a constraint. `held` is its binding so far."""
    per_phrase = [_rank(phrase, memory, max_m) for phrase in constraint.phrases]
    options = [
        Option(things, min(scores), min(scores), min(scores))
        for things, scores in (zip(*picks, strict=True) for picks in product(*per_phrase))
        if len(set(things)) == len(things)
    ]
    if len(per_phrase) == 2:
        options.sort(key=lambda o: math.dist(o.things[0].centre, o.things[1].centre))
    options.sort(key=lambda option: -option.confidence)
    if held and options and _keeps_binding(held, options[0], memory):
        options.insert(0, held)
    names = {phrase.name for phrase in constraint.phrases}
    expected = {name: unseen.by_vertex(name) for name in sorted(names)}
    return Choice(options, {name: e / (e.sum() + _NONE_UNSEEN) for name, e in expected.items()})


def _keeps_binding(held: Option, new: Option, memory: Memory) -> bool:
    """A binding gives way to one that is not demoted, or that was read from closer by."""
    if held.confidence < new.confidence or held.things == new.things:
        return False
    if not all(thing in memory and thing.belief > BELIEVED for thing in held.things):
        return False
    pairs = zip(new.things, held.things, strict=True)
    return held.confidence > new.confidence or not all(
        one is other or binding_nearer(one.best, other.best) for one, other in pairs
    )


def _rank(phrase: Phrase, memory: Memory, max_m: float) -> list[tuple[Track, float]]:
    """The candidates, the best first, each with 1 or `DEMOTED`."""
    candidates = sorted(_believed(phrase, memory), key=lambda track: track.best.lift.range)
    del candidates[_MOST_CANDIDATES:]
    holds = dict.fromkeys(candidates, True)
    for relation in phrase.relations[:1]:
        anchors = [t.position for anchor in relation.anchors for t in _believed(anchor, memory)]
        best = resolve_relation(relation.kind, [track.position for track in candidates], anchors)
        if best is not None:
            candidates.insert(0, candidates.pop(best))
        holds = {t: relation_holds(relation.kind, t.position, anchors, max_m) for t in candidates}
    return [(t, 1.0 if holds[t] and t.likely and t.suits > _SUITS else DEMOTED) for t in candidates]


def _believed(phrase: Phrase, memory: Memory) -> list[Track]:
    return [track for track in memory.of(phrase.name) if track.belief > BELIEVED]
