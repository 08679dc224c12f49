"""A thing, as a mission takes it for one name: its observations, and how far they bear that out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from agent_node.mapping.correction import PoseCorrection
from agent_node.mapping.occupancy import Occupancy
from agent_node.objects import hull
from agent_node.objects.evidence import Evidence, Vote
from agent_node.objects.fronts import front_of_flat, front_of_solid, normal_if_flat
from agent_node.objects.lying import LYING_M
from agent_node.objects.priors import Prior, size_factor
from agent_node.objects.thing import MappedThing
from agent_node.sensor_model import DEFAULT_SENSOR, hit_log_odds, hit_worth, position_sigma
from sightline.geometry import Point, Point3
from sightline.model_records import TextVerdict
from sightline.place import Remembered
from sightline.records import Detection, Lift
from sightline.settings.sensor import SensorModel

# Belief.
BELIEVED = 0.3  # below this belief, a track is taken to be a mistake
_SLIVER_ASPECT = 0.1
_LEAST_MATCH_SHARE = 0.03  # even a thing that the model always denies may be the one meant
_MATCH_EXPONENT = 1.5
_UNCROPPED_SUITS = 0.3  # a crop would tell, and there has been none
_DENIED_TEXT_SUITS = 0.25  # for a whole phrase, geometry has its say too
_CUT_CROP_SHARE = 0.4

# Which observations are fused.
_KEPT_OBSERVATIONS, _MOST_VIEWS = 6, 40
_SEVERAL_LOOKS = 4
_CUT_SIGMA_FACTOR = 1.5  # a cut-off box shows only a part, so it ranks behind a whole one
_KEPT_SIGMA_FACTOR = 2.0  # times the best observation's sigma
_LONG_THING_SIGMA_M = 0.25  # the far end of a long thing is kept up to this error

# The footprint.
_PRIOR_WIDTH_FACTOR = 1.2  # times the widest that its noun usually is
_UNKNOWN_WIDTH_M = 3.0  # for a noun with no prior
_CUT_WIDTH_FACTOR = 2.0  # a cut-off box is taken to show half
_DIAGONAL_FACTOR = 1.4  # a footprint's span over the width that one view shows
_WIDTH_SLACK_M = 0.2
_AGREEMENT_M = 0.15  # observations this near each other agree
_SPILL_M2 = 0.35  # the most scanned, empty floor that a footprint may cover
_SPILL_PENALTY_M = 100.0
_LEAST_SIZE_M = 0.05
_COMPASS = np.array([(math.cos(a), math.sin(a)) for a in np.radians(np.arange(0, 360, 45))])


@dataclass(frozen=True)
class Observation:
    """One box of an object, lifted to 3D."""

    detection: Detection
    lift: Lift
    leg: int  # the number of the leg during which it was taken
    picture: tuple[str, int]  # the look, and the picture in it
    pixels: float  # its apparent size
    sensor: SensorModel = DEFAULT_SENSOR  # what is assumed of whatever took it
    recalled: bool = False  # it stands for what earlier missions saw
    sides: tuple[float, float] | None = None  # the bearings of its box's left and right edges
    thing: MappedThing | None = None  # that it was taken to show
    shared: float = 0.0  # the share of its box that another of its name covers

    @property
    def sigma(self) -> float:
        """How far off the position may be, in metres."""
        factor = self.sensor.inferred_sigma_factor if self.lift.inferred else 1.0
        return factor * position_sigma(self.lift.range, self.sensor)

    @cached_property
    def footprint(self) -> BaseGeometry:
        return shapely.multipoints([*self.lift.outline, self.lift.position[:2]]).convex_hull

    @cached_property
    def front(self) -> Point:
        """A point in the air between the thing and the camera."""
        return front_of_solid(self.lift.position[:2], self.footprint, self.detection.origin)

    @property
    def aspect(self) -> float:
        """Its box's short side over its long one."""
        left, top, right, bottom = self.detection.box
        short, long = sorted((right - left, bottom - top))
        return short / long if long else 0.0

    @property
    def close(self) -> bool:
        """Near enough to trust. A sliver, however long, may have lifted onto what hides it."""
        sensor = self.sensor
        clear = self.pixels >= sensor.clear_px and self.aspect > _SLIVER_ASPECT
        reach = sensor.clear_trust_range_m if clear else sensor.trust_range_m
        return self.lift.range <= reach and not self.recalled

    @property
    def crop_worth(self) -> float:
        """How well a crop would show this one thing: large, whole, no sliver, and alone."""
        across = self.pixels * math.sqrt(self.aspect)
        return across * (_CUT_CROP_SHARE if self.detection.cut else 1.0) * (1 - self.shared) ** 2

    @property
    def vote(self) -> Vote:
        """A box that the model doubts is no miss, and does nothing for the belief."""
        box, sensor = self.detection, self.sensor
        if box.sure is False:
            return Vote(box.origin, True, 0.0, hit_worth(0.0, sensor))
        pixels = self.pixels * (sensor.sure_px_factor if box.sure else 1.0)
        log_odds = hit_log_odds(pixels, sensor, box.score)
        return Vote(box.origin, True, log_odds, hit_worth(pixels, sensor, box.score))

    def carried(self, correction: PoseCorrection) -> "Observation":
        move = correction.of_picture(self.picture)
        sides = self.sides and (self.sides[0] + move.yaw, self.sides[1] + move.yaw)
        box, lift = move.detection(self.detection), move.lift(self.lift)
        return replace(self, detection=box, lift=lift, sides=sides)


