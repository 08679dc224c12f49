"""What a constraint can be met on, and how close a path comes to it: an object, gate or room."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from scorer.rules.label_matching import head_label
from scorer.rules.scenes import Scene, covers, to_box_frame
from sightline.errors import InputError
from sightline.geometry import Array, Point, distance_to_segment
from sightline.instruction import Constraint, Phrase
from sightline.language.rooms import ANY_ROOM
from sightline.truth.scene import Box

STEP_M = 0.02  # between samples; at the edge of a ring this errs by under 0.1 mm
FINEST_M = 0.01  # a long recording is thinned to this, which moves it by 5 mm at most
MAX_SAMPLES = 1_000_000
MAX_GATES = 10_000

Ids = tuple[int, ...]  # one box or room, the two boxes of a gate, or none for the start


def sample(points: Array) -> Array:
    """Points (n, 2) all along the segments of a path, so that a sparse one is judged as driven."""
    path = np.ascontiguousarray(points[:, :2])
    lengths = np.hypot(*np.diff(path, axis=0).T)
    if len(path) > 20_000:
        moved = np.diff(np.cumsum(lengths) // FINEST_M, prepend=0) > 0
        path = path[np.r_[True, moved[:-1], True]]
        lengths = np.hypot(*np.diff(path, axis=0).T)
    pieces = np.ceil(lengths / STEP_M).clip(1, MAX_SAMPLES // 10)
    pieces = np.ceil(pieces / max(pieces.sum() / MAX_SAMPLES, 1.0))
    at = np.r_[0, np.cumsum(pieces)]
    return np.column_stack([np.interp(np.arange(at[-1] + 1), at, path[:, i]) for i in (0, 1)])


class ClosestApproach(NamedTuple):
    """A target's distance from each sample of a path."""

    plain: Array
    clear: Array  # where it counts: not through a wall, or 0 on crossing a gate. Else infinite.


@dataclass(frozen=True, eq=False)
class ObjectTarget:
    """One object, measured to its footprint."""

    box: Box
    scene: Scene

    @property
    def ids(self) -> Ids:
        return (self.box.id,)

    @cached_property
    def reach(self) -> float:
        return self.scene.reach(self.box)

    def approach(self, path: Array, within: float) -> ClosestApproach:
        """Walls are looked for only `within` so many metres: nothing further off can count."""
        local, half = to_box_frame(path, self.box), self._half
        nearest = local.clip(-half, half)
        plain = np.hypot(*(local - nearest).T)
        clear = np.where(plain <= within, plain, np.inf)
        walls, gaps = self._walls
        walls, near = walls[gaps <= within], np.flatnonzero(plain <= within)
        for start in range(0, len(near) if len(walls) else 0, 4096):
            some = near[start : start + 4096]
            hidden = some[~_in_view(local[some], nearest[some], walls)]
            if len(hidden):  # another part of it may show, round a door post
                ends, starts = self._outline, local[hidden, None]
                spans = np.linalg.norm(starts - ends, axis=-1)
                spans[(spans > within) | ~_in_view(starts, ends, walls)] = np.inf
                clear[hidden] = spans.min(axis=1)
        return ClosestApproach(plain, clear)

    @cached_property
    def _half(self) -> Array:
        return np.asarray(np.divide(self.box.size[:2], 2))

    @cached_property
    def _outline(self) -> Array:
        grid = np.array([p for p in product((-1, -0.5, 0, 0.5, 1), repeat=2) if 1 in np.abs(p)])
        return np.asarray(grid * self._half)

    @cached_property
    def _walls(self) -> tuple[Array, Array]:
        """In the box's frame, with a lower bound on each one's distance from the footprint."""
        walls = to_box_frame(self.scene.screens(self.box), self.box)
        gaps = [float(distance_to_segment(np.zeros(2), a, b)) for a, b in walls]
        return walls, np.array(gaps) - np.hypot(*self._half)


@dataclass(frozen=True, eq=False)
class GateTarget:
    """The line that joins two objects' centres."""

    one: ObjectTarget
    other: ObjectTarget
    reach = 0.0

    @property
    def ids(self) -> Ids:
        return (self.one.box.id, self.other.box.id)

    @property
    def ends(self) -> tuple[Point, Point]:
        return self.one.box.center[:2], self.other.box.center[:2]

    def approach(self, path: Array, within: float) -> ClosestApproach:
        """A path that only touches the line has not crossed it, nor has any if it has no length."""
        a, b = self.ends
        along, offsets = np.subtract(b, a), path - a
        side = _cross(along, offsets)
        off = np.flatnonzero(np.abs(side) > 1e-9)
        turns = np.flatnonzero(side[off[:-1]] * side[off[1:]] < 0)
        before, after = off[turns], off[turns] + 1
        share = (side[before] / (side[before] - side[after]))[:, None]
        where = (offsets[before] + share * (offsets[after] - offsets[before])) @ along
        crossed = after[(where >= 0) & (where <= along @ along)]
        plain, clear = distance_to_segment(path, a, b), np.full(len(path), np.inf)
        plain[crossed] = clear[crossed] = 0.0
        return ClosestApproach(plain, clear)


