"""Joins two changes to one place, such as a mission's and a user's, so that neither is lost."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from agent_node.place.packing import overlay, pack, unpack
from sightline.grammar.spelling import as_written
from sightline.place import Place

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
    return Place(
        floor=floor,
        things=_merged(base.things, mine.things, theirs.things, lambda t: (t.noun, t.position)),
        searches=_merged(base.searches, mine.searches, theirs.searches, lambda s: s.name),
        rooms=_merged(base.rooms, mine.rooms, theirs.rooms, lambda word: word.xy),
        names=_merged(base.names, mine.names, theirs.names, lambda n: as_written(n.name)),
        ruled_out=_merged(base.ruled_out, mine.ruled_out, theirs.ruled_out, lambda one: one),
        errand=theirs.errand if mine.errand == base.errand else mine.errand,
    )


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
