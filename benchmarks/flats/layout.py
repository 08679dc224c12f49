"""Floor plans: flats cut from one rectangle, and offices along a corridor."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, pairwise
from random import Random

import shapely
from shapely import Polygon

from flats.catalogue import CORRIDOR, HOME, OFFICE, SIZES, SURFACES, Furnishing
from sightline.geometry import Point, ahead, wrap
from sightline.truth.scene import Box

WALL_M, CEILING_M = 0.12, 2.6
FIRST_STRUCTURE_ID = 2000
RUG = "rug"
Room = tuple[float, float, float, float]  # least x and y, then greatest


@dataclass
class FlatLayout:
    objects: list[Box] = field(default_factory=list)  # an object's id is its place here
    structure: list[Box] = field(default_factory=list)
    stands_on: dict[int, int] = field(default_factory=dict)
    sizes: Mapping[str, tuple[float, float, float]] = field(default_factory=lambda: SIZES)
    doors: list[Point] = field(default_factory=list)

    def add(self, label: str, place: Point, bottom: float, size: list[float], yaw: float) -> Box:
        centre = (*place, bottom + size[2] / 2)
        self.objects.append(Box(len(self.objects), centre, (*size,), yaw, label))
        return self.objects[-1]

    def build(self, label: str, area: Room, bottom: float, height: float) -> None:
        centre = ((area[0] + area[2]) / 2, (area[1] + area[3]) / 2, bottom + height / 2)
        size = (area[2] - area[0] + WALL_M, area[3] - area[1] + WALL_M, height)
        number = FIRST_STRUCTURE_ID + len(self.structure)
        self.structure.append(Box(number, centre, size, 0.0, label))


def footprint(box: Box) -> Polygon:
    return Polygon(box.corners)


def make_plan(
    random: Random,
    office: bool,
    furnishings: Sequence[Furnishing] = (),
    sizes: Mapping[str, tuple[float, float, float]] = SIZES,
) -> FlatLayout:
    """A furnished plan, turned by a random angle, with clear floor at the origin."""
    plan = FlatLayout(sizes=sizes)
    rooms = _office_rooms(random) if office else _flat_rooms(random)
    plan.doors = _build_walls(plan, rooms, random, office)
    kinds = random.sample(furnishings or (OFFICE if office else HOME), 5) * 2
    for room, kind in zip(rooms, [CORRIDOR, *kinds] if office else kinds, strict=False):
        _furnish(plan, room, kind, random)
    return _seen_from(plan, _start(plan, rooms, random), random.uniform(-math.pi, math.pi))


def lay_rugs(plan: FlatLayout, random: Random) -> None:
    """Up to three, on open floor. A robot can drive over one, so only a keep-out holds it off."""
    floor = next(box for box in plan.structure if box.label == "floor")
    solid = [box for box in plan.objects + plan.structure if box.label not in ("floor", "ceiling")]
    taken = [*map(footprint, solid), shapely.Point(0, 0).buffer(2.0)]
    x0, y0, x1, y1 = footprint(floor).bounds
    for _ in range(3):
        size = [round(random.uniform(0.8, 1.3), 3), round(random.uniform(0.6, 1.0), 3), 0.02]
        for _ in range(50):
            place = round(random.uniform(x0, x1), 3), round(random.uniform(y0, y1), 3)
            shape = footprint(Box(0, (*place, 0), (*size,), floor.yaw, RUG))
            if footprint(floor).contains(shape) and min(map(shape.distance, taken)) > 0.2:
                plan.add(RUG, place, 0.0, size, floor.yaw)
                taken.append(shape.buffer(1.0))
                break


def _flat_rooms(random: Random) -> list[Room]:
    rooms = [(0.0, 0.0, random.uniform(10, 16), random.uniform(8, 12))]
    for _ in range(random.randint(2, 5)):
        rooms.sort(key=lambda room: max(room[2] - room[0], room[3] - room[1]))
        x0, y0, x1, y1 = rooms[-1]
        if max(x1 - x0, y1 - y0) < 7:
            break
        if x1 - x0 > y1 - y0:
            cut = random.uniform(x0 + 3.5, x1 - 3.5)
            rooms[-1:] = [(x0, y0, cut, y1), (cut, y0, x1, y1)]
        else:
            cut = random.uniform(y0 + 3.5, y1 - 3.5)
            rooms[-1:] = [(x0, y0, x1, cut), (x0, cut, x1, y1)]
    return rooms


def _office_rooms(random: Random) -> list[Room]:
    """The corridor comes first."""
    length, width = random.uniform(12, 17), random.uniform(1.9, 2.5)
    rooms = [(0.0, 0.0, length, width)]
    for y0, y1 in ((-random.uniform(4, 5.5), 0.0), (width, width + random.uniform(4, 5.5))):
        count = random.randint(2, 3)
        cuts = [length * n / count + random.uniform(-0.3, 0.3) for n in range(1, count)]
        rooms += [(x0, y0, x1, y1) for x0, x1 in pairwise([0.0, *cuts, length])]
    return rooms


def _build_walls(plan: FlatLayout, rooms: list[Room], random: Random, office: bool) -> list[Point]:
    """Walls, with doors that join every room and make some loops. Returns the doors."""
    shapes = [shapely.box(*room) for room in rooms]
    whole = shapely.union_all(shapes).bounds
    x0, y0, x1, y1 = whole
    walls = [(x0, y0, x1, y0), (x0, y1, x1, y1), (x0, y0, x0, y1), (x1, y0, x1, y1)]
    pairs = list(combinations(range(len(rooms)), 2))
    random.shuffle(pairs)
    pairs.sort(key=lambda pair: office and pair[0] != 0)
    group, doors = list(range(len(rooms))), []
    for one, other in pairs:
        shared = shapes[one].intersection(shapes[other])
        if shared.length == 0:
            continue
        if shared.length < 2 or (group[one] == group[other] and random.random() > 0.3):
            walls.append(shared.bounds)
            continue
        group = [group[one] if g == group[other] else g for g in group]
        start, end = shared.bounds[:2], shared.bounds[2:]
        heading = 0.0 if start[1] == end[1] else math.pi / 2
        door = ahead(start, heading, random.uniform(0.9, shared.length - 0.9))
        half = random.uniform(0.85, 1.4) / 2 + WALL_M / 2
        walls += [(*start, *ahead(door, heading, -half)), (*ahead(door, heading, half), *end)]
        doors.append(door)
    for wall in walls:
        plan.build("wall", wall, 0.0, CEILING_M)
    plan.build("floor", whole, -0.1, 0.1)
    plan.build("ceiling", whole, CEILING_M, 0.1)
    return doors


def _furnish(plan: FlatLayout, room: Room, kind: Furnishing, random: Random) -> None:
    taken = [shapely.Point(door).buffer(1.1) for door in plan.doors]
    hung = list(taken)
    first = len(plan.objects)
    for labels, gap in ((kind.against_walls, 0.15), (kind.standing_free, 0.85), (kind.hanging, 0)):
        for label in filter(None, labels.split(", ")):
            size = _size(plan, label, random)
            for _ in range(20 if random.random() < 0.85 else 0):
                free = labels is kind.standing_free
                place, yaw = _anywhere(room, size, random) if free else _by_wall(room, size, random)
                shape = footprint(Box(0, (*place, 0), (*size,), yaw, label))
                if min(map(shape.distance, taken if gap else hung), default=math.inf) > gap:
                    plan.add(label, place, 0.0 if gap else random.uniform(1.35, 1.5), size, yaw)
                    taken.append(shape)
                    if not gap or size[2] > 1.1:
                        hung.append(shape.buffer(0.2))
                    break
    for surface in plan.objects[first:]:
        if surface.label in SURFACES:
            _set_things_on(plan, surface, kind.on_surfaces.split(", "), random)


def _set_things_on(plan: FlatLayout, surface: Box, labels: list[str], random: Random) -> None:
    offsets = (-0.25, 0.25) if surface.size[0] > 1.2 else (0.0,)
    for offset, label in zip(offsets, random.sample(labels, 2), strict=False):
        size = _size(plan, label, random)
        if random.random() < 0.75:
            place = ahead(surface.center[:2], surface.yaw, offset * surface.size[0])
            plan.stands_on[plan.add(label, place, surface.top, size, surface.yaw).id] = surface.id


def _size(plan: FlatLayout, label: str, random: Random) -> list[float]:
    return [side * random.uniform(0.88, 1.12) for side in plan.sizes[label]]


def _by_wall(room: Room, size: list[float], random: Random) -> tuple[Point, float]:
    x0, y0, x1, y1 = room
    inset, end = WALL_M / 2 + size[1] / 2 + 0.005, size[0] / 2 + 0.1
    if random.random() < (x1 - x0) / (x1 - x0 + y1 - y0):
        return (random.uniform(x0 + end, x1 - end), random.choice((y0 + inset, y1 - inset))), 0.0
    place = random.choice((x0 + inset, x1 - inset)), random.uniform(y0 + end, y1 - end)
    return place, math.pi / 2


def _anywhere(room: Room, size: list[float], random: Random) -> tuple[Point, float]:
    inset = math.hypot(*size[:2]) / 2 + 0.8
    x, y = (random.uniform(room[axis] + inset, room[axis + 2] - inset) for axis in (0, 1))
    return (x, y), random.uniform(0, math.pi)


def _start(plan: FlatLayout, rooms: list[Room], random: Random) -> Point:
    solid = shapely.union_all([footprint(box) for box in plan.objects + plan.structure[:-2]])
    while True:
        x0, y0, x1, y1 = random.choice(rooms)
        place = random.uniform(x0, x1), random.uniform(y0, y1)
        if solid.distance(shapely.Point(place)) > 0.8:
            return place


def _seen_from(plan: FlatLayout, start: Point, heading: float) -> FlatLayout:
    """Rounded as it will be written, so that what is checked is what is driven."""
    cos, sin = math.cos(heading), math.sin(heading)

    def turned(place: Point) -> Point:
        dx, dy = place[0] - start[0], place[1] - start[1]
        return dx * cos + dy * sin, dy * cos - dx * sin

    def moved(box: Box) -> Box:
        centre = (*turned(box.center[:2]), box.center[2])
        return replace(
            box,
            center=tuple(round(value, 3) for value in centre),
            size=tuple(round(side, 3) for side in box.size),
            yaw=round(wrap(box.yaw - heading), 4),
        )

    objects, structure = [*map(moved, plan.objects)], [*map(moved, plan.structure)]
    return FlatLayout(objects, structure, plan.stands_on, doors=[*map(turned, plan.doors)])
