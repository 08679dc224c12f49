"""A user's changes to a stored place: names, aliases, no-go zones and corrections."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import shapely

from agent_node.enquiry.enquirer import Enquirer
from agent_node.place import corrections, editing, rooms
from agent_node.place.names import checked_alias
from agent_node.place.names_file import named_at, read_names
from agent_node.place.packing import floor_of
from agent_node.place.store import Store
from sightline.errors import InputError
from sightline.geometry import MAX_COORDINATE_M, Point
from sightline.place import Name, Place, Remembered

SHORT_ID = 6  # characters of a thing's id that are shown, and are enough to pick it by
_MOST_OFFERED = 6
_LEAST_RADIUS_M, _MOST_RADIUS_M = 0.05, 100.0
_HIGHEST_M = 10.0
_UNSETTLED = {"rival", "poor_fit", "poor_guess", "false_clause", "unjudged_word"}


class PlaceEditor:
    """Each change is one transaction, and a robot may be running. Bad input is an `InputError`."""

    def __init__(self, folder: Path | str) -> None:
        self._store = Store(Path(folder))

    def read(self) -> Place:
        return self._store.read()

    def name(self, name: str, where: Sequence[float] | Sequence[Sequence[float]]) -> Name:
        """`where` is (x, y), (x, y, yaw) or a region's corners."""
        return self._put(named_at(name, _as_text(where)))

    def load(self, path: Path | str) -> list[Name]:
        """A file of names, with its aliases and zones. It is loaded whole or not at all."""
        names = read_names(Path(path))
        self._store.update(lambda place: editing.with_names(place, names))
        return names

    def alias(self, name: str, alias: str) -> Name:
        aliases = (checked_alias(alias),)

        def change(place: Place) -> Place:
            new = _named(place, name).model_copy(update={"aliases": aliases})
            return editing.with_names(place, [new])

        return _named(self._change(change), name)

    def bar(self, name: str, corners: Sequence[Sequence[float]] | None = None) -> Name:
        """Make a no-go zone of a named region; or, with `corners`, of a new or a moved one."""
        if corners is not None:
            return self._put(named_at(name, _as_text(corners), no_go=True))

        def change(place: Place) -> Place:
            new = _named(place, name).model_copy(update={"no_go": True})
            return editing.with_names(place, [new])

        return _named(self._change(change), name)

    def unbar(self, name: str) -> Name:
        """Lift a zone. Its name stays."""

        def change(place: Place) -> Place:
            if not (zone := _named(place, name)).no_go:
                raise InputError(f'"{zone.name}" is not a no-go zone')
            return editing.with_changed_name(place, zone, no_go=False)

        return _named(self._change(change), name)

    def room_at(self, xy: Point) -> tuple[Point, ...]:
        """The corners of the mapped room round a spot, to name or to bar."""
        return rooms.room_at(self.read(), _checked(xy), time.time())[0]

    def set_room(self, xy: Point, *kinds: str) -> None:
        """An open-plan room may have several. With none, its kind is inferred again."""
        self._change(lambda place: rooms.with_room_kinds(place, _checked(xy), kinds))

    def thing(self, which: str, near: Point | None = None) -> Remembered:
        """The one thing with that id, or noun, or that a phrase picks out. None is guessed at."""
        place = self.read()
        found = _with_id(place.things, which) or editing.things_called(place, which)
        if near:
            found = editing.nearest(found, _checked(near))
        elif not found:
            found = _described(place, which)
        if len(found) == 1:
            return found[0]
        if not found:
            raise InputError(f'the place has no thing "{which}"{" there" if near else ""}')
        listed = ", ".join(map(describe_thing, found[:_MOST_OFFERED]))
        more = ", and more" * (len(found) > _MOST_OFFERED)
        raise InputError(f'"{which}" may be {listed}{more}: give its id')

    def add(self, noun: str, at: Sequence[float]) -> Remembered:
        """`at` is (x, y), or (x, y, z) with the height of its middle above the floor."""
        noun, xy, heights = corrections.checked_noun(noun), _checked(at[:2]), at[2:]
        if len(heights) > 1 or not all(0 <= z <= _HIGHEST_M for z in heights):
            raise InputError(f"a thing is at x, y and perhaps a height of 0 to {_HIGHEST_M:g} m")
        if (cells := self.read().floor) is None:
            raise InputError("the place has no map yet, on which to put a thing")
        z = next(iter(heights), None)
        thing = corrections.guessed_thing(noun, xy, z, floor_of(cells), time.time())
        return _thing(self._change(lambda place: corrections.with_added(place, thing)), thing.id)

    def relabel(self, which: str, noun: str) -> Remembered:
        noun, identity = corrections.checked_noun(noun), self.thing(which).id
        place = self._change(lambda p: corrections.with_relabelled(p, _thing(p, identity), noun))
        return _thing(place, identity)

    def remove(self, which: str) -> Remembered:
        """Nothing at its spot will be taken for such a thing again."""
        thing = self.thing(which)
        self._change(lambda place: corrections.with_removed(place, _thing(place, thing.id)))
        return thing

    def undo(self, identity: str) -> Remembered:
        """Take back the corrections of the thing with that id. Returns it as it was before."""
        found = _with_id([one.thing for one in self.read().corrections], identity)
        if len(found) != 1:
            raise InputError(f'"{identity}" is not the id of one corrected thing')
        self._change(lambda place: corrections.without_correction(place, found[0].id))
        return found[0]

    def forget(self, words: str, near: Point | None = None) -> None:
        """A name or an alias; or else every thing of that noun, or the one nearest a spot."""
        self._change(lambda place: editing.without(place, words, near))

    def _put(self, name: Name) -> Name:
        place = self._store.update(lambda place: editing.with_names(place, [name]))
        return _named(place, name.name)

    def _change(self, change: Callable[[Place], Place]) -> Place:
        """Of a place that exists, so that a mistyped folder is not made."""
        if not self._store.exists():
            raise InputError(f"{self._store.path.parent}: holds no place")
        return self._store.update(change)


