"""The place as the console shows it, asks it and changes it. These run in a worker process."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import shapely

from agent_node.mapping.grid import CELL
from agent_node.place.editing import stored_name
from agent_node.place.packing import floor_of
from agent_node.place.placing import frame_by_sight
from agent_node.place_editor import PlaceEditor
from agent_node.reference_resolution.named import shape_of
from agent_node.rooms.layout import Room
from sightline.errors import InputError
from sightline.events import Cloud, Scan
from sightline.geometry import Point, Pose
from sightline.language.nouns import other_names
from sightline.language.rooms import ANY_ROOM
from sightline.place import Correction, Name, Place, Remembered
from sightline.spatial.rigid import Rigid
from sightline_cli.console import schema
from sightline_cli.console.sketch import rings
from sightline_cli.drawing.place import PlaceView
from sightline_cli.place_changes import shut_in
from sightline_cli.sources import open_source

_BY_A_ROOM_M = 0.5


class RoomNames:
    """What people call the floor at a spot: by their own name for it, or else by its kind."""

    def __init__(self, regions: Sequence[schema.Region] = ()) -> None:
        self._names = [region.name for region in regions]
        self._shapes = np.array([shapely.Polygon(region.outline) for region in regions], object)

    def at(self, xy: Sequence[float]) -> str:
        apart = shapely.distance(self._shapes, shapely.Point(xy[:2]))
        return self._names[apart.argmin()] if apart.min(initial=np.inf) < _BY_A_ROOM_M else ""


class Survey(NamedTuple):
    version: str
    json: bytes  # of a `Site`
    rooms: RoomNames
    pictures: dict[str, str]  # by a thing's id, in base 64

    @classmethod
    def of_nothing(cls, trouble: str) -> "Survey":
        site = schema.Site(version=trouble, trouble=trouble)
        return cls(trouble, site.model_dump_json().encode(), RoomNames(), {})


def survey(folder: Path, version: str) -> Survey:
    place = PlaceEditor(folder).read()
    view = PlaceView(place)
    named = [_named(name) for name in place.names]
    own = [
        schema.Region(name=name.name, outline=name.outline, label_at=name.position)
        for name in sorted(named, key=lambda name: shapely.Polygon(name.outline).area)
        if name.outline and not name.no_go
    ]
    inferred = [_region(room) for room in view.rooms if room.kind != ANY_ROOM]
    rooms, renamed = RoomNames([*own, *inferred]), RoomNames(own)
    site = schema.Site(
        version=version,
        **_plan(place),
        rooms=tuple(room for room in inferred if not renamed.at(room.label_at)),
        names=tuple(named),
        things=tuple(_thing(*pair, rooms, view) for pair in view.things),
        corrections=tuple(map(_corrected, place.corrections)),
    )
    return Survey(version, site.model_dump_json().encode(), rooms, view.pictures)


def ask(folder: Path, text: str, start: Pose | None) -> schema.Recollection:
    if PlaceEditor(folder).read() == Place():
        raise InputError("the place holds nothing yet: send the robot to explore it")
    reply = open_source(folder, start=start).ask(text)
    photos = [
        schema.Shown(of=one.of, picture=_picture_path(one.thing), position=one.position)
        for one in reply.photos
    ]
    return schema.Recollection.model_validate(dict(reply) | {"photos": photos})


def find_frame(folder: Path, last: Rigid | None, sweep: Scan | Cloud | None) -> Rigid | None:
    """Where the place lies in the live map frame. One with no map has no frame of its own."""
    cells = PlaceEditor(folder).read().floor
    return frame_by_sight(cells, last, sweep) if cells else Rigid()


def change(folder: Path, wanted: schema.Change) -> str:
    """Returns what was done, and what may not have been meant."""
    editor = PlaceEditor(folder)
    before = editor.read()
    return " ".join([_apply(editor, wanted), *_warnings(before, editor.read())])


def _warnings(before: Place, after: Place) -> Iterator[str]:
    for name in [name for name in after.names if name not in before.names]:
        if stored_name(before, name.name):
            yield "That name has moved from where it was."
        if off := PlaceView(after).off_the_map(name):
            yield f"It is {off:.1f} m from any floor that the robot knows."
    for shut, zone in shut_in(after):
        if (shut, zone) not in shut_in(before):
            yield f'The robot cannot go to "{shut}", for the no-go zone "{zone}".'


def _apply(editor: PlaceEditor, wanted: schema.Change) -> str:
    match wanted:
        case schema.NameSpot(name=name, at=at, yaw=yaw):
            return f'Named "{editor.name(name, at if yaw is None else (*at, yaw)).name}".'
        case schema.AtSpot(change="name_room", name=name, at=at):
            return f'Named that room "{editor.name(name, editor.room_at(at)).name}".'
        case schema.AtSpot(change="set_room_kind", name=kind, at=at):
            editor.set_room(at, kind)
            return f'That room\'s kind is now "{kind}".'
        case schema.AtSpot(name=noun, at=at):
            return f"Added the {editor.add(noun, at).noun}."
        case schema.Bar(name=name, corners=corners):
            if taken := stored_name(editor.read(), name):  # a second "stairs" would free the first
                raise InputError(f'the name "{taken.name}" is taken: give this zone another')
            return f'The robot will keep out of "{editor.bar(name, corners).name}".'
        case schema.OfName(change="unbar", name=name):
            return f'The robot may enter "{editor.unbar(name).name}" again.'
        case schema.OfName(name=name):
            if not stored_name(editor.read(), name):  # or else every such thing would go
                raise InputError(f'the place has no name "{name}"')
            editor.forget(name)
            return f'Forgot "{name}".'
        case schema.Relabel(thing=thing, name=noun):
            return f'It is now called "{editor.relabel(thing, noun).noun}".'
        case schema.OfThing(change="remove_thing", thing=thing):
            return f"Removed the {editor.remove(thing).noun}."
        case _:
            return f"Undid the change to the {editor.undo(wanted.thing).noun}."


def _plan(place: Place) -> dict[str, list[list[Point]]]:
    floor = floor_of(place.floor) if place.floor else None
    if floor is None or not len(known := floor.grid.points(floor.known)):
        return {}
    rows, columns = np.nonzero(floor.known)
    x, y = (known[0] - CELL * np.array([columns[0], rows[0]])).tolist()
    masks = {"floor": floor.known, "solid": floor.occupied}
    return {name: rings(mask, (x, y), CELL) for name, mask in masks.items()}


def _region(room: Room) -> schema.Region:
    largest = max(shapely.get_parts(room.outline), key=lambda part: part.area)
    outline = np.round(largest.simplify(CELL).exterior.coords[:-1], 2).tolist()
    return schema.Region(name=room.kind, outline=outline, label_at=_inside(largest))


def _named(name: Name) -> schema.KnownName:
    at = name.position or _inside(shape_of(name))
    return schema.KnownName(name=name.name, position=at, outline=name.region, no_go=name.no_go)


def _inside(shape: shapely.Geometry) -> Point:
    point = shapely.point_on_surface(shape)
    return round(point.x, 2), round(point.y, 2)


def _thing(
    thing: Remembered, belief: float, rooms: RoomNames, view: PlaceView
) -> schema.KnownThing:
    x, y, z = (round(value, 2) for value in thing.position)
    return schema.KnownThing(
        id=thing.id,
        noun=thing.noun,
        other_names=other_names(thing.noun),
        position=(x, y, z),
        size=round(thing.size, 2),
        room=rooms.at(thing.front),
        belief=round(belief, 2),
        seen_at=round(thing.seen_at),
        by_user=thing.by_user,
        picture=_picture_path(thing.id) if thing.id in view.pictures else "",
        errand=f"Go to the {thing.noun} nearest point x{x:.1f} y{y:.1f}",
    )


def _picture_path(identity: str) -> str:
    return f"/api/things/{identity}/picture"


def _corrected(correction: Correction) -> schema.Corrected:
    was, now = correction.thing.noun, correction.noun
    told = f'Renamed "{was}" to "{now}"' if now else f'Removed "{was}"'
    told = f'Added "{now}"' if correction.added else told
    return schema.Corrected(thing=correction.thing.id, told=told)
