"""`sightline place`: list, draw, name, export and forget what a place remembers."""

import json
from itertools import count
from pathlib import Path
from typing import Annotated, Literal

import shapely
import typer

from agent_node.place.editing import with_names, without, without_map
from agent_node.place.names_file import as_yaml, named_at, read_names
from agent_node.place.store import FILE, Store
from sightline.errors import InputError
from sightline.geometry import Pose
from sightline.grammar.spelling import area_key, as_written
from sightline.place import Name, Place
from sightline_cli.drawing.place import PlaceView, describe
from sightline_cli.options.live import Namespace, require_ros
from sightline_cli.progress import say

Action = Literal["list", "draw", "name", "export", "forget"]

_BY_A_ROOM_M = 0.5  # a spot in a doorway, or against a wall, is still in its room
_OPTIONS_OF = {
    "list": {"--json"},
    "draw": {"--out"},
    "name": {"NAME", "--at", "--last", "--room", "--file"},
    "export": {"--out"},
    "forget": {"NAME", "--at", "--map", "--all"},
}
_ALONE = {"name": ("--file",), "forget": ("--map", "--all")}  # each takes the place of a NAME
_DRAWING = "place.png"


def place(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="As for --place or place:=.")],
    action: Annotated[Action, typer.Argument(help="What to do.")] = "list",
    words: Annotated[
        list[str] | None, typer.Argument(metavar="NAME", help="A name; or a noun, to forget.")
    ] = None,
    at: Annotated[
        str, typer.Option(metavar="X,Y[,YAW]", help="A spot of the map, in metres and radians.")
    ] = "",
    last: Annotated[bool, typer.Option("--last", help="Where the last mission ended.")] = False,
    room: Annotated[bool, typer.Option("--room", help="Name the spot's whole room.")] = False,
    file: Annotated[Path | None, typer.Option(metavar="YAML", help="A file of names.")] = None,
    the_map: Annotated[bool, typer.Option("--map", help="Forget all but the names.")] = False,
    everything: Annotated[
        bool, typer.Option("--all", help="Forget all. The names are first saved to a file in DIR.")
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="For the drawing (DIR/place.png), or for the names."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="List as one JSON object.")] = False,
    namespace: Namespace = "",
) -> None:
    """List, draw, name, export and forget what a place remembers. The robot may be running.

    `name NAME` names where the live robot stands, unless --at, --last or --file says otherwise.
    """
    text, store = " ".join(words or ()), Store(folder)
    given = {"NAME": text, "--at": at, "--last": last, "--room": room, "--file": file}
    given |= {"--map": the_map, "--all": everything, "--out": out, "--json": as_json}
    used = {option for option, value in given.items() if value}
    _check(action, used)
    stored = store.read()
    if action != "name" and not store.path.exists():
        raise InputError(f"{folder}: holds no {FILE}. `sightline run --place {folder}` makes one")
    if action == "name":
        names = read_names(file) if file else [_name(stored, text, at, last, room, namespace)]
        _report_names(stored, store.update(lambda place: with_names(place, names)), names)
        _redraw(store)
    elif action == "forget":
        _forget(store, stored, text, at, the_map, everything)
        _redraw(store)
    elif action == "export":
        _export(stored, out)
    elif action == "draw":
        PlaceView(stored).draw(out := out or store.path.with_name(_DRAWING))
        say(f"Drawn in {out}")
    elif as_json:
        print(json.dumps(PlaceView(stored).as_json(), indent=2))
    else:
        for line in PlaceView(stored).lines():
            say(line)


def _check(action: Action, used: set[str]) -> None:
    if stray := sorted(used - _OPTIONS_OF[action]):
        raise InputError(f"`{action}` takes no {stray[0]}")
    alone = _ALONE.get(action, ())
    if alone and (len(used) > 1 if used.intersection(alone) else "NAME" not in used):
        raise InputError(f"`{action}` needs either a NAME, or {' or '.join(alone)} alone")
    if {"--at", "--last"} <= used:
        raise InputError("give either --at or --last")


def _report_names(before: Place, after: Place, names: list[Name]) -> None:
    view, earlier = PlaceView(after), {as_written(name.name): name for name in before.names}
    first = {area_key(name.name): name for name in reversed(after.names)}
    for name in names:
        was = earlier.get(as_written(name.name), name)
        say(f"Named {describe(name)}" + f", in place of {describe(was)}" * (was != name))
        if off := view.off_the_map(name):
            say(f'Warning: "{name.name}" is {off:.1f} m off the map: check its numbers')
        if (alike := first[area_key(name.name)]) != name:
            say(f'Warning: "{name.name}" and "{alike.name}" differ only in a word like "area"')


def _forget(store: Store, stored: Place, text: str, at: str, the_map: bool, all_: bool) -> None:
    near = named_at("that spot", at).position if at else None

    def change(place: Place) -> Place:
        if all_ and place.names:  # nothing that the robot sees could bring them back
            paths = (store.path.with_name(f"forgotten-names-{n}.yaml") for n in count(1))
            _export(place, next(path for path in paths if not path.exists()))
        return Place() if all_ else without_map(place) if the_map else without(place, text, near)

    left = store.update(change)
    lost = [name for name in stored.names if name not in left.names] if text else []
    things, names = len(stored.things) - len(left.things), len(stored.names) - len(left.names)
    say(f"Forgotten: {'the map, ' * (all_ or the_map)}{things} thing(s) and {names} name(s)")
    for name in lost:
        say(f"  {describe(name)}")


def _export(stored: Place, out: Path | None) -> None:
    if out is None:
        typer.echo(as_yaml(stored.names).encode(), nl=False)  # UTF-8, whatever the locale
        return
    try:
        with out.open("x", encoding="utf-8") as file:
            file.write(as_yaml(stored.names))
    except OSError as error:
        raise InputError(f"{out}: cannot be written: {error.strerror}") from None
    say(f"Saved {len(stored.names)} name(s) in {out}, which `name --file` loads")


def _redraw(store: Store) -> None:
    """A drawing must not go on showing what has been moved or forgotten."""
    drawing, place = store.path.with_name(_DRAWING), store.read()
    if place == Place():
        drawing.unlink(missing_ok=True)
    elif drawing.exists():
        PlaceView(place).draw(drawing)


def _name(stored: Place, text: str, at: str, last: bool, room: bool, namespace: str) -> Name:
    name = named_at(text, at or "0, 0")  # a bad name is refused before the robot is asked
    if not at:
        if last and not stored.errand:
            raise InputError("no mission has been run in this place")
        pose = stored.errand.end if last and stored.errand else _live_pose(namespace)
        name = Name(name=name.name, position=pose.xy, yaw=pose.yaw)
    if not room:
        return name
    spot = shapely.Point(name.position or ())
    rooms = PlaceView(stored).rooms
    parts = {part: one for one in rooms for part in shapely.get_parts(one.outline)}
    nearest = min(parts, key=spot.distance, default=None)
    if nearest is None or nearest.distance(spot) > _BY_A_ROOM_M:
        raise InputError(f"the place knows no room at ({spot.x:.1f}, {spot.y:.1f})")
    if parts[nearest].open_ended:
        say("Warning: that room runs on into floor that is not mapped, which the name leaves out")
    return Name(name=name.name, region=tuple(nearest.exterior.coords[:-1]))


def _live_pose(namespace: str) -> Pose:
    require_ros()
    from sightline.ros.operator import joined, robot_pose

    with joined("sightline_place", namespace) as client:
        return robot_pose(client)
