"""`sightline place`: list and draw what a place remembers, and name, bar, correct and forget."""

import json
import re
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import typer

from agent_node.place.editing import stored_name
from agent_node.place.names import checked_name
from agent_node.place.names_file import named_at
from agent_node.place.placing import frame_by_sight
from agent_node.place.poses import read_numbers
from agent_node.place.rooms import room_at
from agent_node.place.store import FILE, Store
from agent_node.place_editor import PlaceEditor, circle, describe_thing
from sightline.errors import InputError, SightlineError
from sightline.geometry import Point, Pose
from sightline.place import Place, Remembered
from sightline.spatial.rigid import Rigid
from sightline_cli import place_changes as changes
from sightline_cli.drawing.place import PlaceView, describe
from sightline_cli.options.live import Namespace, require_ros
from sightline_cli.progress import say

Action = Literal[
    "list",
    "draw",
    "name",
    "alias",
    "bar",
    "unbar",
    "add",
    "relabel",
    "remove",
    "undo",
    "room",
    "export",
    "forget",
]

_DRAWING = "place.png"
_SPOT = {"--at", "--last"}
_WHERE = {*_SPOT, "--room", "--radius", "--corners"}
_EXCLUSIVE = (("--at", "--last", "--corners"), ("--room", "--radius", "--corners"))


def place(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="As for --place or place:=.")],
    action: Annotated[Action, typer.Argument(metavar="ACTION", help="As above.")] = "list",
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME", help="A name, a noun, a thing or a kind of room."),
    ] = None,
    at: Annotated[
        str,
        typer.Option(
            metavar="X,Y[,YAW]",
            help="A spot of the map, in metres and radians. For `add`, the third is a height.",
        ),
    ] = "",
    last: Annotated[bool, typer.Option("--last", help="Where the last mission ended.")] = False,
    room: Annotated[bool, typer.Option("--room", help="The spot's whole room.")] = False,
    radius: Annotated[
        float | None, typer.Option(metavar="M", help="The floor this near the spot.")
    ] = None,
    corners: Annotated[
        str, typer.Option(metavar='"X,Y X,Y X,Y"', help="A region. Two corners make a rectangle.")
    ] = "",
    new: Annotated[
        str, typer.Option("--as", metavar="WORDS", help="The alias, or the thing's right noun.")
    ] = "",
    clear: Annotated[bool, typer.Option("--clear", help="Infer the room's kind again.")] = False,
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
    """Show and change what a place remembers. The robot may be running.

    \b
    list [NOUN], draw        what it holds, with each thing's id
    name NAME                name a spot or a region, or load --file
    alias NAME --as WORDS    another noun for it, or a saying that means to go there
    bar NAME, unbar NAME     make or lift a no-go zone, which holds for every mission
    add NOUN --at X,Y        put a thing in
    relabel THING --as NOUN  a THING is an id, a phrase, or a noun with --at
    remove THING, undo ID    take a thing out for good; take a correction back
    room KIND                set the kind of a spot's room
    export, forget NAME      save the names; drop a name, an alias or a noun's things

    A spot is where the live robot stands, unless --at or --last says otherwise.
    """
    text, store = " ".join(words or ()), Store(folder)
    given = {"NAME": text, "--at": at, "--last": last, "--room": room, "--file": file}
    given |= {"--map": the_map, "--all": everything, "--out": out, "--json": as_json}
    given |= {"--radius": radius is not None, "--corners": corners, "--as": new, "--clear": clear}
    used, rule = {option for option, value in given.items() if value}, _RULES[action]
    _check(action, rule, used)
    stored = store.read()
    if action not in ("name", "bar") and not store.path.exists():
        raise InputError(f"{folder}: holds no {FILE}. `sightline run --place {folder}` makes one")
    rule.do(_PlaceCall(store, stored, used, text, at, radius, corners, new, file, out, namespace))
    if action not in ("list", "draw", "export"):
        _redraw(store)


