"""The rooms of a stored place, and a user's word on their kinds."""

from collections.abc import Iterable

import shapely

from agent_node.mapping.occupancy import Occupancy
from agent_node.objects.memory import Memory
from agent_node.place import fading
from agent_node.place.packing import floor_of
from agent_node.rooms.layout import Layout, Surveyor
from sightline.errors import InputError
from sightline.geometry import Point
from sightline.grammar.names import LONGEST
from sightline.language.rooms import ANY_ROOM, room_kind
from sightline.place import Place, RoomWord

_BY_A_ROOM_M = 0.5  # a spot in a doorway, or against a wall, is still in its room


def layout_of(place: Place, floor: Occupancy, now: float) -> Layout:
    memory = Memory({}, floor)
    memory.things.recall((thing, fading.share_left(thing, now)) for thing in place.things)
    return Surveyor().layout(floor, memory, [(w.xy, w.kind) for w in place.rooms], place.room_kinds)


def room_at(place: Place, xy: Point, now: float) -> tuple[tuple[Point, ...], bool]:
    """Its corners, or its part's if it is open-plan; and whether it runs on into unmapped floor."""
    spot = shapely.Point(xy)
    rooms = layout_of(place, floor_of(place.floor), now).rooms() if place.floor else []
    parts = {part: one for one in rooms for part in shapely.get_parts(one.outline)}
    nearest = min(parts, key=spot.distance, default=None)
    if nearest is None or nearest.distance(spot) > _BY_A_ROOM_M:
        raise _no_room(xy)
    return tuple(nearest.exterior.coords[:-1]), parts[nearest].open_ended


def with_room_kinds(place: Place, xy: Point, kinds: Iterable[str]) -> Place:
    """In place of any that were set for that room. With none, its kind is inferred again."""
    plan = Surveyor().layout(floor_of(place.floor), ()).plan if place.floor else None
    if plan is None or not (room := plan.at(xy)):
        raise _no_room(xy)
    others = (word for word in place.room_kinds if plan.at(word.xy) != room)
    words = (RoomWord(xy=xy, kind=kind) for kind in dict.fromkeys(map(_checked_kind, kinds)))
    return place.model_copy(update={"room_kinds": (*others, *words)})


def _checked_kind(words: str) -> str:
    kind = room_kind(words) if words.isprintable() and len(words) <= LONGEST else None
    if kind is None or kind == ANY_ROOM:
        raise InputError(
            f'{words!r:.90} is no kind of room, as "kitchen" and "sewing room" are: '
            "for a label of your own, use a name"
        )
    return kind


def _no_room(xy: Point) -> InputError:
    return InputError("the place knows no room at ({:.1f}, {:.1f})".format(*xy))