def binding_nearer(new: Observation, held: Observation) -> bool:
    """Whether `new` should replace `held`: an observation from close by beats one from far off."""
    return new.lift.range < held.lift.range


class Track:
    footprint: BaseGeometry

    def __init__(self, observation: Observation, prior: Prior | None, floor: Occupancy) -> None:
        self._begin(observation, prior, floor)
        self.add(observation)

    def _begin(self, observation: Observation, prior: Prior | None, floor: Occupancy) -> None:
        self.name = observation.detection.name
        self.prior, self._floor = prior, floor
        self.widest = _PRIOR_WIDTH_FACTOR * prior.widest if prior else _UNKNOWN_WIDTH_M
        self.known_span = 0.0  # from the map, for long furniture that is only ever seen end on
        self.views: list[
            Observation
        ] = []  # every observation, for a box that takes in all its sides
        self.pictures: set[tuple[str, int]] = set()
        self.confirmed_in: set[int] = set()  # legs with a close look of their own
        self.asked_in: set[int] = set()  # legs that had it boxed, and not merely sighted
        self._observations: list[Observation] = []
        self.evidence = Evidence(observation.sensor)
        self.sought = False  # the robot has stood by it, and looked for it
        self._matches: list[bool] = []  # the model's `matches_phrase`, for each box that had one
        # The estimate, in metres, which `_fuse` works out again from the observations kept.
        self.centre: Point = (0.0, 0.0)
        self.radius = self.sigma = self.bottom = self.top = self.size = 0.0
        self._normal: float | None = None  # the bearing square to a flat thing's face
        self._misfit = 0.0  # how far its size and height surprise its prior
        self._absorbed_by: Track | None = None
        self.records: list[Remembered] = []  # of the place, that it has been taken for
        self._thing = observation.thing
        self.chance: float | None = None  # by its embeddings, which have weighed every view
        self.support = 1.0  # or else, what the other names that it was given leave of its odds

    @property
    def thing(self) -> MappedThing | None:
        return self._thing.survivor if self._thing else None

    @property
    def by_user(self) -> bool:
        return self.thing is not None and self.thing.by_user

    @property
    def best(self) -> Observation:
        return self._observations[0]

    @property
    def survivor(self) -> "Track":
        """Itself, or the track that it has been merged into."""
        return self._absorbed_by.survivor if self._absorbed_by else self

    @property
    def position(self) -> Point3:
        return (*self.centre, (self.bottom + self.top) / 2)

    @property
    def front(self) -> Point:
        """A point in the air on the side that it was seen from, which is its side of any wall."""
        if self._normal is None:
            return self.best.front
        spots = [vote.spot for vote in self.evidence.votes if vote.boxed]
        return front_of_flat(self.centre, self._normal, spots or [self.best.detection.origin])

    @cached_property
    def span(self) -> BaseGeometry:
        """The floor that it may cover: in each direction, as far as two of its views reach.

        The footprint is of the nearest views, which may show only one end of a long table.
        """
        near = [
            v for v in self.views if math.dist(v.lift.position[:2], self.centre) < self.widest / 2
        ]
        points = [self.centre, *(view.lift.position[:2] for view in near)]
        if len(near) > 1:
            rims = [shapely.get_coordinates(view.footprint) for view in near]
            tips = np.array([rim[(rim @ _COMPASS.T).argmax(axis=0)] for rim in rims])
            second = (tips * _COMPASS).sum(axis=-1).argsort(axis=0)[-2]
            points += tips[second, np.arange(len(_COMPASS))].tolist()
        return shapely.GeometryCollection([self.footprint, shapely.multipoints(points)]).convex_hull

    @property
    def is_checked(self) -> bool:
        """Whether the model has been shown a crop of it, in this mission or an earlier one."""
        embedded = self.thing is not None and len(self.thing.embeddings[1]) > 0
        return embedded or bool(self.evidence.verdict) or any(old.checked for old in self.records)

    @property
    def is_lying(self) -> bool:
        """Flat on the floor, as a rug is, so that the map does not show it."""
        return self.top < LYING_M

    @property
    def belief(self) -> float:
        """The posterior probability that it exists and is what its name says."""
        if self.chance is None:
            odds = self.evidence.odds * size_factor(self._misfit) * self.support
        else:
            odds = self.chance / (1 - self.chance)
        if self.sought and not any(observation.close for observation in self._observations):
            odds *= math.exp(-self.best.sensor.unconfirmed_log_odds)
        return odds / (1 + odds)

    @property
    def likely(self) -> bool:
        """Whether its size and height are usual for its noun."""
        return self._misfit == 0

    @property
    def suits(self) -> float:
        """The probability that it has the phrase's colour, side and room, by the model's word."""
        if (told := self._told_by_embedding()) is not None:
            return max(told, _LEAST_MATCH_SHARE)
        if self.thing and self.thing.words and self.thing.words.judges(self.name):
            return _UNCROPPED_SUITS
        if all(self._matches):
            return 1.0
        share = sum(self._matches) / len(self._matches)
        return float(max(_LEAST_MATCH_SHARE, share) ** _MATCH_EXPONENT)

    @property
    def judged(self) -> bool:
        """Whether the model has said anything of the phrase's colour, side or room."""
        return bool(self._matches) or self._told_by_embedding() is not None

    def said_of(self, text: str, holds: bool) -> list[Observation]:
        """The views in which the model found that whole phrase true of it, or else false."""
        verdict = TextVerdict(text=text, holds=holds)
        return [view for view in self.views if view.detection.of_text == verdict]

    def text_lead(self, text: str) -> int:
        """How much more often the model has confirmed that phrase than denied it."""
        return len(self.said_of(text, True)) - len(self.said_of(text, False))

    def is_said_not(self, text: str) -> bool:
        """Whether the model has denied that phrase at least as often as it has confirmed it."""
        return bool(self.said_of(text, False)) and self.text_lead(text) <= 0

    def suits_text(self, text: str) -> float:
        """`suits`, with the model's word on that whole phrase too."""
        return self.suits * (_DENIED_TEXT_SUITS if self.is_said_not(text) else 1.0)

    def _told_by_embedding(self) -> float | None:
        return self.thing.suits(self.name) if self.thing else None

    def spots(self, missed_only: bool) -> list[Point]:
        """Where it has been looked at from."""
        boxed = [] if missed_only else [vote.spot for vote in self.evidence.votes if vote.boxed]
        return boxed + self.evidence.missed_from

    def add(self, observation: Observation) -> None:
        self.pictures.add(observation.picture)
        self.views = [*self.views, observation][-_MOST_VIEWS:]
        if observation.detection.role in ("candidate", "anchor"):
            self.asked_in.add(observation.leg)
            if observation.close:
                self.confirmed_in.add(observation.leg)
        if observation.detection.matches_phrase is not None:
            self._matches.append(observation.detection.matches_phrase)
        self._fuse([observation])
        self.evidence.add(observation.vote, self.centre)

    def miss(self, origin: Point, weight: float, worth: float = 1.0) -> None:
        """It failed to show in a picture that should have held it. `weight` is in log odds."""
        self.evidence.add(Vote(origin, False, -weight, worth), self.centre)

    def absorb(self, other: "Track") -> None:
        """Take over a track that has turned out to be the same object."""
        other._absorbed_by = self
        self.pictures |= other.pictures
        self.views += other.views
        self.confirmed_in |= other.confirmed_in
        self.asked_in |= other.asked_in
        self.records += other.records
        self._matches += other._matches
        self.evidence.absorb(other.evidence, self.centre)
        self._fuse(other._observations)

    def carry(self, correction: PoseCorrection) -> None:
        """Call once its thing and the map have moved."""
        self.evidence.carry(correction.spot)
        if any(map(correction.share_of, self.pictures)):
            self.views = [view.carried(correction) for view in self.views]
            self._observations = [one.carried(correction) for one in self._observations]
            self._fuse([])

    def _fuse(self, observations: list[Observation]) -> None:
        vars(self).pop("span", None)  # it is cached
        self._observations = kept = self._best_of(self._credible(self._observations + observations))
        self.footprint = self._outline(kept)
        envelope = shapely.oriented_envelope(self.footprint)
        middle, self._normal = envelope.centroid, normal_if_flat(envelope)
        self.centre = (middle.x, middle.y)
        rim = shapely.get_coordinates(self.footprint)
        self.radius = float(np.linalg.norm(rim - self.centre, axis=1).max())
        self.sigma = self.best.sigma
        whole = [observation for observation in kept if not observation.detection.cut]
        lifts = [observation.lift for observation in whole or kept]
        self.bottom = float(np.median([lift.bottom for lift in lifts]))
        self.top = float(np.median([lift.top for lift in lifts]))
        height = float(np.median([lift.height for lift in lifts]))
        width = float(np.median([lift.extent for lift in lifts]))
        self.size = max(height, width, _LEAST_SIZE_M)
        if self.prior and not self.by_user:
            self._misfit = self.prior.misfit(height, width, self.bottom, bool(whole))

    def _best_of(self, observations: list[Observation]) -> list[Observation]:
        """The observations worth keeping, the most accurate first."""
        ranked = sorted(
            observations,
            key=lambda one: one.sigma * (_CUT_SIGMA_FACTOR if one.detection.cut else 1.0),
        )
        limit = _KEPT_SIGMA_FACTOR * ranked[0].sigma
        if self.known_span > 0:
            limit = max(limit, _LONG_THING_SIGMA_M)
        good = [observation for observation in ranked if observation.sigma <= limit]
        # The last place goes to the furthest, so that a long thing does not shrink to one end.
        start, others = ranked[0].lift.position, good[_KEPT_OBSERVATIONS - 1 :]
        others.sort(key=lambda one: -math.dist(one.lift.position, start))
        return good[: _KEPT_OBSERVATIONS - 1] + others[:1]

    def _credible(self, observations: list[Observation]) -> list[Observation]:
        """A whole view from close by outdates what was recalled."""
        if any(observation.close and not observation.detection.cut for observation in observations):
            observations = [observation for observation in observations if not observation.recalled]
        return [one for one in observations if self._agrees(one)] or observations

    def _agrees(self, observation: Observation) -> bool:
        """However near it was taken, one observation does not move what several have placed."""
        if self.thing is None or self.thing.seen < _SEVERAL_LOOKS:
            return True
        return bool(
            hull.gap(hull.of_lift(observation.lift), self.thing.hull)[0] < observation.sigma
        )

    def _outline(self, observations: Sequence[Observation]) -> BaseGeometry:
        """Their hull, less those that would make it too wide or spread it on open floor."""
        widest = max(
            one.lift.extent * (_CUT_WIDTH_FACTOR if one.detection.cut else 1.0)
            for one in observations
        )
        limit = max(min(_DIAGONAL_FACTOR * widest, self.widest) + _WIDTH_SLACK_M, self.known_span)
        parts = np.array([observation.footprint for observation in observations])
        column = parts[:, None].copy()  # Shapely 2.1 cannot take an array beside a view of it
        # Start from the one that agrees most with the rest: the best may have hit an occluder.
        apart = np.maximum(shapely.distance(column, parts) - _AGREEMENT_M, 0.0)
        most_spill = math.inf if all(one.lift.top < LYING_M for one in observations) else _SPILL_M2
        spilt = np.array([self._floor.open_area(part) > most_spill for part in parts])
        joined: BaseGeometry = parts[(apart.sum(axis=1) + _SPILL_PENALTY_M * spilt).argmin()]
        for part in parts:
            grown = shapely.GeometryCollection([joined, part]).convex_hull
            narrow = 2 * shapely.minimum_bounding_radius(grown) <= limit
            if narrow and self._floor.open_area(grown) <= most_spill:
                joined = grown
        return joined
