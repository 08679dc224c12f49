"""Tracks of things that an earlier mission saw."""

import math
from functools import cached_property

from shapely.geometry.base import BaseGeometry

from agent_node.mapping.occupancy import Occupancy
from agent_node.objects.priors import Prior
from agent_node.objects.thing import MappedThing
from agent_node.objects.track import Observation, Track
from sightline.geometry import Point, bearing
from sightline.place import Remembered
from sightline.records import Detection
from sightline.settings.sensor import SensorModel

_GONE_LOG_ODDS = 2.8  # about two misses from close by
_MOST_LOOKS_IN_VAIN = 3  # from beside it, as something else may stand in its place


class RecalledTrack(Track):
    """It steers like any other, but no leg has confirmed it until this mission boxes it.

    Its estimate is the record's own, so that thousands can be made at once.
    """

    def __init__(
        self,
        record: Remembered,
        name: str,
        belief: float,
        prior: Prior | None,
        floor: Occupancy,
        sensor: SensorModel,
        thing: MappedThing,
    ) -> None:
        lift, origin = record.lift, record.seen_from
        box = Detection(
            role="sighting",
            name=name,
            image_index=0,
            box=(0, 0, 0, 0),
            origin=origin,
            bearing=bearing(origin, lift.position[:2]),
            lift=lift,
        )
        observation = Observation(box, lift, 0, ("", 0), 0.0, sensor, recalled=True, thing=thing)
        self._begin(observation, prior, floor)
        self.record, self.records, self._observations = record, [record], [observation]
        self.first_belief, self.looks_in_vain = belief, 0
        self.evidence.recalled = math.log(belief / (1 - belief) / sensor.prior_odds)
        self.centre, self.radius, self.size = record.position[:2], record.radius, record.size
        self.sigma, self.bottom, self.top = observation.sigma, lift.bottom, lift.top
        if name in record.suits:
            self._matches = [record.suits[name]]

    @cached_property
    def footprint(self) -> BaseGeometry:  # type: ignore[override]
        return self.best.footprint

    @property
    def front(self) -> Point:
        return super().front if self.pictures else self.record.front

    @property
    def belief(self) -> float:
        if self.by_user and all(vote.boxed for vote in self.evidence.votes):
            return max(super().belief, self.first_belief)
        if (
            self.chance is not None
            or self.sought
            or any(not vote.boxed for vote in self.evidence.votes)
        ):
            return super().belief
        weighed = super().belief if self.evidence.votes else 0.0
        return weighed if self.evidence.is_denied else max(weighed, self.first_belief)

    @property
    def is_gone(self) -> bool:
        missed = -sum(vote.log_odds for vote in self.evidence.votes) >= _GONE_LOG_ODDS
        in_vain = self.looks_in_vain >= _MOST_LOOKS_IN_VAIN and not self.by_user
        return not self.pictures and (missed or in_vain)

    def add(self, observation: Observation) -> None:
        if not self.pictures:  # this mission's word on the phrase replaces the old
            self._matches = []
        super().add(observation)
