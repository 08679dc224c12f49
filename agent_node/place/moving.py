"""A place as it lies in another map frame, and a mission's changes taken back into its own.

Only what changed is taken back, so a place loses nothing by being used in another frame.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

import cv2
import numpy as np

from agent_node.mapping.floor_reading import Footing
from agent_node.mapping.grid import CELL
from agent_node.mapping.saved import Saved
from agent_node.place.packing import overlay, pack, unpack
from sightline.geometry import Array, Point, wrap
from sightline.place import Correction, Errand, Name, Place, Remembered, RoomWord, RuledOut
from sightline.spatial.rigid import Rigid

T = TypeVar("T")

_OBSTACLES = ("scanned", "raised", "mapped")  # above 0


def moved_place(place: Place, move: Rigid) -> Place:
    """But for its searches, which are many, and are moved only as each is needed."""
    if move == Rigid():
        return place
    return place.model_copy(
        update={
            "floor": place.floor and pack(moved_cells(unpack(place.floor), move)),
            "things": tuple(_thing(thing, move) for thing in place.things),
            "rooms": tuple(_word(word, move) for word in place.rooms),
            "names": moved_names(place.names, move),
            "ruled_out": tuple(_ruled_out(one, move) for one in place.ruled_out),
            "errand": place.errand and _errand(place.errand, move),
            "corrections": tuple(_correction(one, move) for one in place.corrections),
            "room_kinds": tuple(_word(word, move) for word in place.room_kinds),
        }
    )


def taken_back(stored: Place, moved: Place, after: Place, move: Rigid) -> Place:
    """`stored` with the changes that lead from `moved`, which `move` made of it, to `after`."""
    back = move.inverse

    def restored(
        new: Sequence[T], old: Sequence[T], own: Sequence[T], undo: Callable[[T, Rigid], T]
    ) -> tuple[T, ...]:
        originals = {id(one): original for one, original in zip(old, own, strict=True)}
        return tuple(originals.get(id(one)) or undo(one, back) for one in new)

    assert stored.floor and moved.floor and after.floor
    floor = _with_changes(unpack(stored.floor), unpack(moved.floor), unpack(after.floor), back)
    return stored.model_copy(
        update={
            "floor": pack(floor),
            "things": restored(after.things, moved.things, stored.things, _thing),
            "rooms": restored(after.rooms, moved.rooms, stored.rooms, _word),
            "ruled_out": restored(after.ruled_out, moved.ruled_out, stored.ruled_out, _ruled_out),
            "errand": after.errand and _errand(after.errand, back),
            "searches": after.searches,
            "crops": after.crops,
        }
    )


def moved_names(names: Sequence[Name], move: Rigid) -> tuple[Name, ...]:
    if move == Rigid():
        return tuple(names)
    return tuple(
        name.model_copy(
            update={
                "position": name.position and _mm(move, name.position),
                "yaw": None if name.yaw is None else wrap(name.yaw + move.yaw),
                "region": tuple(_mm(move, corner) for corner in name.region),
            }
        )
        for name in names
    )


def moved_cells(saved: Saved, move: Rigid) -> Saved:
    """Each cell takes the value of the nearest. That can miss a chair's leg, so none is missed."""
    if not saved.arrays or move == Rigid():
        return saved
    rows, columns = next(iter(saved.arrays.values())).shape
    box = (np.array([(0, 0), (columns, 0), (0, rows), (columns, rows)]) + saved.corner) * CELL
    ends = np.floor(move.points(box) / CELL).astype(int)
    corner, size = ends.min(axis=0), np.ptp(ends, axis=0) + 1

    def to_new(cells: Array) -> Array:
        """Columns and rows (n, 2), whole at a cell's centre."""
        return np.asarray(move.points((cells + saved.corner + 0.5) * CELL) / CELL - corner - 0.5)

    first, *steps = to_new(np.array([(0, 0), (1, 0), (0, 1)]))
    matrix, arrays = np.column_stack([*(steps - first), first]), {}
    for name, old in saved.arrays.items():
        plain = old.view(np.uint8) if old.itemsize == 1 else old
        new = cv2.warpAffine(plain, matrix, size.tolist(), flags=cv2.INTER_NEAREST).view(old.dtype)
        if name in (*_OBSTACLES, "footing"):
            hazard = np.nonzero(old == Footing.LOWER if name == "footing" else old > 0)
            across, down = np.rint(to_new(np.column_stack(hazard[::-1]))).astype(int).T
            new[down, across] = old[hazard]
        arrays[name] = new
    return Saved((int(corner[0]), int(corner[1])), arrays)


def _with_changes(stored: Saved, before: Saved, after: Saved, back: Rigid) -> Saved:
    both, changes = overlay([_prefixed("was ", before), after]), dict[str, Array]()
    for name in after.arrays:
        changed = both.arrays[name] != both.arrays.get(f"was {name}", 0)
        changed &= name != "mapped"  # if the robot is badly localised, its own map is not moved
        changes |= {name: both.arrays[name] * changed, f"new {name}": changed}
    laid = overlay([_prefixed("was ", stored), moved_cells(Saved(both.corner, changes), back)])
    arrays = {}
    for name in after.arrays:
        values = laid.arrays[name]
        was = laid.arrays.get(f"was {name}", np.zeros_like(values))
        arrays[name] = np.where(laid.arrays[f"new {name}"] | (values != 0), values, was)
    return Saved(laid.corner, arrays)


def _prefixed(prefix: str, saved: Saved) -> Saved:
    return Saved(saved.corner, {prefix + name: values for name, values in saved.arrays.items()})


def _mm(move: Rigid, xy: Point) -> Point:
    x, y = move.point(xy)
    return round(x, 3), round(y, 3)


def _thing(thing: Remembered, move: Rigid) -> Remembered:
    lift, box = thing.lift, thing.box
    placed = {
        "position": (*_mm(move, lift.position[:2]), lift.position[2]),
        "outline": tuple(_mm(move, corner) for corner in lift.outline),
    }
    if box:
        heading = round(wrap(box.heading + move.yaw), 3)
        centre = (*_mm(move, box.centre[:2]), box.centre[2])
        box = box.model_copy(update={"centre": centre, "heading": heading})
    return thing.model_copy(
        update={
            "position": (*_mm(move, thing.position[:2]), thing.position[2]),
            "front": _mm(move, thing.front),
            "seen_from": _mm(move, thing.seen_from),
            "lift": lift.model_copy(update=placed),
            "box": box,
        }
    )


def _word(word: RoomWord, move: Rigid) -> RoomWord:
    return word.model_copy(update={"xy": move.point(word.xy)})


def _ruled_out(one: RuledOut, move: Rigid) -> RuledOut:
    instead = one.instead and move.point3(one.instead)
    return one.model_copy(update={"position": move.point3(one.position), "instead": instead})


def _correction(one: Correction, move: Rigid) -> Correction:
    return one.model_copy(update={"thing": _thing(one.thing, move)})


def _errand(errand: Errand, move: Rigid) -> Errand:
    if arrival := errand.arrival:
        arrival = arrival.model_copy(update={"position": move.point3(arrival.position)})
    start, end = errand.start and move.pose(errand.start), move.pose(errand.end)
    return errand.model_copy(update={"start": start, "end": end, "arrival": arrival})