def circle(xy: Point, radius_m: float) -> tuple[Point, ...]:
    """Corners that lie just outside it, to name or to bar."""
    if not _LEAST_RADIUS_M <= radius_m <= _MOST_RADIUS_M:
        raise InputError(f"a radius must be from {_LEAST_RADIUS_M:g} to {_MOST_RADIUS_M:g} m")
    rim = shapely.Point(_checked(xy)).buffer(radius_m / math.cos(math.pi / 16), quad_segs=4)
    return tuple((round(x, 3), round(y, 3)) for x, y in rim.exterior.coords[:-1])


def describe_thing(thing: Remembered) -> str:
    x, y, _ = thing.position
    return f"the {thing.noun} {thing.id[:SHORT_ID]} at ({x:.1f}, {y:.1f})"


def _as_text(where: object) -> object:
    """As a file has it, so that the same checks hold."""
    if isinstance(where, Iterable) and not isinstance(where, str):
        return [*map(_as_text, where)]
    return str(where)


def _checked(xy: Sequence[float]) -> Point:
    if len(xy) != 2 or not all(abs(value) < MAX_COORDINATE_M for value in xy):
        raise InputError(f"{xy!r:.60} is no spot: give x and y, in metres")
    return float(xy[0]), float(xy[1])


def _named(place: Place, words: str) -> Name:
    if name := editing.stored_name(place, words):
        return name
    raise InputError(f'the place has no name "{words}"')


def _thing(place: Place, identity: str) -> Remembered:
    if thing := next((thing for thing in place.things if thing.id == identity), None):
        return thing
    raise InputError(f"the thing {identity} has just gone from the place")


def _with_id(things: Sequence[Remembered], which: str) -> list[Remembered]:
    return [thing for thing in things if len(which) >= SHORT_ID and thing.id.startswith(which)]


def _described(place: Place, phrase: str) -> list[Remembered]:
    """What `ask` would take it for, if that is beyond doubt."""
    if len(phrase.split()) < 2:  # a noun, or an id, that the place lacks
        return []
    walk = Enquirer(place).walk(f"Find {phrase}")
    (leg, *more), (report, *_), things = walk.ctx.instruction.legs, walk.ctx.done, walk.chosen[0]
    if more or leg.kind != "find" or leg.phrases[0].indefinite or leg.phrases[0].plural:
        raise InputError(f'"{phrase}" is not one thing')
    if things and _UNSETTLED.intersection(report.doubts):
        raise InputError(f'"{phrase}" is not clear, so give an id: {report.reason}')
    return [_thing(place, thing.records[0].id) for thing in things]
