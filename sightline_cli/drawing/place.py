"""A place, in words and as a floor plan."""

import time
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from agent_node.mapping.grid import CELL
from agent_node.objects.track import BELIEVED
from agent_node.place import fading
from agent_node.place.editing import things_called
from agent_node.place.packing import floor_of
from agent_node.place.rooms import layout_of
from agent_node.place_editor import SHORT_ID, describe_thing
from agent_node.reference_resolution.named import shape_of
from agent_node.rooms.layout import Room
from sightline.place import Correction, Name, Place, Remembered
from sightline_cli.drawing.floor_plan import FloorDrawing, check_picture_name

_SURELY_THERE = 0.7  # such a thing is shown, however doubtful its name
_LISTED_FIELDS = {"id", "noun", "names", "presence", "position", "box", "seen_at", "by_user"}
_SPOTS_LISTED = 5  # for each noun
_OFF_THE_MAP_M, _CELL_STRIDE = 1.0, 7
_MOST_LABELS = 250  # the less believed things beyond that are drawn as dots alone
_NAME_COLOUR, _THING_COLOUR = "#b3261e", "#1f4e9c"
_BACKING = {"color": "white", "alpha": 0.75, "pad": 1}


class PlaceView:
    def __init__(self, place: Place) -> None:
        self._place, self._now = place, time.time()
        self._floor = floor_of(place.floor) if place.floor else None
        beliefs = ((thing, fading.belief_in(thing, self._now)) for thing in place.things)
        self.things = sorted(filter(_is_shown, beliefs), key=lambda pair: -pair[1])
        best_last = sorted(place.crops, key=lambda crop: crop.quality)
        self.pictures = {crop.thing: crop.jpeg for crop in best_last}  # by the thing's id

    @cached_property
    def rooms(self) -> list[Room]:
        return layout_of(self._place, self._floor, self._now).rooms() if self._floor else []

    def off_the_map(self, name: Name) -> float:
        """How far it is from the mapped floor, or 0 if it is near it, or there is no map."""
        _, apart = self._known.query_nearest(shape_of(name), return_distance=True)
        metres = float(apart.max(initial=0.0))
        return metres if metres > _OFF_THE_MAP_M else 0.0

    @cached_property
    def _known(self) -> shapely.STRtree:
        cells = self._floor.grid.points(self._floor.known) if self._floor else np.empty((0, 2))
        return shapely.STRtree(np.asarray(shapely.points(cells[::_CELL_STRIDE])))

    def as_json(self) -> dict[str, Any]:
        return {
            "floor_m2": round(self._area, 1),
            "names": [name.model_dump() for name in self._place.names],
            "rooms": [
                {"kind": room.kind, "chance": room.chance, "outline": _corners(room.outline)}
                for room in self.rooms
            ],
            "things": [
                thing.model_dump(include=_LISTED_FIELDS)
                | {"belief": belief, "picture": _data_url(self.pictures.get(thing.id))}
                for thing, belief in self.things
            ],
            "corrections": [
                {"id": one.thing.id, "position": one.thing.position, "noun": one.noun or None}
                | {"was": None if one.added else one.thing.noun}
                for one in self._place.corrections
            ],
            "room_kinds": [word.model_dump() for word in self._place.room_kinds],
        }

    def lines(self) -> Iterator[str]:
        yield f"Map: {self._area:.0f} m2 of floor"
        names = [name for name in self._place.names if not name.no_go]
        for title, listed in (("Names", names), ("No-go zones", self._place.zones)):
            yield f"{title}: {len(listed)}"
            for name in listed:
                off = self.off_the_map(name)
                yield f"  {describe(name)}" + f", which is {off:.1f} m off the map" * bool(off)
        yield f"Rooms: {len(self.rooms)}"
        for room in self.rooms:
            inside = room.outline.representative_point()
            sure = f", {room.chance:.0%} sure" if room.chance else ""
            yield f"  {room.kind}: {room.outline.area:.0f} m2 at {_spot(inside.x, inside.y)}{sure}"
        yield f"Things: {len(self.things)}"
        by_noun = defaultdict(list)
        for thing, belief in self.things:
            by_noun[thing.noun].append(_listed(thing, belief))
        for noun, spots in sorted(by_noun.items()):
            more = len(spots) - _SPOTS_LISTED
            yield f"  {noun}: {', '.join(spots[:_SPOTS_LISTED])}" + f" and {more} more" * (more > 0)
        told = [*map(_told, self._place.corrections)]
        told += (f"the room at {_spot(*w.xy)} is a {w.kind}" for w in self._place.room_kinds)
        if told:
            yield from (f"Corrections: {len(told)}", *(f"  {line}" for line in told))

    def lines_of(self, noun: str) -> list[str]:
        """Every thing of a noun, however little it is believed."""
        things = sorted(things_called(self._place, noun), key=lambda thing: thing.position)
        lines = [f"{t.noun}: {_listed(t, fading.belief_in(t, self._now))}" for t in things]
        return lines or [f'The place has no thing "{noun}".']

    def draw(self, out: Path) -> None:
        check_picture_name(out)
        drawing = self.drawing(labelled=False)
        things = sorted(self.things[:_MOST_LABELS], key=lambda pair: pair[0].noun)
        for thing, belief in things:
            words = thing.noun + "?" * (belief <= BELIEVED)
            if jpeg := self.pictures.get(thing.id):
                words = f"{len(drawing.pictures) + 1} {words}"
                drawing.pictures.append((words, jpeg))
            drawing.label(words, thing.position[:2], size=6, color=_THING_COLOUR)
        drawing.save(out)

    def drawing(self, colour: str = _THING_COLOUR, labelled: bool = True) -> FloorDrawing:
        """The map, with its rooms, its names, and its things in that colour."""
        drawing = FloorDrawing(self._floor)
        for room in self.rooms:
            drawing.fill(room.outline, alpha=0.18)
            inside = room.outline.representative_point()
            drawing.label(room.kind.upper(), (inside.x, inside.y), 0, weight="bold", color="0.3")
        drawing.dots([thing.position[:2] for thing, _ in self.things], s=8, color=colour)
        for thing, _ in self.things[:_MOST_LABELS] if labelled else ():
            drawing.label(thing.noun, thing.position[:2], size=6, color=colour)
        for name in self._place.names:
            corners = np.array([name.position] if name.position else name.region + name.region[:1])
            drawing.axes.plot(*corners.T, "*" if name.position else "--", color=_NAME_COLOUR)
            if name.no_go:
                drawing.fill(shape_of(name), color=_NAME_COLOUR, alpha=0.3, hatch="xx")
            top = corners[:, 0].mean(), corners[:, 1].max()
            drawing.label(
                "NO GO: " * name.no_go + name.name,
                top,
                size=9,
                weight="bold",
                color=_NAME_COLOUR,
                bbox=_BACKING,
            )
        return drawing

    @property
    def _area(self) -> float:
        floor = self._floor
        return float((floor.known & ~floor.occupied).sum() * CELL**2) if floor else 0.0


