"""The changes that `sightline place` makes, and what it says of each."""

from itertools import count
from pathlib import Path

import shapely
import typer

from agent_node.place.editing import things_called, without_map
from agent_node.place.names_file import as_yaml
from agent_node.place.store import Store
from agent_node.place_editor import describe_thing
from agent_node.reference_resolution.named import shape_of
from sightline.errors import InputError
from sightline.grammar.spelling import area_key, as_written
from sightline.place import Name, Place, Remembered
from sightline_cli.drawing.place import PlaceView, describe
from sightline_cli.progress import say

_BY_A_ZONE_M = 0.35  # the room that a robot of the usual size needs
_ALIKE_M = 1.0


def tell_names(before: Place, after: Place, names: list[Name]) -> None:
    view, first = PlaceView(after), {area_key(name.name): name for name in reversed(after.names)}
    earlier, stored = ({as_written(n.name): n for n in place.names} for place in (before, after))
    for name in (stored[as_written(name.name)] for name in names):
        was = earlier.get(as_written(name.name), name)
        moved = (was.position, was.yaw, was.region) != (name.position, name.yaw, name.region)
        verb = "Barred" if name.no_go else "Named"
        say(f"{verb} {describe(name)}" + f", in place of {describe(was)}" * moved)
        if off := view.off_the_map(name):
            say(f'Warning: "{name.name}" is {off:.1f} m off the map: check its numbers')
        if (alike := first[area_key(name.name)]) != name:
            say(f'Warning: "{name.name}" and "{alike.name}" differ only in a word like "area"')
    if before == Place() and after.zones:
        say("Warning: this place was empty until now. Check that the robot uses this folder")
    for shut, zone in [pair for pair in shut_in(after) if pair not in shut_in(before)]:
        say(f'Warning: the robot cannot go to "{shut}", for the no-go zone "{zone}"')


def shut_in(place: Place) -> list[tuple[str, str]]:
    barred = {z.name: shapely.Polygon(z.region).buffer(_BY_A_ZONE_M) for z in place.zones}
    names = [name for name in place.names if not name.no_go]
    return [(n.name, zone) for zone in barred for n in names if barred[zone].covers(shape_of(n))]


def tell_added(before: Place, thing: Remembered) -> None:
    say(f"Added {describe_thing(thing)}")
    here = shapely.Point(thing.position[:2])
    for other in things_called(before, thing.noun):
        if here.distance(shapely.Point(other.position[:2])) < _ALIKE_M:
            say(f"Warning: the place also has {describe_thing(other)}. `remove` takes either away")


def forget_all(store: Store, but_names: bool) -> None:
    def change(place: Place) -> Place:
        if place.names and not but_names:  # nothing that the robot sees could bring them back
            paths = (store.path.with_name(f"forgotten-names-{n}.yaml") for n in count(1))
            export(place, next(path for path in paths if not path.exists()))
        return without_map(place) if but_names else Place()

    store.update(change)


def tell_forgotten(before: Place, left: Place, the_map: bool) -> None:
    things, names = len(before.things) - len(left.things), len(before.names) - len(left.names)
    if things or names or the_map:
        say(f"Forgotten: {'the map, ' * the_map}{things} thing(s) and {names} name(s)")
    kept = {name.name: name for name in left.names}
    for name in before.names:
        if name.name in kept:
            for alias in set(name.aliases) - set(kept[name.name].aliases):
                say(f'Forgotten: "{alias}", as an alias of {name.name}')
        elif name.no_go:
            say(f'Warning: the no-go zone "{name.name}" no longer holds')
        elif not the_map:
            say(f"  {describe(name)}")
    lost = (len(before.corrections), len(before.room_kinds))
    if count_lost := sum(lost) - len(left.corrections) - len(left.room_kinds):
        say(f"  and {count_lost} of your corrections")
    if the_map and left.zones:
        say(f"{len(left.zones)} no-go zone(s) still hold where they were: check them on a new map")


def export(stored: Place, out: Path | None) -> None:
    if out is None:
        typer.echo(as_yaml(stored.names).encode(), nl=False)  # UTF-8, whatever the locale
        return
    try:
        with out.open("x", encoding="utf-8") as file:
            file.write(as_yaml(stored.names))
    except OSError as error:
        raise InputError(f"{out}: cannot be written: {error.strerror}") from None
    say(f"Saved {len(stored.names)} name(s) in {out}, which `name --file` loads")
