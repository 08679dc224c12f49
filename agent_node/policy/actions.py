"""What one step can be, as the policy hands it to the executive."""

import math
from dataclasses import KW_ONLY, dataclass, replace

import numpy as np

from agent_node.objects.track import Track
from agent_node.planning.costmap import cut_route
from agent_node.policy.exploration.information_gain import BEARINGS, GainField
from sightline.geometry import Array, Point
from sightline.records import Finding, LegReport, Photo, Purpose

WORTH_A_PICTURE = 0.015  # the least gain, as a share of the answer
_ALL_ROUND_GAP_BEARINGS = 1.5  # a look all round leaves no wider gap than this


@dataclass(frozen=True, eq=False)
class Action:
    reason: str
    _: KW_ONLY
    purpose: Purpose = "goal"
    things: tuple[Track, ...] = ()  # for whose sake it is taken
    risky_route: Array | None = None  # what it puts off, as a keep-out may be beside that

    @property
    def name(self) -> str:
        """As a step records it."""
        return type(self).__name__.lower()


@dataclass(frozen=True, eq=False)
class Look(Action):
    """Take pictures from where the robot stands, and ask the model about them."""

    gains: Array  # at each of `BEARINGS`
    least_gain: float = WORTH_A_PICTURE  # for one more picture
    gain_per_rad: float = 0.0  # and on top of that, for the turn to it
    whole: bool = False  # it goes on, whatever is learnt meanwhile
    watch: GainField | None = None  # what makes a picture that is already in hand worth sending

    @classmethod
    def all_round(cls, reason: str, purpose: Purpose = "search") -> "Look":
        gains = np.ones(len(BEARINGS))
        return cls(reason, gains, _ALL_ROUND_GAP_BEARINGS, whole=True, purpose=purpose)

    @classmethod
    def toward(cls, reason: str, heading: float, things: tuple[Track, ...]) -> "Look":
        gains = np.zeros(len(BEARINGS))
        gains[np.cos(BEARINGS - heading).argmax()] = 1.0
        return cls(reason, gains, purpose="last_look", things=things)


class Check(Action):
    """Show the model a crop of each of its things, from a recent look, and ask what it is."""


class Await(Action):
    """Stand until the model's next answer, as nothing is worth doing without it."""

    name = "wait"


@dataclass(frozen=True, eq=False)
class Wait(Action):
    """Stand until whatever has stepped onto the route has gone, or for as long as is worth it."""

    blocked: Array  # the points of the route that it is in the way of
    seconds: float


@dataclass(frozen=True, eq=False)
class Turn(Action):
    """Turn on the spot, as the instruction asks."""

    angle: float  # to the left


@dataclass(frozen=True, eq=False)
class Stand(Action):
    seconds: float
    report: LegReport | None = None  # on one visit of a `visit_each`, which this step ends


@dataclass(frozen=True, eq=False)
class Travel(Action):
    """Drive a route."""

    route: Array
    facing: float | None = None  # where the camera should point at the route's end
    watch: GainField | None = None  # what is worth a picture on the way
    whole_passage: bool = False  # the route goes through a gap and out of it
    then_look: bool = True  # a look is due at its end
    halt_within: float = 0.0  # metres from its end, where a drive of an exact length is stopped
    review_s: float = math.inf  # after this long it is decided on again, with no stop
    beyond: Point | None = None  # where it was to end, if it is only a first part

    @property
    def name(self) -> str:
        return {"goal": "approach", "passage": "pass"}.get(self.purpose, "explore")

    @property
    def end(self) -> Point:
        x, y = self.route[-1].tolist()
        return x, y

    @property
    def is_exact(self) -> bool:
        """Whether the route itself matters, and not only its end."""
        return self.whole_passage or self.halt_within > 0

    def cut(self, length: float) -> "Travel":
        """Its first `length` metres."""
        route = cut_route(self.route, length)
        if len(route) == len(self.route):
            return self
        part = replace(self, route=route, beyond=self.beyond or self.end)
        return replace(part, facing=None, whole_passage=False, halt_within=0.0)


@dataclass(frozen=True, eq=False)
class CloseLeg(Action):
    """End the leg, with this report."""

    report: LegReport
    answer: Finding | None = None  # to a question, if it is more than a guess
    reply: str = ""  # what the robot would say aloud
    age_s: float | None = None  # of the knowledge behind an answer from memory
    photos: tuple[Photo, ...] = ()

    @classmethod
    def of(
        cls,
        report: LegReport,
        answer: Finding | None = None,
        reply: str = "",
        age_s: float | None = None,
        photos: tuple[Photo, ...] = (),
    ) -> "CloseLeg":
        return cls(report.reason, report, answer, reply, age_s, photos)

    @property
    def name(self) -> str:
        return "give_up" if self.report.state == "missed" else "arrive"
