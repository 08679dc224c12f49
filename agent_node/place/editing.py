"""A user's changes to a place."""

import math
from collections.abc import Collection, Iterable

from agent_node.objects.coverage import IN_PASSING
from agent_node.place.names import check_zone
from sightline.errors import InputError
from sightline.geometry import Point
from sightline.grammar.aliases import alias_key
from sightline.grammar.names import Names
from sightline.grammar.spelling import as_written, joined, name_key, plain_words, without_label
from sightline.language.labels import label_fits
from sightline.place import Name, Place, Remembered

_NEAR_M = 1.0


def with_names(place: Place, names: Iterable[Name]) -> Place:
    """A name that it has already is moved, and keeps its aliases.

    Another spelling of it may be a slip, and is refused.
    """
    kept = {as_written(name.name): name for name in place.names}
    spelt = {name_key(name.name): name.name for name in place.names}
    for name in names:
        twin = spelt.setdefault(name_key(name.name), name.name)
        if twin != name.name and as_written(name.name) not in kept:
            raise InputError(
                f'"{name.name}" is said like "{twin}", which the place has: '
                "spell it so to move it, or forget it first"
            )
        old = kept.get(as_written(name.name))
        kept[as_written(name.name)] = _in_place_of(old, name) if old else name
        if name.no_go:
            check_zone(name)
    _refuse_shared_words(kept.values())
    return place.model_copy(update={"names": tuple(kept.values())})


def stored_name(place: Place, words: str) -> Name | None:
    """The name that is spelt so, or that has that alias."""
    same = {name.name: name for name in place.names if name_key(name.name) == name_key(words)}
    if meant := Names(same).meant_by(words):
        return same[meant]
    return next((name for name in place.names if _alias_of(name, words)), None)


def with_changed_name(place: Place, old: Name, **changes: object) -> Place:
    names = (name.model_copy(update=changes) if name == old else name for name in place.names)
    return place.model_copy(update={"names": tuple(names)})


def _in_place_of(old: Name, new: Name) -> Name:
    """A plain name never lifts a zone, or moves one."""
    if old.no_go and not new.no_go and new.region != old.region:
        raise InputError(f'"{old.name}" is a no-go zone: `bar` moves it, and `unbar` lifts it')
    aliases = {alias_key(alias): alias for alias in (*old.aliases, *new.aliases)}
    changes = {"aliases": tuple(aliases.values()), "no_go": old.no_go or new.no_go}
    return new.model_copy(update=changes)


def _refuse_shared_words(names: Collection[Name]) -> None:
    owners = {name_key(name.name): name for name in names}
    for name in names:
        for alias in name.aliases:
            for key in (name_key(alias), joined(alias_key(alias))):
                if (owner := owners.setdefault(key, name)) is not name:
                    raise InputError(
                        f'"{alias}" cannot mean both "{name.name}" and "{owner.name}": '
                        "forget one of them first"
                    )


def _alias_of(name: Name, words: str) -> str | None:
    key = alias_key(words) if name.aliases and any(map(str.isalnum, words)) else None
    return next((alias for alias in name.aliases if alias_key(alias) == key), None)


def without_map(place: Place) -> Place:
    """Only its names. All the rest was placed on that map."""
    return Place(names=place.names)


def without(place: Place, words: str, near: Point | None) -> Place:
    """Less the name or alias, or else every thing of that noun, or only the one nearest a spot."""
    if near is None and (name := stored_name(place, words)):
        if (alias := _alias_of(name, words)) and name_key(words) != name_key(name.name):
            aliases = tuple(other for other in name.aliases if other != alias)
            return with_changed_name(place, name, aliases=aliases)
        if name.no_go:
            raise InputError(f'"{name.name}" is a no-go zone: lift it first, with `unbar`')
        return place.model_copy(update={"names": tuple(n for n in place.names if n != name)})
    going = things_called(place, words)
    if near:
        going = nearest(going, near)
    if not going:
        raise InputError(f'the place has no name or thing "{words}"{" there" if near else ""}')
    return _without_things(place, going)


def things_called(place: Place, words: str) -> list[Remembered]:
    if without_label(plain_words(words)) != plain_words(words):
        return []  # "table 9" is not all tables
    noun = as_written(words)
    return [thing for thing in place.things if label_fits(thing.noun, noun)]


def nearest(things: Iterable[Remembered], spot: Point) -> list[Remembered]:
    """One of them, or none if none is by the spot."""

    def apart(thing: Remembered) -> float:
        return math.dist(thing.position[:2], spot)

    return sorted((one for one in things if apart(one) < _NEAR_M + one.radius), key=apart)[:1]


def _without_things(place: Place, going: list[Remembered]) -> Place:
    """The searches for them go too, or the robot would think that it had looked and found none."""
    nouns, ids = {thing.noun for thing in going}, {thing.id for thing in going}
    searches = [
        search
        for search in place.searches
        if search.name != IN_PASSING and not any(label_fits(noun, search.name) for noun in nouns)
    ]
    things = [thing for thing in place.things if thing.id not in ids]
    corrections = [one for one in place.corrections if one.thing.id not in ids]
    left = {"things": (*things,), "searches": (*searches,), "corrections": (*corrections,)}
    return place.model_copy(update=left)