@dataclass(frozen=True)
class _PlaceCall:
    store: Store
    stored: Place  # as it was before
    used: set[str]
    text: str
    at: str
    radius: float | None
    corners: str
    new: str
    file: Path | None
    out: Path | None
    namespace: str

    @property
    def editor(self) -> PlaceEditor:
        return PlaceEditor(self.store.path.parent)

    @property
    def near(self) -> Point | None:
        return named_at("that spot", self.at).position if self.at else None

    def pose(self) -> tuple[float, ...]:
        if self.at:
            name = named_at("that spot", self.at)
            return (*(name.position or ()), *([] if name.yaw is None else [name.yaw]))
        if "--last" not in self.used:
            return _live_pose(self.namespace, self.stored)
        if not self.stored.errand:
            raise InputError("no mission has been run in this place")
        return self.stored.errand.end

    def xy(self) -> Point:
        x, y, *_ = self.pose()
        return x, y

    def region(self) -> tuple[Point, ...] | None:
        if self.corners:
            return _read_corners(self.corners)
        if self.radius is not None:
            return circle(self.xy(), self.radius)
        if "--room" not in self.used:
            return None
        corners, open_ended = room_at(self.stored, self.xy(), time.time())
        if open_ended:
            say("Warning: that room runs on into floor that is not mapped, which is left out")
        return corners

    def thing(self) -> Remembered:
        return self.editor.thing(self.text, self.near)


def _list(call: _PlaceCall) -> None:
    view = PlaceView(call.stored)
    if {"NAME", "--json"} <= call.used:
        raise InputError("`list` takes either a NOUN or --json")
    if "--json" in call.used:
        print(json.dumps(view.as_json(), indent=2))
        return
    for line in view.lines_of(call.text) if call.text else view.lines():
        say(line)


def _draw(call: _PlaceCall) -> None:
    PlaceView(call.stored).draw(out := call.out or call.store.path.with_name(_DRAWING))
    say(f"Drawn in {out}")


def _name(call: _PlaceCall) -> None:
    if call.file:
        names = call.editor.load(call.file)
    else:  # a bad name is refused before the robot is asked
        names = [call.editor.name(checked_name(call.text), call.region() or call.pose())]
    changes.tell_names(call.stored, call.store.read(), names)


def _bar(call: _PlaceCall) -> None:
    name, region = checked_name(call.text), call.region()
    is_named = stored_name(call.stored, name)
    if region is None and (call.used & _SPOT or not (is_named and is_named.region)):
        raise InputError(f'"{name}" is no named region: give --corners, --radius or --room')
    zone = call.editor.bar(name, region)
    changes.tell_names(call.stored, call.store.read(), [zone])


def _unbar(call: _PlaceCall) -> None:
    say(f"No longer barred: {describe(call.editor.unbar(call.text))}")


def _alias(call: _PlaceCall) -> None:
    say(f"Named {describe(call.editor.alias(call.text, call.new))}")


def _add(call: _PlaceCall) -> None:
    changes.tell_added(call.stored, call.editor.add(call.text, read_numbers(call.at)))


def _remove(call: _PlaceCall) -> None:
    say(f"Removed {describe_thing(call.editor.remove(call.thing().id))}")


def _undo(call: _PlaceCall) -> None:
    say(f"Taken back: your word on {describe_thing(call.editor.undo(call.text))}")


def _relabel(call: _PlaceCall) -> None:
    thing = call.thing()
    say(f"Relabelled {describe_thing(thing)} as {call.editor.relabel(thing.id, call.new).noun}")


def _room(call: _PlaceCall) -> None:
    kinds, (x, y) = re.split(r"\s*,\s*|\s+and\s+", call.text) if call.text else [], call.xy()
    call.editor.set_room((x, y), *kinds)
    told = [word.kind for word in call.store.read().room_kinds if word.xy == (x, y)]
    say(f"The room at ({x:.1f}, {y:.1f}): {' and '.join(told) or 'its kind is inferred again'}")


