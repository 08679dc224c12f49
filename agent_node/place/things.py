"""A place's things, into a mission's memory and out of it."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import numpy as np
from scipy.spatial.distance import cdist

from agent_node.objects import hull
from agent_node.objects.memory import Memory
from agent_node.objects.naming import moves_by_itself
from agent_node.objects.observations import MAY_BE
from agent_node.objects.record import record_of
from agent_node.objects.thing import MappedThing
from agent_node.objects.track import Track
from agent_node.place import fading
from sightline.appearance import IN_THE_PHOTO
from sightline.geometry import Point
from sightline.instruction import Phrase
from sightline.language.labels import label_fits
from sightline.place import Picture, Remembered

_MOST_OF_A_NAME = 30  # that are weighed as candidates, which leaves room for new ones
_KEEP_OUT_BELIEF = 0.4  # enough to steer round it, and too little to count as located
_MOST_GUESSES = 3
_SUITS = 0.5
_LEAST_PRESENCE = 0.35  # one box, and one look that should have shown it again, are under this
_MAY_BE_LIVING = 0.3  # the share of its names

_Chances = dict[MappedThing, float]  # that each bears a name


def recall_things(
    memory: Memory,
    things: Sequence[Remembered],
    asked: Mapping[str, Phrase],
    barred: Collection[str],
    xy: Point,
    now: float,
) -> list[str]:
    """Fill the memory. Returns the names of which there were too many to weigh them all.

    `barred` are the names in keep-outs, which this mission must locate for itself. Call it again
    when a glossary has come, as the things are then matched to the words by how they look.
    """
    memory.things.recall((thing, fading.share_left(thing, now)) for thing in things)
    by_noun = _recalled_by_noun(memory)
    fitting = {name: _fitting(memory, by_noun, name, phrase.noun) for name, phrase in asked.items()}
    crowded = [
        name
        for name in fitting
        if len(fitting[name]) > _MOST_OF_A_NAME
        and not (memory.weighs_all or name in memory.counted)
    ]
    for name, chances in _thinned(fitting, crowded, xy).items():
        most = _KEEP_OUT_BELIEF if name in barred else fading.MOST_BELIEF
        mosts = {thing: fading.MOST_BELIEF if thing.by_user else most for thing in chances}
        memory.recall(name, [(t, min(chance, mosts[t])) for t, chance in chances.items()])
    return crowded


def _recalled_by_noun(memory: Memory) -> dict[str, list[MappedThing]]:
    by_noun = defaultdict(list)
    for thing in memory.things:
        for noun in thing.names if thing.record else ():
            by_noun[noun].append(thing)
    return by_noun


def _fitting(
    memory: Memory, by_noun: Mapping[str, list[MappedThing]], name: str, noun: str
) -> _Chances:
    """The remembered things that may bear the name, with guesses if none of them suits it."""
    named = (thing for known in by_noun if label_fits(known, noun) for thing in by_noun[known])
    if IN_THE_PHOTO in name:  # whatever they were called
        named = (thing for thing in memory.things if thing.record)
    chances = ((thing, memory.things.chance(thing, noun)) for thing in named)
    fitting = {thing: chance for thing, chance in chances if chance >= fading.LEAST_BELIEF}
    return fitting if _will_do(memory, name, fitting) else _guesses(memory, name, noun) | fitting


def _will_do(memory: Memory, name: str, things: Collection[MappedThing]) -> bool:
    """A count takes no guesses."""
    return name in memory.counted or any(_suits(thing, name) > _SUITS for thing in things)


def _thinned(fitting: dict[str, _Chances], crowded: list[str], xy: Point) -> dict[str, _Chances]:
    """The one that is meant is likely to be near the robot, or near a rarer thing of the words."""
    rare = [thing for name in fitting if name not in crowded for thing in fitting[name]]
    focus, thinned = [xy, *(hull.centre(thing.hull)[:2] for thing in rare)], dict(fitting)
    for name in crowded:
        pairs = list(fitting[name].items())
        apart = cdist([hull.centre(thing.hull)[:2] for thing, _ in pairs], focus).min(axis=1)
        thinned[name] = dict(pairs[i] for i in np.argsort(apart, kind="stable")[:_MOST_OF_A_NAME])
    return thinned


def _guesses(memory: Memory, name: str, noun: str) -> _Chances:
    """The few that look most like it. The place says that their rooms have been searched."""
    embedded = (thing for thing in memory.things if thing.record and thing.is_embedded)
    chances = {thing: memory.things.chance(thing, noun) for thing in embedded}
    best = heapq.nlargest(_MOST_GUESSES, chances, key=lambda t: chances[t] * _suits(t, name))
    return {thing: chances[thing] for thing in best if chances[thing] >= MAY_BE}


def _suits(thing: MappedThing, name: str) -> float:
    return 1.0 if (told := thing.suits(name)) is None else told


def worth_keeping(memory: Memory, now: float) -> tuple[tuple[Remembered, ...], list[Picture]]:
    """Every whole thing that is believed and stays put, and the new crops of those."""
    tracks, records, crops = defaultdict(list), [], list[Picture]()
    for track in memory.tracks():
        tracks[track.thing].append(track)
    for thing in memory.things:
        if _lasts(thing, memory) if thing.changed else thing.presence >= fading.LEAST_BELIEF:
            records.append(_with_words(record_of(thing, now), tracks[thing]))
            crops += (crop.model_copy(update={"thing": thing.id}) for crop in thing.crops)
    return tuple(records), crops


def _lasts(thing: MappedThing, memory: Memory) -> bool:
    if thing.presence < _LEAST_PRESENCE:
        return False
    living = sum(share for name, share in thing.names.items() if moves_by_itself(name))
    return living < _MAY_BE_LIVING and not (thing.is_background or memory.things.whole_of(thing))


def _with_words(record: Remembered, tracks: Sequence[Track]) -> Remembered:
    """Add what the model said of its crop, and of names such as "red chair"."""
    for track in tracks:
        if track.pictures:
            verdict = track.evidence.verdict
            suits = {track.name: track.suits > _SUITS} if _is_lasting_word(track) else {}
            checked = verdict.fits if verdict else record.checked
            record = record.model_copy(update={"suits": record.suits | suits, "checked": checked})
    return record


def _is_lasting_word(track: Track) -> bool:
    """The next mission's photo will be another."""
    return track.judged and IN_THE_PHOTO not in track.name
