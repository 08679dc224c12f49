"""One remembered object: its readings, where they put it, and how far it is believed."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from agent_node.mapping.coarse_depth import clarity
from agent_node.mapping.occupancy import Occupancy
from agent_node.objects.priors import Prior
from sightline.geometry import Point, Point3, ahead, bearing
from sightline.records import Detection, Lift

SPOT_M = 0.55  # a model repeats itself from one spot, so only a look from elsewhere is news
_FIRST_ODDS = 2.0
_KEPT = 6
_TRUST_M = 2.5
_SPILL_M2 = 0.35


@dataclass(frozen=True)
class Reading:
    detection: Detection
    lift: Lift
    leg: int  # the leg during which it was taken
    picture: tuple[str, int]  # the look, and the picture in it
    pixels: float  # its apparent size

    @property
    def sigma(self) -> float:
        """How far off the position may be. Depth noise grows with the square of the range."""
        return 0.05 + 0.03 * self.lift.range + 0.004 * self.lift.range**2

    @cached_property
    def footprint(self) -> BaseGeometry:
        return shapely.multipoints([*self.lift.outline, self.lift.position[:2]]).convex_hull

    @property
    def close(self) -> bool:
        """Near enough to trust. A sliver, however long, may have lifted onto what hides it."""
        left, top, right, bottom = self.detection.box
        short, long = sorted((right - left, bottom - top))
        plain = self.pixels >= 100 and short > 0.1 * long
        return self.lift.range <= (4.0 if plain else _TRUST_M)


def _normal_if_flat(envelope: BaseGeometry) -> float | None:
    sides = np.diff(shapely.get_coordinates(envelope), axis=0)
    if not len(sides):
        return None
    x, y = sides[np.hypot(*sides.T).argmax()]
    length = math.hypot(x, y)
    flat = length > 0.4 and envelope.area / length < min(0.25 * length, 0.3)
    return math.atan2(x, -y) if flat else None


def binding_nearer(new: Reading, held: Reading) -> bool:
    """Whether `new` should replace `held`: a reading from close by beats one from far off."""
    return new.lift.range < held.lift.range


class Track:
    def __init__(self, reading: Reading, prior: Prior | None, floor: Occupancy) -> None:
        self.name = reading.detection.name
        self.prior, self._floor = prior, floor
        self.widest = 1.2 * prior.widest if prior else 3.0
        self.known_span = 0.0  # from the map, for long furniture that is only ever seen end on
        self.pictures: set[tuple[str, int]] = set()
        self.confirmed_in: set[int] = set()  # legs with a close look of their own
        self.asked_in: set[int] = set()  # legs that had it boxed, and not merely sighted
        self._readings: list[Reading] = []
        self._votes: list[tuple[Point, bool, float]] = []  # from where, seen or not, log odds
        self._matches: list[bool] = []
        self.add(reading)

    @property
    def best(self) -> Reading:
        return self._readings[0]

    @property
    def position(self) -> Point3:
        return (*self.centre, (self.bottom + self.top) / 2)

    @property
    def front(self) -> Point:
        """A point in the air on the side that it was seen from, which is its side of any wall."""
        if self._normal is None:
            origin, seen = self.best.detection.origin, self.best.lift.position[:2]
            return ahead(seen, bearing(seen, origin), min(0.4, self.best.lift.range))
        # A flat thing may have been seen almost along its wall, which says little of its side.
        angles = (bearing(self.centre, at) - self._normal for at, boxed, _ in self._votes if boxed)
        facing = sum(map(math.cos, angles)) > 0
        return ahead(self.centre, self._normal + (0.0 if facing else math.pi), 0.4)

    @property
    def belief(self) -> float:
        """The chance that it exists and is what its name says."""
        evidence = sum(weight for _, _, weight in self._votes)
        odds = _FIRST_ODDS * math.exp(min(max(evidence, -12.0), 4.5)) * self._fit
        return odds / (1 + odds)

    @property
    def likely(self) -> bool:
        """Its size and height are no surprise for its noun."""
        return self._fit == 1.0

    @property
    def suits(self) -> float:
        """The model's word on colour, side and room, from 1 down to nearly 0."""
        no = self._matches.count(False)
        return 1.0 if not no else max(0.03, (len(self._matches) - no) / len(self._matches)) ** 1.5

    def spots(self, missed_only: bool) -> list[Point]:
        """Where it has been looked at from."""
        return [origin for origin, seen, _ in self._votes if not (seen and missed_only)]

    def add(self, reading: Reading) -> None:
        self.pictures.add(reading.picture)
        if reading.detection.role != "sighting":
            self.asked_in.add(reading.leg)
            if reading.close:
                self.confirmed_in.add(reading.leg)
        if reading.detection.matches_phrase is not None:
            self._matches.append(reading.detection.matches_phrase)
        self._vote(reading.detection.origin, True, 0.2 + 1.4 * float(clarity(reading.pixels)))
        self._fuse([reading])

    def miss(self, origin: Point, weight: float) -> None:
        """It failed to show in a picture that should have held it."""
        self._vote(origin, False, -weight)

    def absorb(self, other: "Track") -> None:
        """Take over a track that has turned out to be the same object."""
        self.pictures |= other.pictures
        self.confirmed_in |= other.confirmed_in
        self.asked_in |= other.asked_in
        self._matches += other._matches
        for vote in other._votes:
            self._vote(*vote)
        self._fuse(other._readings)

    def _vote(self, origin: Point, seen: bool, weight: float) -> None:
        for index, (spot, was_seen, old) in enumerate(self._votes):
            if math.dist(spot, origin) < SPOT_M:
                if (seen, abs(weight)) > (was_seen, abs(old)):
                    self._votes[index] = (spot, seen, weight)
                return
        self._votes.append((origin, seen, weight))

    def _outline(self, readings: list[Reading]) -> BaseGeometry:
        """The readings' hull, less those that would make it too wide or spread it on open floor."""
        widest = max(r.lift.extent * (2.0 if r.detection.cut else 1.0) for r in readings)
        limit = max(min(1.4 * widest, self.widest) + 0.2, self.known_span)
        parts = np.array([reading.footprint for reading in readings])
        column = parts[:, None].copy()  # Shapely 2.1 cannot take an array beside a view of it
        # Start from the reading that agrees most with the rest: the best may have hit an occluder.
        apart = np.maximum(shapely.distance(column, parts) - 0.15, 0.0)
        spilt = np.array([self._floor.open_area(part) > _SPILL_M2 for part in parts])
        hull: BaseGeometry = parts[(apart.sum(axis=1) + 100 * spilt).argmin()]
        for part in parts:
            grown = shapely.GeometryCollection([hull, part]).convex_hull
            narrow = 2 * shapely.minimum_bounding_radius(grown) <= limit
            if narrow and self._floor.open_area(grown) <= _SPILL_M2:
                hull = grown
        return hull

    def _fuse(self, readings: list[Reading]) -> None:
        # A cut-off box shows only a part, so it ranks behind a whole one from a little further.
        ranked = sorted(
            self._readings + readings, key=lambda r: r.sigma * (1.5 if r.detection.cut else 1.0)
        )
        limit = max(2 * ranked[0].sigma, 0.25 if self.known_span else 0.0)
        good = [reading for reading in ranked if reading.sigma <= limit]
        # Of the rest, keep the one that reaches furthest, lest a long thing shrink to one end.
        start = ranked[0].lift.position
        rest = sorted(good[_KEPT - 1 :], key=lambda r: -math.dist(r.lift.position, start))
        self._readings = good = good[: _KEPT - 1] + rest[:1]
        self.footprint = self._outline(good)
        envelope = shapely.oriented_envelope(self.footprint)
        middle, self._normal = envelope.centroid, _normal_if_flat(envelope)
        self.centre: Point = (middle.x, middle.y)
        rim = shapely.get_coordinates(self.footprint)
        self.radius = float(np.linalg.norm(rim - self.centre, axis=1).max())
        self.sigma = self.best.sigma
        whole = [reading for reading in good if not reading.detection.cut] or good
        self.bottom = float(np.median([reading.lift.bottom for reading in whole]))
        self.top = float(np.median([reading.lift.top for reading in whole]))
        height = float(np.median([reading.lift.height for reading in whole]))
        width = float(np.median([reading.lift.extent for reading in whole]))
        self.size = max(height, width, 0.05)
        uncut = not whole[0].detection.cut
        self._fit = self.prior.fit(height, width, self.bottom, uncut) if self.prior else 1.0
