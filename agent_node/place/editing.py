"""A user's changes to a place."""

import math
from collections.abc import Iterable

from agent_node.objects.coverage import IN_PASSING
from sightline.errors import InputError
from sightline.geometry import Point
from sightline.grammar.names import Names
from sightline.grammar.spelling import as_written, name_key, plain_words, without_label
from sightline.language.labels import label_fits
from sightline.place import Name, Place, Remembered

_NEAR_M = 1.0


def with_names(place: Place, names: Iterable[Name]) -> Place:
    """A name that it has already is moved. Another spelling of it may be a slip, and is refused."""
    kept = {as_written(name.name): name for name in place.names}
    spelt = {name_key(name.name): name.name for name in place.names}
    for name in names:
        twin = spelt.setdefault(name_key(name.name), name.name)
        if twin != name.name and as_written(name.name) not in kept:
            raise InputError(
                f'"{name.name}" is said like "{twin}", which the place has: '
                "spell it so to move it, or forget it first"
            )
        kept[as_written(name.name)] = name
    return place.model_copy(update={"names": tuple(kept.values())})


def without_map(place: Place) -> Place:
    """Only its names. All the rest was placed on that map."""
    return Place(names=place.names)


def without(place: Place, words: str, near: Point | None) -> Place:
    """Less the name, or else every thing of that noun, or only the one nearest a spot."""
    same = [name.name for name in place.names if name_key(name.name) == name_key(words)]
    if near is None and (name := Names(same).meant_by(words)):
        return place.model_copy(update={"names": tuple(n for n in place.names if n.name != name)})
    going = _things_called(place, words)
    if near:
        going = _nearest(going, near)
    if not going:
        raise InputError(f'the place has no name or thing "{words}"{" there" if near else ""}')
    return _without_things(place, going)


def _things_called(place: Place, words: str) -> list[Remembered]:
    if without_label(plain_words(words)) != plain_words(words):
        return []  # "table 9" is not all tables
    noun = as_written(words)
    return [thing for thing in place.things if label_fits(thing.noun, noun)]


def _nearest(things: list[Remembered], spot: Point) -> list[Remembered]:
    """One of them, or none if none is by the spot."""

    def apart(thing: Remembered) -> float:
        return math.dist(thing.position[:2], spot)

    return sorted((one for one in things if apart(one) < _NEAR_M + one.radius), key=apart)[:1]


def _without_things(place: Place, going: list[Remembered]) -> Place:
    """The searches for them go too, or the robot would think that it had looked and found none."""
    nouns, ids = {thing.noun for thing in going}, set(map(id, going))
    searches = [
        search
        for search in place.searches
        if search.name != IN_PASSING and not any(label_fits(noun, search.name) for noun in nouns)
    ]
    things = [thing for thing in place.things if id(thing) not in ids]
    return place.model_copy(update={"things": tuple(things), "searches": tuple(searches)})
