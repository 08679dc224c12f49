"""What a constraint is taken to mean for now, and what could still change that."""

from dataclasses import dataclass, field

import numpy as np
from shapely.geometry.base import BaseGeometry

from agent_node.objects.track import Track
from sightline.geometry import Array, Point3, Pose

LIKELY = 0.5  # a confidence
_FALSE_BELOW = 0.2  # for "near", that is about 3 m
_FAIR_ANSWER = 0.3  # the least confidence and fit
_FAIR_BELIEF_SHARE = 0.7  # of `sensor.done_belief`


@dataclass(frozen=True)
class Option:
    """One answer to a constraint. `clauses` has the equations for its three probabilities."""

    things: tuple[Track, ...]  # one object, the two that frame a gap, or none
    confidence: float  # the posterior, less what rests on unseen anchors or a false sentence
    chance: float  # the posterior that these are the ones meant
    fit: float  # that they exist and suit the words, whatever else might suit them too
    holds: float = 1.0  # that its clauses are true of it, by the anchors that have been seen
    # With no things, it is one of these two.
    pose: Pose | None = None
    region: BaseGeometry | None = None
    label: str = ""  # what to call it: "the kitchen"

    @property
    def is_gap(self) -> bool:
        return len(self.things) == 2

    @property
    def is_false(self) -> bool:
        """Whether the clauses do not hold of it, however much better it fits than any rival."""
        return self.holds < _FALSE_BELOW

    @property
    def position(self) -> Point3:
        """Its centre, or the middle of the gap, to the millimetre."""
        points = [thing.position for thing in self.things]
        if self.pose:
            points = [(*self.pose.xy, 0.0)]
        elif self.region:
            inside = self.region.representative_point()
            points = [(inside.x, inside.y, 0.0)]
        x, y, z = np.mean(points, axis=0).round(3).tolist()
        return x, y, z


@dataclass
class Choice:
    options: list[Option] = field(default_factory=list)  # the best first
    # The share of the posterior that rests on an unseen thing, by name and vertex of the costmap.
    unseen: dict[str, Array] = field(default_factory=dict)
    # The share that rests on each remembered thing.
    stakes: dict[Track, float] = field(default_factory=dict)
    # Where the answer may lie if it is not among the options: two ends (x, y, x, y) and a chance.
    elsewhere: Array = field(default_factory=lambda: np.empty((0, 5)))
    instances: list[Option] = field(default_factory=list)  # of a count, which has no best
    floor: Array | float = 1.0  # by vertex, the chance that it is in the room that is asked about

    @property
    def best(self) -> Option | None:
        return self.options[0] if self.options else None


def is_fair(option: Option | None) -> bool:
    """Whether it would do for an answer, if the search found no better."""
    if option is None or min(option.confidence, option.fit) <= _FAIR_ANSWER:
        return False
    return all(t.belief > _FAIR_BELIEF_SHARE * t.best.sensor.done_belief for t in option.things)
