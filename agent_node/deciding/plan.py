"""What one step can be, as the policy hands it to the pilot.

A new kind of plan is a class here, a member of `Decision`, and a case in `Pilot._carry_out`.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar, Literal

import numpy as np
from shapely.geometry.base import BaseGeometry

from agent_node.deciding.view_gain import BEARINGS, Interests
from agent_node.objects.track import Track
from agent_node.routing.route_map import cut_route
from sightline.geometry import Array
from sightline.records import Finding, LegReport

WORTH_A_PICTURE = 0.015  # the least gain, as a share of the answer
_ALL_ROUND_GAP_BEARINGS = 1.5  # a look all round leaves no wider gap than this


class _Plan:
    if not TYPE_CHECKING:  # as released, every plan had every kind's fields

        def __getattr__(self, name):
            if name in ("route", "facing", "watch", "whole_passage"):
                return False if name == "whole_passage" else None
            return vars(self).get("gains") if name == "look" else self.__getattribute__(name)


@dataclass(frozen=True, eq=False)
class Look(_Plan):
    """Take pictures from where the robot stands, and ask the model about them."""

    action: ClassVar[str] = "look"
    reason: str
    gains: Array  # at each of `BEARINGS`
    least_gain: float = WORTH_A_PICTURE  # for one more picture
    gain_per_rad: float = 0.0  # and on top of that, for the turn to it
    whole: bool = False  # it goes on, whatever is learnt meanwhile

    @classmethod
    def all_round(cls, reason: str) -> "Look":
        return cls(reason, np.ones(len(BEARINGS)), _ALL_ROUND_GAP_BEARINGS, whole=True)

    @classmethod
    def toward(cls, reason: str, heading: float) -> "Look":
        gains = np.zeros(len(BEARINGS))
        gains[np.cos(BEARINGS - heading).argmax()] = 1.0
        return cls(reason, gains)


@dataclass(frozen=True, eq=False)
class Check(_Plan):
    """Show the model a crop of each thing, from a recent look, and ask what it is."""

    action: ClassVar[str] = "check"
    reason: str
    things: tuple[Track, ...]


@dataclass(frozen=True, eq=False)
class Await(_Plan):
    """Stand until the model's next answer, as nothing is worth doing without it."""

    action: ClassVar[str] = "wait"
    reason: str


@dataclass(frozen=True, eq=False)
class Wait(_Plan):
    """Stand until whatever has stepped onto the route has gone, or for as long as is worth it."""

    action: ClassVar[str] = "wait"
    reason: str
    blocked: Array  # the points of the route that it is in the way of
    seconds: float


@dataclass(frozen=True, eq=False)
class Turn(_Plan):
    """Turn on the spot, as the instruction asks."""

    action: ClassVar[Literal["turn"]] = "turn"
    reason: str
    angle: float  # to the left


@dataclass(frozen=True, eq=False)
class Stand(_Plan):
    """Stand still, as the instruction asks."""

    action: ClassVar[Literal["stand"]] = "stand"
    reason: str
    seconds: float


TravelAction = Literal["explore", "approach", "pass"]


@dataclass(frozen=True, eq=False)
class Travel(_Plan):
    """Drive a route."""

    action: TravelAction
    reason: str
    route: Array
    facing: float | None = None  # where the camera should point at the route's end
    watch: Interests | None = None  # what is worth a picture on the way
    whole_passage: bool = False  # the route goes through a gap and out of it
    then_look: bool = True  # a look is due at its end
    halt_within: float = 0.0  # metres from its end, where a drive of an exact length is stopped
    edge_up_to: BaseGeometry | None = None  # a footprint, for a base that cannot follow the route

    @property
    def is_exact(self) -> bool:
        """Whether the route itself matters, and not only its end."""
        return self.whole_passage or self.halt_within > 0 or self.edge_up_to is not None

    def cut(self, length: float) -> "Travel":
        """Its first `length` metres."""
        route = cut_route(self.route, length)
        if len(route) == len(self.route):
            return self
        return replace(
            self, route=route, facing=None, whole_passage=False, halt_within=0.0, edge_up_to=None
        )


@dataclass(frozen=True, eq=False)
class CloseLeg(_Plan):
    """End the leg, with this report."""

    report: LegReport
    answer: Finding | None = None  # to a question, if it is more than a guess

    @property
    def action(self) -> str:
        return "give_up" if self.report.state == "missed" else "arrive"

    @property
    def reason(self) -> str:
        return self.report.reason


@dataclass(frozen=True, eq=False)
class GoOn(_Plan):
    """Leave the leg open, and start the next. It takes no time, and is no step of its own."""

    reason: str


@dataclass(frozen=True, eq=False)
class TurnBack(_Plan):
    """The answers have not settled the leg that was left open. It is no step either."""

    reason: str


Decision = Look | Check | Await | Wait | Turn | Stand | Travel | CloseLeg