def _forget(call: _PlaceCall) -> None:
    if call.text:
        call.editor.forget(call.text, call.near)
    else:
        changes.forget_all(call.store, but_names="--map" in call.used)
    changes.tell_forgotten(call.stored, call.store.read(), the_map=not call.text)


class _Rule(NamedTuple):
    do: Callable[[_PlaceCall], None]
    needs: tuple[str, ...] = ()
    takes: Collection[str] = ()
    instead: tuple[str, ...] = ()  # each takes the place of a NAME


_RULES: dict[Action, _Rule] = {
    "list": _Rule(_list, takes={"NAME", "--json"}),
    "draw": _Rule(_draw, takes={"--out"}),
    "name": _Rule(_name, ("NAME",), _WHERE, ("--file",)),
    "alias": _Rule(_alias, ("NAME", "--as")),
    "bar": _Rule(_bar, ("NAME",), _WHERE),
    "unbar": _Rule(_unbar, ("NAME",)),
    "add": _Rule(_add, ("NAME", "--at")),
    "relabel": _Rule(_relabel, ("NAME", "--as"), {"--at"}),
    "remove": _Rule(_remove, ("NAME",), {"--at"}),
    "undo": _Rule(_undo, ("NAME",)),
    "room": _Rule(_room, ("NAME",), _SPOT, ("--clear",)),
    "export": _Rule(lambda c: changes.export(c.stored, c.out), takes={"--out"}),
    "forget": _Rule(_forget, ("NAME",), {"--at"}, ("--map", "--all")),
}


def _check(action: Action, rule: _Rule, used: set[str]) -> None:
    if stray := sorted(used.difference(rule.needs, rule.takes, rule.instead)):
        raise InputError(f"`{action}` takes no {stray[0]}")
    if instead := next((option for option in rule.instead if option in used), None):
        if others := used - {instead} - (_SPOT if action == "room" else set()):
            raise InputError(f"`{action}` takes either {instead} or {min(others)}")
    elif missing := [option for option in rule.needs if option not in used]:
        raise InputError(f"`{action}` needs {', or '.join((missing[0], *rule.instead))}")
    for options in _EXCLUSIVE:
        if len(both := [option for option in options if option in used]) > 1:
            raise InputError(f"give either {both[0]} or {both[1]}")


def _read_corners(text: str) -> tuple[Point, ...]:
    pairs = [read_numbers(pair) for pair in re.split(r"[\s;]+", re.sub(r",\s+", ",", text.strip()))]
    if len(pairs) < 2 or any(len(pair) != 2 for pair in pairs):
        raise InputError('write --corners as "X,Y X,Y X,Y", with a point for decimals')
    if len(pairs) == 2:
        (left, bottom), (right, top) = pairs
        return (left, bottom), (right, bottom), (right, top), (left, top)
    return tuple((x, y) for x, y in pairs)


def _redraw(store: Store) -> None:
    """A drawing must not go on showing what has been moved or forgotten."""
    drawing, place = store.path.with_name(_DRAWING), store.read()
    if place == Place():
        drawing.unlink(missing_ok=True)
    elif drawing.exists():
        PlaceView(place).draw(drawing)


def _live_pose(namespace: str, place: Place) -> Pose:
    """In the place's own frame."""
    require_ros()
    from sightline.ros.operator import joined, latest_sweep, place_frame, robot_pose

    with joined("sightline_place", namespace) as client:
        pose = robot_pose(client)
        if not place.floor:
            return pose
        last, sweep = place_frame(client), latest_sweep(client)
    frame = frame_by_sight(place.floor, Rigid(*last) if last else None, sweep)
    if frame is None:
        raise SightlineError(
            "the robot cannot tell where it is on this place's map, so nothing was changed. "
            "Run a mission that finds the place and do this again, or give --at. If the map frame "
            f"is still the place's own, the robot is at {pose.x:.2f},{pose.y:.2f},{pose.yaw:.2f}"
        )
    return frame.inverse.pose(pose)
