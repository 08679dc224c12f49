"""A user's changes to a place."""

import math
from collections.abc import Iterable

from agent_node.objects.coverage import IN_PASSING
from sightline.errors import InputError
from sightline.geometry import Point
from sightline.grammar.names import Names
from sightline.grammar.spelling import as_written, name_key, plain_words, without_label
from sightline.language.labels import label_fits
from sightline.place import Name, Place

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


def without(place: Place, words: str, near: Point | None = None) -> Place:
    """Less the name, or else every thing of that noun, or only the one nearest a spot."""
    key = as_written(words)
    same = [name.name for name in place.names if name_key(name.name) == name_key(words)]
    if near is None and (name := Names(same).meant_by(words)):
        return place.model_copy(update={"names": tuple(n for n in place.names if n.name != name)})
    numbered = without_label(plain_words(words)) != plain_words(
        words
    )  # "table 9" is not all tables
    going = [thing for thing in place.things if label_fits(thing.noun, key) and not numbered]
    if near:
        going = [
            thing for thing in going if math.dist(thing.position[:2], near) < _NEAR_M + thing.radius
        ]
        going = sorted(going, key=lambda thing: math.dist(thing.position[:2], near))[:1]
    if not going:
        raise InputError(f'the place has no name or thing "{words}"{" there" if near else ""}')
    nouns, ids = {thing.noun for thing in going}, set(map(id, going))
    # Or the robot would go on thinking that it had looked there, and found none.
    searches = [
        search
        for search in place.searches
        if search.name != IN_PASSING and not any(label_fits(noun, search.name) for noun in nouns)
    ]
    things = [thing for thing in place.things if id(thing) not in ids]
    return place.model_copy(update={"things": tuple(things), "searches": tuple(searches)})
