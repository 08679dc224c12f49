"""How far a remembered thing is believed to be what its name says.

Each spot that the thing was looked at from casts one vote: the log likelihood ratio of its box, or
of the lack of one. A detector's mistakes follow the object, so the votes are not independent. With
a correlation r between any two, each of n clear looks counts for w = 1 / (1 + r (n - 1)) of one:

    log odds = log(prior odds) + w * boxes' votes + sqrt(w) * misses' votes + the crop's log odds

However often a lookalike is boxed, it so never counts for more than 1 / r looks. Misses are
discounted less, as each is from a side of its own. What earlier missions saw counts as one look.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from sightline.geometry import Point, bearing, wrap
from sightline.records import Verdict
from sightline.settings.sensor import SensorModel

_HALF_CLEAR_WORTH, _CLEAR_WORTH = 0.7, 0.9
ENOUGH_LEAD = 2.0  # for a claim
_FULL_MISS_WORTH = 0.6  # a miss from so good a view undoes a clear box, and a poorer one less
_UNCLEAR_LEAD = 0.3  # of a box that is no more than half clear


class Vote(NamedTuple):
    spot: Point  # where the camera stood
    boxed: bool
    log_odds: float
    worth: float = 1.0  # the share of a clear look that it counts for


class Evidence:
    def __init__(self, sensor: SensorModel) -> None:
        self._sensor = sensor
        self.votes: list[Vote] = []
        self.looks: list[Vote] = []  # one for each spot, however many missed it from one side
        self.missed_from: list[Point] = []
        self.verdict: Verdict | None = None  # the model's word on a crop of the thing
        self.recalled: float | None = None  # the log odds that earlier missions add

    @property
    def odds(self) -> float:
        sensor = self._sensor
        novelty = self.novelty
        boxes, misses = (
            sum(vote.log_odds for vote in self.votes if vote.boxed is boxed)
            for boxed in (True, False)
        )
        boxes += self._recalled or 0.0
        total = min(novelty * boxes + math.sqrt(novelty) * misses, sensor.most_log_odds)
        if self.verdict:
            total += sensor.crop_yes_log_odds if self.verdict.fits else -sensor.crop_no_log_odds
        return sensor.prior_odds * math.exp(total)

    @property
    def novelty(self) -> float:
        """What each look counts for, beside an independent one: 1 / (1 + r (n - 1))."""
        looks = sum(vote.worth for vote in self.votes) + (self._recalled is not None)
        return 1 / (1 + self._sensor.correlation * (max(looks, 1.0) - 1))

    @property
    def lead(self) -> float:
        """How far its boxes outnumber its misses, in clear looks.

        The odds level off, however often it is boxed or missed. This does not, so that more looks
        can tell a thing that nearly always shows from a lookalike that shows now and then.
        """
        misses = sum(min(v.worth / _FULL_MISS_WORTH, 1.0) for v in self.looks if not v.boxed)
        clear_log_odds = self._sensor.hit_log_odds + self._sensor.clear_hit_log_odds
        earlier = max(self.recalled or 0.0, 0.0) / max(clear_log_odds, 1e-6)
        boxes = lead_of([vote.worth for vote in self.looks if vote.boxed])
        return earlier + boxes - misses

    @property
    def is_outvoted(self) -> bool:
        """Whether its misses are as far ahead as its boxes would need to be."""
        return self.lead <= -ENOUGH_LEAD

    @property
    def is_denied(self) -> bool:
        return self.verdict is not None and not self.verdict.fits

    def clear_looks(self, boxed: bool) -> int:
        """From how many spots it was large in the picture, and was boxed, or was not."""
        return sum(vote.boxed is boxed and vote.worth > _CLEAR_WORTH for vote in self.votes)

    @property
    def _recalled(self) -> float | None:
        """A faint memory is not held against a thing that has been boxed again."""
        faint = self.recalled is not None and self.recalled < 0
        return None if faint and any(vote.boxed for vote in self.votes) else self.recalled

    def add(self, new: Vote, thing: Point) -> None:
        """A spot keeps one vote: its best box, else its strongest miss. A side keeps one miss."""
        if not new.boxed:
            self.missed_from.append(new.spot)

        def same_spot(old: Vote) -> bool:
            return math.dist(old.spot, new.spot) < self._sensor.same_spot_m

        def same_miss(old: Vote) -> bool:
            turn = abs(wrap(bearing(thing, old.spot) - bearing(thing, new.spot)))
            return not (old.boxed or new.boxed) and turn < self._sensor.side_rad

        _cast(self.looks, new, same_spot)
        _cast(self.votes, new, lambda old: same_spot(old) or same_miss(old))

    def carry(self, moved: Callable[[Point], Point]) -> None:
        """The spots that it was looked at from have turned out to be elsewhere."""
        for votes in (self.votes, self.looks):
            votes[:] = [vote._replace(spot=moved(vote.spot)) for vote in votes]
        self.missed_from = [*map(moved, self.missed_from)]

    def absorb(self, other: "Evidence", thing: Point) -> None:
        for vote in other.looks:
            self.add(vote, thing)
        if other.verdict and not (self.verdict and self.verdict.fits):
            self.verdict = other.verdict
        if other.recalled is not None and (self.recalled is None or other.recalled > self.recalled):
            self.recalled = other.recalled


def lead_of(worths: Sequence[float]) -> float:
    """What boxes add to a thing's lead, each from its own spot and with its `Vote.worth`."""
    return float(np.interp(worths, (_HALF_CLEAR_WORTH, _CLEAR_WORTH), (_UNCLEAR_LEAD, 1.0)).sum())


def _cast(votes: list[Vote], new: Vote, repeats: Callable[[Vote], bool]) -> None:
    for index, old in enumerate(votes):
        if repeats(old):
            votes[index] = max(old, new._replace(spot=old.spot), key=_rank)
            return
    votes.append(new)


def _rank(vote: Vote) -> tuple[bool, float]:
    return vote.boxed, vote.log_odds if vote.boxed else -vote.log_odds