class GapTarget(GateTarget):
    """A gate to stop in, so that being near its line counts."""

    def approach(self, path: Array, within: float) -> ClosestApproach:
        distances = distance_to_segment(path, *self.ends)
        return ClosestApproach(distances, distances)


class StartTarget(ObjectTarget):
    """Where the path began."""

    ids: Ids = ()
    reach = 0.0


@dataclass(frozen=True, eq=False)
class RoomTarget:
    """A region. The distance is 0 inside it."""

    box: Box
    reach = 0.0

    @property
    def ids(self) -> Ids:
        return (self.box.id,)

    def approach(self, path: Array, within: float) -> ClosestApproach:
        beyond = np.abs(to_box_frame(path, self.box)) - np.divide(self.box.size[:2], 2)
        distances = np.hypot(*beyond.clip(min=0).T)
        return ClosestApproach(distances, distances)


class ExitTarget(RoomTarget):
    """A room's edge, which counts when it is crossed on the way out."""

    def approach(self, path: Array, within: float) -> ClosestApproach:
        outside = super().approach(path, within).plain
        left = np.r_[False, (outside[:-1] == 0) & (outside[1:] > 0)]
        return ClosestApproach(outside, np.where(left, 0.0, np.inf))


Target = ObjectTarget | GateTarget | RoomTarget


def is_about_rooms(constraint: Constraint) -> bool:
    rooms = [phrase.is_room for phrase in constraint.phrases]
    return constraint.kind == "leave_room" or rooms == [True]


def boxes_for(constraint: Constraint, scene: Scene) -> dict[int, Box]:
    """What its ids refer to: rooms are numbered apart from objects."""
    return scene.regions if is_about_rooms(constraint) else scene.boxes


def instances(phrase: Phrase, scene: Scene) -> list[Box]:
    """Those with its label. A room narrows them, if the scene marks out any room of that kind."""
    labels = head_label(phrase, scene.labels)
    boxes = [box for box in scene.boxes.values() if box.label in labels]
    rooms = scene.rooms(phrase.room) if phrase.room else []
    return [box for box in boxes if not rooms or any(covers(room, box) for room in rooms)]


def room_name(constraint: Constraint) -> str:
    """Of a constraint that is about rooms."""
    phrase = next(iter(constraint.phrases), None)
    return " ".join((*phrase.attributes, phrase.noun)) if phrase else ANY_ROOM


@lru_cache(maxsize=4096)
def targets_of(constraint: Constraint, scene: Scene) -> tuple[Target, ...]:
    """Every box with the label, or room of the kind; for a gap, every pair of boxes."""
    if is_about_rooms(constraint):
        groups = [[room.id for room in scene.rooms(room_name(constraint))]]
    elif constraint.phrases or constraint.kind == "go_back":
        groups = [[box.id for box in instances(phrase, scene)] for phrase in constraint.phrases]
    else:
        return ()
    if len(groups) == 2 and len(groups[0]) * len(groups[1]) > MAX_GATES:
        raise InputError(f"{scene.name}: {constraint.text!r} fits over {MAX_GATES:,} pairs")
    unique = {frozenset(ids): ids for ids in product(*groups) if len(set(ids)) == len(ids)}
    return tuple(target_for(constraint, ids, scene) for ids in unique.values())


def target_for(constraint: Constraint, ids: Ids, scene: Scene, start: Point = (0, 0)) -> Target:
    """What `ids` stand for in this constraint, on a path that began at `start`."""
    if constraint.kind == "go_back":
        return StartTarget(Box(-1, (*start, 0.0), (0.0, 0.0, 0.0), 0.0, "start"), scene)
    if is_about_rooms(constraint):
        return (ExitTarget if constraint.kind == "leave_room" else RoomTarget)(
            scene.regions[ids[0]]
        )
    thing = target(ids, scene)
    if constraint.kind == "stop_between" and isinstance(thing, GateTarget):
        return GapTarget(thing.one, thing.other)
    return thing


@lru_cache(maxsize=16384)
def target(ids: Ids, scene: Scene) -> ObjectTarget | GateTarget:
    spots = [ObjectTarget(scene.boxes[identifier], scene) for identifier in ids]
    return spots[0] if len(spots) == 1 else GateTarget(*spots)


def _cross(a: Array, b: Array) -> Array:
    return np.asarray(a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0])


def _in_view(eyes: Array, points: Array, walls: Array) -> Array:
    """Whether each point of a footprint shows, and is not a bit that pokes through a wall."""
    return np.asarray(~_blocked(eyes, points, walls) & ~_blocked(points, np.zeros(2), walls))


def _blocked(starts: Array, ends: Array, walls: Array) -> Array:
    """Whether each segment, from `starts` (..., 2) to `ends`, crosses any of `walls` (n, 2, 2)."""
    starts, ends = starts[..., None, :], ends[..., None, :]
    a, b = walls[:, 0], walls[:, 1]
    apart = _cross(b - a, starts - a) * _cross(b - a, ends - a) < -1e-12
    sight = ends - starts
    between = _cross(sight, a - starts) * _cross(sight, b - starts) <= 1e-12
    return np.asarray((apart & between).any(axis=-1))
