"""Where a thing or a point is, as a person would say it: by its room, and by landmarks."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from agent_node.mapping.grid import distances
from agent_node.objects.memory import Memory
from agent_node.objects.track import Track
from agent_node.planning.costmap import CostMap
from agent_node.reference_resolution import named
from agent_node.reference_resolution.asked_room import SURE_FIT
from agent_node.reference_resolution.choice import LIKELY
from agent_node.reference_resolution.explanations import support_of
from agent_node.rooms.layout import NAMED, Layout, front_of
from sightline.geometry import Point
from sightline.language.prose import counted
from sightline.place import Name

_BESIDE_M, NEAR_M = 0.6, 1.5  # between their outlines
_SPOT_M = 2.5  # from a spot that a user has named
_LANDMARK_M, _AMPLE_M = 0.4, 1.2  # the least size of one, and that beyond which more is no help
_LANDMARK_SHARE = 0.3  # of the size of the thing itself: a sofa is not beside a pillow
_NEXT_DOOR_M, _SHARED_WALL_M2 = 0.5, 0.5


class Gazetteer:
    """It names only what is more likely there than not, and users' names before the robot's."""

    def __init__(
        self,
        memory: Memory,
        layout: Layout,
        costmap: CostMap,
        names: Sequence[Name],
        done_belief: float,
    ) -> None:
        self._memory, self._layout, self._costmap, self.names = memory, layout, costmap, names
        self.least_belief = min(LIKELY, done_belief)

    @cached_property
    def things(self) -> list[Track]:
        """Each once, under however many names the mission has it."""
        believed = (track for track in self._memory if track.belief > self.least_belief)
        ranked = sorted(believed, key=lambda track: track.belief)
        return list({track.thing or track: track for track in ranked}.values())

    def around(self, shape: BaseGeometry, metres: float) -> list[Track]:
        """The things whose outlines are that near it, through walls too."""
        centres = shapely.points(np.reshape([thing.centre for thing in self.things], (-1, 2)))
        reach = metres + np.array([thing.radius for thing in self.things])
        near = (self.things[i] for i in np.flatnonzero(shapely.distance(shape, centres) <= reach))
        return [thing for thing in near if shape.distance(thing.footprint) <= metres]

    def beside(self, thing: Track, metres: float = NEAR_M) -> list[Track]:
        """The other things that are that near it, in its room."""
        others = (t for t in self.around(thing.footprint, metres) if not is_same(t, thing))
        return self._in_the_room_of(front_of(thing), list(others))

    def of_thing(self, thing: Track, in_full: bool = True) -> str:
        """Such as "in the kitchen, on the counter, beside the refrigerator"."""
        holding = (n for n, floor in self._regions if named.holds(floor, thing, self._costmap))
        parts = [self._room(next(holding, None), front_of(thing))]
        others = [t for t in self.beside(thing) if noun_of(t) != noun_of(thing)]
        support = support_of(thing, others)
        parts.append(f"on {self._one(support)}" if support else "")
        if in_full or not support:
            least = _LANDMARK_SHARE * thing.size
            under = noun_of(support) if support else ""
            others = [t for t in others if noun_of(t) != under and t.size >= least]
            others = [t for t in others if not support_of(t, [thing])]
            parts.append(self._landmark(thing.footprint, front_of(thing), others))
        return ", ".join(filter(None, parts)) or "at ({:.1f}, {:.1f})".format(*thing.centre)

    def of_point(self, xy: Point, but: Name | None = None) -> str:
        """Empty if nothing is known round it. `but` is a name that must not be used."""
        point, regions = shapely.Point(xy), (pair for pair in self._regions if pair[0] != but)
        room = self._room(next((n for n, floor in regions if floor.contains(point)), None), xy)
        near = self._in_the_room_of(xy, self.around(point, _SPOT_M))
        return ", ".join(filter(None, [room, self._landmark(point, xy, near, but)]))

    def title(self, room: int, xy: Point) -> str:
        """Such as "the kitchen" or "an office", for the part of a room round a point."""
        layout = self._layout
        chances = {k: float(layout.chance_at(k, np.array([xy]))[0]) for k in layout.kinds_of(room)}
        kind = max(chances, key=chances.__getitem__, default="")
        if not kind or chances[kind] <= NAMED:
            return ""
        title = f"the {kind}" if self._is_the_only(kind) else counted(1, kind)
        return title if chances[kind] >= SURE_FIT else f"what seems to be {title}"

    def next_door(self, region: BaseGeometry) -> str:
        """Such as "next to the kitchen", by a room that there is only one of."""
        reach, plan = region.buffer(_NEXT_DOOR_M), self._layout.plan
        rooms = [(name.name, floor) for name, floor in self._regions]
        for room in range(1, len(plan.areas)):
            kind = next(iter(self._layout.kinds_of(room)), "")
            if kind and self._is_the_only(kind):
                rooms.append((f"the {kind}", plan.outline(room)))
        touching = [
            title
            for title, floor in rooms
            if (reach & floor).area > _SHARED_WALL_M2 and (region & floor).area < floor.area / 2
            if (region & floor).area < region.area / 2
        ]
        title = min(touching, key=lambda title: title == "the hallway", default="")
        return title and f"{'off' if title == 'the hallway' else 'next to'} {title}"

    @cached_property
    def _regions(self) -> list[tuple[Name, BaseGeometry]]:
        """Users' rooms and regions, the smallest first."""
        names = (name for name in self.names if name.region or named.is_a_rooms(name))
        floors = [(name, named.floor_of(name, self._layout, whole_room=True)) for name in names]
        return sorted(floors, key=lambda pair: pair[1].area)

    def _room(self, name: Name | None, xy: Point) -> str:
        if name:
            return f"in {name.name}"
        plan = self._layout.plan
        if not (room := int(plan.at(xy))):
            return ""
        title = self.title(room, xy)
        if "the " in title:
            return f"in {title}"
        next_door = self.next_door(plan.outline(room))
        return f"in {title or 'a room'} {next_door}".strip() if title or next_door else ""

    def _landmark(
        self, shape: BaseGeometry, xy: Point, things: Sequence[Track], but: Name | None = None
    ) -> str:
        """A user's spot; or else the thing that stands out most, for its distance."""
        plan = self._layout.plan
        spots = [n for n in self.names if n.position and n != but]
        spots = [n for n in spots if not named.is_a_rooms(n)]
        if spots:
            places = np.array([spot.position for spot in spots])
            apart = np.where(plan.at(places) == plan.at(xy), distances(places, xy), np.inf)
            if apart.min() < _SPOT_M:
                word = "at" if apart.min() < _BESIDE_M else "near"
                return f"{word} {spots[int(apart.argmin())].name}"
        gaps = {t: shape.distance(t.footprint) for t in things if t.size >= _LANDMARK_M}
        if not gaps:
            return ""
        best = max(gaps, key=lambda t: t.belief * min(t.size, _AMPLE_M) / (_BESIDE_M + gaps[t]))
        return f"{'beside' if gaps[best] < _BESIDE_M else 'near'} {self._one(best)}"

    def _one(self, thing: Track) -> str:
        """It is "the" desk if its room has no other."""
        noun = noun_of(thing)
        alike = [other for other in self.things if noun_of(other) == noun]
        several = len(self._in_the_room_of(front_of(thing), alike)) > 1
        return counted(1, noun) if several else f"the {noun}"

    def _in_the_room_of(self, xy: Point, things: list[Track]) -> list[Track]:
        """A thing that is off the mapped floor may be in any."""
        plan = self._layout.plan
        rooms, room = plan.at(np.reshape([*map(front_of, things)], (-1, 2))), plan.at(xy)
        return [t for t, own in zip(things, rooms, strict=True) if own == room or not own * room]

    def _is_the_only(self, kind: str) -> bool:
        return int(np.count_nonzero(self._layout.chance(kind)[1:] > NAMED)) == 1


def noun_of(track: Track) -> str:
    """What it is best called, whatever name it was asked for by."""
    return track.thing.noun if track.thing else track.name


def is_same(one: Track, other: Track) -> bool:
    return (one.thing or one) is (other.thing or other)
