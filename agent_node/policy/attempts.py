"""What has been tried. The executive alone adds to the log, and planning reads one leg's part."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from agent_node.belief.leg import LegState
from agent_node.mapping.correction import PoseCorrection
from agent_node.objects.track import Track
from agent_node.policy.actions import Action, Await, Check, Look, Stand, Travel
from agent_node.policy.photograph import Snapshot
from sightline.geometry import Array, Point
from sightline.records import LegReport, Purpose

_AT_END_M = 0.5  # a drive got to its end if the robot stopped this near


@dataclass(frozen=True, eq=False)
class Attempt:
    action: Action
    began: float  # the mission's time
    ended_at: Point
    interrupted: bool = False  # by an answer, a pause or a fault, which is no failed try
    over_budget: bool = False  # the leg's time was up when it was chosen
    shot: Snapshot | None = None  # what a `Photograph` took

    @property
    def short_by(self) -> float:
        """How far from its end a drive stopped."""
        return math.dist(self.ended_at, self.action.end) if isinstance(self.action, Travel) else 0.0

    @property
    def fell_short(self) -> bool:
        return not self.interrupted and self.short_by > _AT_END_M

    def carried(self, correction: PoseCorrection) -> "Attempt":
        action, move = self.action, correction.near(self.ended_at)
        if action.risky_route is not None:
            action = replace(action, risky_route=move.points(action.risky_route))
        if isinstance(action, Travel):
            beyond = action.beyond and move.point(action.beyond)
            action = replace(action, route=move.points(action.route), beyond=beyond)
        return replace(self, action=action, ended_at=move.point(self.ended_at))


@dataclass(frozen=True)
class Tried:
    """One leg's attempts, the oldest first."""

    attempts: Sequence[Attempt] = ()

    @property
    def last(self) -> Attempt | None:
        """A check takes no time, and so is passed over."""
        timed = (one for one in reversed(self.attempts) if not isinstance(one.action, Check))
        return next(timed, None)

    @property
    def last_drive(self) -> Attempt | None:
        drives = (one for one in reversed(self.attempts) if isinstance(one.action, Travel))
        return next(drives, None)

    @property
    def under_way(self) -> Travel | None:
        """The drive that an answer broke into, or that is being made in parts for caution."""
        last = Tried([one for one in self.attempts if one.action.purpose != "keep_out"]).last
        if last and isinstance(last.action, Travel) and (last.interrupted or last.action.beyond):
            return last.action
        return None

    @property
    def risky_route(self) -> Array | None:
        """What caution has put off, until a drive is chosen that it lets through."""
        actions = (one.action for one in reversed(self.attempts))
        paced = (a for a in actions if isinstance(a, Travel) or a.risky_route is not None)
        return next((action.risky_route for action in paced), None)

    @property
    def viewpoints(self) -> list[Point]:
        """Those that the robot has been to."""
        tries = self.finished("search", "evidence")
        return [a.ended_at for a in tries if isinstance(a.action, Travel) and not a.fell_short]

    @property
    def drives_in_vain(self) -> int:
        """How many viewpoints in a row were not worth a picture after all."""
        since = takewhile(lambda one: not isinstance(one.action, Look), reversed(self.attempts))
        return len(Tried(list(since)).viewpoints)

    def looks_for(self, thing: Track) -> list[Attempt]:
        return [one for one in self.finished("evidence") if thing in one.action.things]

    @property
    def visits(self) -> dict[Track, LegReport]:
        """Of a `visit_each`."""
        stands = (one.action for one in self.attempts if isinstance(one.action, Stand))
        return {stand.things[0]: stand.report for stand in stands if stand.report}

    def finished(self, *purposes: Purpose) -> list[Attempt]:
        """Those that count as a try. A part of a drive that caution allowed does if it failed."""
        return [
            one
            for one in self.attempts
            if one.action.purpose in purposes and not isinstance(one.action, Check | Await)
            if not one.interrupted and (one.action.risky_route is None or one.fell_short)
        ]

    def drives(self, purpose: Purpose) -> list[tuple[Travel, Attempt]]:
        ended = (one for one in self.attempts if one.action.purpose == purpose)
        return [(a.action, a) for a in ended if isinstance(a.action, Travel) and not a.interrupted]

    def since_recovery(self) -> "Tried":
        """Something may have changed in the wait that begins a recovery, so all is worth a try."""
        purposes = [one.action.purpose for one in self.attempts]
        return Tried(self.attempts[purposes.index("recovery") :]) if self.recovering else self

    @property
    def recovering(self) -> bool:
        return any(one.action.purpose == "recovery" for one in self.attempts)


class AttemptLog:
    def __init__(self) -> None:
        self._entries: list[tuple[LegState, Attempt]] = []

    def add(self, leg: LegState, attempt: Attempt) -> None:
        if isinstance(
            attempt.action, Travel | Look
        ):  # its gain field would keep a whole costmap alive
            attempt = replace(attempt, action=replace(attempt.action, watch=None))
        self._entries.append((leg, attempt))

    def carry(self, correction: PoseCorrection) -> None:
        self._entries = [(leg, one.carried(correction)) for leg, one in self._entries]

    def of(self, leg: LegState) -> Tried:
        """A leg that begins afresh, as after a jump in localisation, has a new state."""
        return Tried(tuple(attempt for state, attempt in self._entries if state is leg))
