"""The rooms of a place, as all that is known of it makes them out. Nothing here needs storing."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, product

import numpy as np
import shapely
from scipy.spatial.distance import cdist
from shapely.geometry.base import BaseGeometry

from agent_node.mapping.occupancy import Occupancy
from agent_node.objects.track import BELIEVED, Track
from agent_node.rooms import kinds
from agent_node.rooms.floor_plan import FloorPlan, largest_part
from agent_node.rooms.usual import HOLDS, KINDS, PRIOR, row_of
from sightline.geometry import Array, Point, ahead, bearing
from sightline.language.rooms import ANY_ROOM, room_kind
from sightline.place import Name, RoomWord

NAMED = 0.5  # the probability at which a room is called by a kind
_FRONT_M = 0.3  # a thing is in the room that is this far towards where it was seen from
_TELLING_LIFT = 2.0  # a thing tells of a kind if it is this much likelier there
_PART_M = 3.0  # in an open-plan room, a kind's part reaches this far from its things
# Larger floor is taken to be open-plan. An open-ended room may hold a wall that is not yet seen.
_ONE_KIND_M2, _ONE_KIND_OPEN_ENDED_M2 = 50.0, 35.0
_ELSEWHERE_SHARE = 0.3  # of things are kept in any room, whatever is usual
_IN_SIGHT_M = 15.0  # from where a look ended, as its pictures may have been taken on the way

Clue = tuple[int, float, float, float]  # a thing's row of `HOLDS`, its belief, and its x and y


@dataclass(frozen=True)
class Room:
    """A room as it is shown to people, or one part of an open-plan room."""

    kind: str  # `ANY_ROOM` if nothing tells
    chance: float  # that it is of that kind; 0 if nothing tells
    outline: BaseGeometry
    open_ended: bool  # it runs on into floor that is not yet known


class Layout:
    """`words` are where the robot stood, and what the model called the room there.

    A room in which the user has `told` a kind is of that kind, and of no other.
    """

    def __init__(
        self,
        plan: FloorPlan,
        clues: Mapping[Track, Clue],
        words: Iterable[tuple[Point, str]],
        names: Sequence[Name],
        told: Sequence[RoomWord] = (),
    ) -> None:
        self.plan, self.names, self._things = plan, names, list(clues)
        table = np.fromiter(chain.from_iterable(clues.values()), float).reshape(-1, 4)
        self._rows, self._beliefs = table[:, 0].astype(int), table[:, 1]
        self._xy = table[:, 2:]
        self._rooms = plan.at(self._xy) * (self._beliefs > BELIEVED)
        named = [(int(plan.at(xy)), room_kind(word)) for xy, word in words if word]
        self._words = [(room, kind) for room, kind in named if room and kind and kind != ANY_ROOM]
        self.told, self._told = told, defaultdict[int, set[str]](set)
        for word in told:
            if room := int(plan.at(word.xy)):
                self._told[room].add(word.kind)

    def chance(self, kind: str) -> Array:
        """By room, the probability that it is of that kind. Row 0 is for floor not yet known."""
        return self._posterior.get(kind, np.full(len(self.plan.areas), float(kind == ANY_ROOM)))

    def chance_at(self, kind: str, points: Array) -> Array:
        """The probability that each point is in such a room, or in such a part of one."""
        rooms = self.plan.at(points)
        chances = self.chance(kind)[rooms]
        for room in np.unique(rooms[(chances > NAMED) & (rooms > 0)]):
            if self._is_open_plan(room, kind):
                part, here = self.region(room, kind), rooms == room
                chances[here] *= shapely.dwithin(part, shapely.points(points[here]), _FRONT_M)
        return np.asarray(chances)

    def usual_at(self, name: str, points: Array) -> Array:
        """How much likelier a thing is at each point, for its room, than on unknown floor."""
        if (row := row_of(name)) is None:
            return np.ones(len(points))
        by_kind = np.column_stack([self._posterior[kind] for kind in KINDS])
        lift = np.minimum(by_kind @ HOLDS[row], 1.0) / (PRIOR @ HOLDS[row])
        return np.asarray(_ELSEWHERE_SHARE + (1 - _ELSEWHERE_SHARE) * lift)[self.plan.under(points)]

    def things_near(self, spots: Sequence[Point], metres: float) -> list[Track]:
        near = (cdist(self._xy, np.reshape(spots, (-1, 2))) < metres).any(axis=1)
        return [self._things[index] for index in np.flatnonzero(near)]

    def telling(self, room: int, kind: str) -> list[Track]:
        """The things that make it a room of that kind, the most telling first."""
        if kind not in KINDS:
            return []
        inside = np.flatnonzero(self._rooms == room)
        lifts = kinds.LIFT[self._rows[inside], KINDS.index(kind)]
        order = np.argsort(-lifts * self._beliefs[inside], kind="stable")
        return [self._things[inside[i]] for i in order if lifts[i] > _TELLING_LIFT]

    def region(self, room: int, kind: str) -> BaseGeometry:
        """The room's floor; or in an open-plan room, the part round that kind's things."""
        whole, others = self.plan.outline(room), self._shared_with(room, kind)
        own = self._own(room, kind, others)
        if not (own and self._is_open_plan(room, kind)):
            return whole
        rivals = [
            thing
            for other in others
            for thing in self._own(room, other, [k for k in (kind, *others) if k != other])
        ]
        seeds = list(dict.fromkeys(thing.centre for thing in own + rivals))
        part = whole & _round(own)
        for cell in shapely.voronoi_polygons(shapely.multipoints(seeds), extend_to=whole).geoms:
            if not any(cell.intersects(shapely.Point(thing.centre)) for thing in own):
                part -= cell
        return whole if part.is_empty else largest_part(part)

    def kinds_of(self, room: int) -> list[str]:
        """What it can be called, the likeliest first."""
        named = [kind for kind, chances in self._posterior.items() if chances[room] > NAMED]
        return sorted(named, key=lambda kind: -self._posterior[kind][room])

    def rooms(self) -> list[Room]:
        return [
            Room(
                kind,
                0.0 if kind == ANY_ROOM else float(self.chance(kind)[room]),
                self.region(room, kind),
                bool(self.plan.open_ended[room]),
            )
            for room in range(1, len(self.plan.areas))
            for kind in self.kinds_of(room) or [ANY_ROOM]
        ]

    @cached_property
    def _posterior(self) -> dict[str, Array]:
        plan = self.plan
        beliefs = np.zeros((len(plan.areas), len(HOLDS)))
        np.maximum.at(beliefs, (self._rooms, self._rows), self._beliefs)
        beliefs[0] = 0.0
        areas = np.concatenate([[0.0], plan.areas[1:]])
        chances = kinds.posterior(beliefs, self._words, areas, plan.mean_clearances)
        for kind in (word.kind for word in self.told):
            chances.setdefault(kind, np.zeros(len(areas)))
        for (room, told), kind in product(self._told.items(), chances):
            chances[kind][room] = kind in told
        return chances

    def _is_open_plan(self, room: int, kind: str) -> bool:
        if self._told.get(room) == {kind}:
            return False
        most = _ONE_KIND_OPEN_ENDED_M2 if self.plan.open_ended[room] else _ONE_KIND_M2
        large = self.plan.areas[room] > most and kind != "hallway"
        return bool(large or self._shared_with(room, kind))

    def _shared_with(self, room: int, kind: str) -> list[str]:
        """The other kinds that have things of their own in the room."""
        others = [] if kind == ANY_ROOM else [k for k in self.kinds_of(room) if k != kind]
        return [other for other in others if self._own(room, other, [kind])]

    def _own(self, room: int, kind: str, others: list[str]) -> list[Track]:
        """Its telling things, less those that are as usual in one of the other kinds."""
        rivals = [KINDS.index(other) for other in others if other in KINDS]
        rows = ((thing, HOLDS[row_of(thing.name)]) for thing in self.telling(room, kind))
        return [thing for thing, row in rows if (row[KINDS.index(kind)] > row[rivals]).all()]


class Surveyor:
    """Keeps a layout until the floor has changed, or there has been another look."""

    def __init__(self, names: Sequence[Name] = ()) -> None:
        self._names = names
        self._layout: Layout | None = None
        self._floor: tuple[Occupancy, int] | None = None  # with its revision
        self._clues: dict[Track, Clue] = {}
        self._looks = 0

    def layout(
        self,
        floor: Occupancy,
        things: Iterable[Track],
        looks: Sequence[tuple[Point, str]] = (),
        told: Sequence[RoomWord] = (),
    ) -> Layout:
        """Each look is where the robot stood, and the model's word for the room, if any."""
        earlier, same_floor = self._layout, self._floor == (floor, floor.revision)
        if earlier and same_floor and self._looks == len(looks) and earlier.told == told:
            return earlier
        old_plan = earlier.plan if earlier else None
        plan = old_plan if old_plan and same_floor else FloorPlan(floor, old_plan)
        self._update_clues(things, [xy for xy, _ in looks[max(self._looks - 1, 0) :]])
        self._floor, self._looks = (floor, floor.revision), len(looks)
        self._layout = Layout(plan, self._clues, looks, self._names, told)
        return self._layout

    def _update_clues(self, things: Iterable[Track], looked_from: list[Point]) -> None:
        """To go through thousands is slow, and only those round the latest looks have changed."""
        for thing in self._layout.things_near(looked_from, _IN_SIGHT_M) if self._layout else ():
            del self._clues[thing]
        self._clues = {
            thing: self._clues.get(thing) or (row, thing.belief, *front_of(thing))
            for thing in things
            if (row := row_of(thing.name)) is not None
        }


def _round(things: list[Track]) -> BaseGeometry:
    return shapely.union_all([thing.footprint.buffer(_PART_M, quad_segs=4) for thing in things])


def front_of(thing: Track) -> Point:
    """A point by a thing that is on its own side of any wall."""
    seen, origin = thing.best.lift.position[:2], thing.best.detection.origin
    return ahead(seen, bearing(seen, origin), _FRONT_M)