def describe(name: Name) -> str:
    also = "".join(f', or "{alias}"' for alias in name.aliases)
    if name.position is None:
        region = shapely.Polygon(name.region)
        return f"{name.name}: {region.area:.1f} m2 round {_spot(*region.centroid.coords[0])}{also}"
    facing = "" if name.yaw is None else f", heading {name.yaw:.2f} rad"
    return f"{name.name}: {_spot(*name.position)}{facing}{also}"


def _listed(thing: Remembered, belief: float) -> str:
    sure = "by your word" if thing.by_user else f"{belief:.0%}"
    return f"{_spot(*thing.position)} {sure} [{thing.id[:SHORT_ID]}]"


def _told(correction: Correction) -> str:
    if correction.added:
        return (
            f"added {describe_thing(correction.thing.model_copy(update={'noun': correction.noun}))}"
        )
    thing = describe_thing(correction.thing)
    return f"relabelled {thing} as {correction.noun}" if correction.noun else f"removed {thing}"


def _is_shown(pair: tuple[Remembered, float]) -> bool:
    thing, belief = pair
    return belief > BELIEVED or belief * thing.presence > _SURELY_THERE * thing.belief


def _data_url(jpeg: str | None) -> str | None:
    return jpeg and f"data:image/jpeg;base64,{jpeg}"


def _spot(x: float, y: float, *_: float) -> str:
    return f"({x:.1f}, {y:.1f})"


def _corners(outline: shapely.Geometry) -> list[list[float]]:
    largest = max(shapely.get_parts(outline), key=lambda part: part.area)
    corners: list[list[float]] = np.round(largest.exterior.coords[:-1], 2).tolist()
    return corners
