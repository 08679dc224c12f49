"""Joins two changes to one place, such as a mission's and a user's, so that neither is lost."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from agent_node.objects.association import same_things
from agent_node.objects.record import record_of
from agent_node.objects.thing import MappedThing
from agent_node.place.corrections import corrected
from agent_node.place.limits import within_limits
from agent_node.place.packing import overlay, pack, unpack
from sightline.grammar.spelling import as_written
from sightline.place import Place, Remembered

T = TypeVar("T")


def merge(base: Place, mine: Place, theirs: Place) -> Place:
    """`theirs`, with the changes that lead from `base` to `mine`."""
    if mine is base or (base.floor and not theirs.floor):  # they have had everything forgotten
        return theirs
    if theirs is base:
        return mine
    floor = theirs.floor if mine.floor == base.floor else mine.floor
    if mine.floor and theirs.floor and base.floor not in (mine.floor, theirs.floor):
        floor = pack(overlay([unpack(theirs.floor), unpack(mine.floor)]))
    things, ids = _things(base, mine, theirs)
    had = set(base.crops)
    crops = (
        c.model_copy(update={"thing": ids.get(c.thing, c.thing)})
        for c in mine.crops
        if c not in had
    )
    merged = Place(
        floor=floor,
        things=things,
        crops=(*theirs.crops, *crops),
        searches=_merged(base.searches, mine.searches, theirs.searches, lambda s: s.name),
        rooms=_merged(base.rooms, mine.rooms, theirs.rooms, lambda word: word.xy),
        names=_merged(base.names, mine.names, theirs.names, lambda n: as_written(n.name)),
        ruled_out=_merged(base.ruled_out, mine.ruled_out, theirs.ruled_out, lambda one: one),
        errand=theirs.errand if mine.errand == base.errand else mine.errand,
        corrections=theirs.corrections,  # only a user changes these, and never through a merge
        room_kinds=theirs.room_kinds,
    )
    return within_limits(corrected(merged))


def _things(
    base: Place, mine: Place, theirs: Place
) -> tuple[tuple[Remembered, ...], dict[str, str]]:
    """A thing that both have newly seen is kept once. The ids say which of theirs mine became."""
    things = {t.id: t for t in _merged(base.things, mine.things, theirs.things, lambda t: t.id)}
    old, my_ids, their_ids = ({thing.id for thing in p.things} for p in (base, mine, theirs))
    my_new, their_new = (
        [MappedThing.recalled(thing, 1.0, None) for thing in place.things if thing.id not in known]
        for place, known in ((mine, old | their_ids), (theirs, old | my_ids))
    )
    ids = {}
    for one, other in same_things(my_new, their_new):
        ids[one.id] = other.id
        other.record = max(things.pop(one.id), things[other.id], key=lambda t: t.seen)
        other.absorb(one)
        things[other.id] = record_of(other, 0.0)
    return tuple(things.values()), ids


def _merged(
    base: Iterable[T], mine: Iterable[T], theirs: Iterable[T], key: Callable[[T], Hashable]
) -> tuple[T, ...]:
    old, new, result = ({key(one): one for one in side} for side in (base, mine, theirs))
    for removed in old.keys() - new.keys():
        result.pop(removed, None)
    for name, one in new.items():
        if name not in old or (one is not old[name] and one != old[name] and name in result):
            result[name] = one
    return tuple(result.values())
