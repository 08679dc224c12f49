"""Goals that are measured from the robot's course: a turn, a straight move, and a wait."""

import math
from collections.abc import Iterator

import numpy as np
import shapely

from agent_node.planning.fit import turns_on_the_spot
from agent_node.policy.actions import Stand, Travel, Turn
from agent_node.policy.goals.goal import Arrived, Blocked, Progress
from agent_node.policy.goals.pose import FACING_RAD, PoseGoal
from agent_node.policy.need import Need
from sightline.geometry import Array, distance_to_segment, wrap

_BRIEF_WAIT_S = 5.0  # for "wait there", before another leg

_NEAR_M = 0.15  # short of its distance, where a move is made
_FAR_M = 0.35  # past it or beside it, where it is in doubt
_PAST_M = 0.3  # a base stops short, so it is sent this much further, and halted
_SWERVE_M = 0.45  # from the line, to get round something
_SPACING_M = 0.05
_LEAST_GAIN_M = 0.35  # a base may take a nearer goal as reached
_SPARE_DRIVES = 3  # on top of one for each metre made
_KNOWN_AHEAD_M = 0.6
_JUMPED = Blocked(
    "localisation jumped on the way, so how far the robot has gone is not known", "unknown_start"
)


class WaitGoal(PoseGoal):
    def next_move(self) -> Progress:
        now, seconds = self.now, self.now.ctx.leg.seconds
        if seconds is None:  # after its last leg, the robot stays where it is
            seconds = _BRIEF_WAIT_S if now.ctx.later_legs else 0.0
        left = seconds - (now.spent.seconds - (now.ctx.leg_state.spent_before or now.spent).seconds)
        return Stand(now.summary, left) if left > 1e-6 else Arrived()

    def doubts(self) -> Iterator[Need]:
        yield from ()


class TurnGoal(PoseGoal):
    def next_move(self) -> Progress:
        now, radians = self.now, self.now.ctx.leg.radians
        assert radians is not None and self.heading is not None
        if not turns_on_the_spot(now.ctx.settings.robot):
            if any(leg.kind not in ("turn", "wait") for leg in now.ctx.later_legs):
                return Arrived()
            return Blocked("this base cannot turn on the spot", "cannot_turn")
        if self.course.jumped_in_leg:
            return _JUMPED
        off = wrap(self.heading - now.pose.yaw)
        if not any(isinstance(one.action, Turn) for one in now.tried.attempts):
            # Of the angles that end at the heading, the nearest to the one that was asked for.
            return Turn(now.summary, radians + wrap(off - radians))
        if abs(off) <= FACING_RAD:
            return Arrived()
        short = f"the base stopped {math.degrees(abs(off)):.0f} degrees off"
        return self.face(self.heading) or Blocked(f"{now.summary}; {short}")

    def doubts(self) -> Iterator[Need]:
        if not turns_on_the_spot(self.now.ctx.settings.robot):
            text = "this base cannot turn on the spot, so the next leg only counts from that way"
            yield Need("cannot_turn", text)


class MoveGoal(PoseGoal):
    """It swerves a little, but takes no way round a wall."""

    def next_move(self) -> Progress:
        if self.course.jumped_in_leg:
            return _JUMPED
        costmap, gone = self.costmap, self._gone
        if gone >= self._metres - min(_NEAR_M, self._metres / 2):
            return self.face(self.heading) or Arrived()
        reason = f"{self.now.summary}; {gone:.2f} m made"
        unseen = not costmap.known[costmap.grid.cells(self._line(gone + _KNOWN_AHEAD_M))]
        if unseen and (look := self.face(math.atan2(*self._direction[::-1]))):
            return look
        if (route := self._route()) is None or self.moves_made > _SPARE_DRIVES + gone:
            return self.face(self.heading) or Blocked(f"{reason}, and something is in the way")
        end_at = max(float((route[-1] - self.spot) @ self._direction), 0.0)
        return Travel(reason, route, self.heading, halt_within=end_at + _SPACING_M)

    def doubts(self) -> Iterator[Need]:
        if self.distance > _FAR_M:
            yield Need("too_far", f"the robot stopped {self.distance:.1f} m from the spot")

    @property
    def _metres(self) -> float:
        return math.dist(self.course.leg.xy, self.spot)

    @property
    def _direction(self) -> Array:
        yaw = self.course.leg.yaw + math.pi * ((self.now.ctx.leg.metres or 0.0) < 0)
        return np.array([math.cos(yaw), math.sin(yaw)])

    @property
    def _gone(self) -> float:
        return float(np.subtract(self.now.pose.xy, self.course.leg.xy) @ self._direction)

    def _line(self, along: Array | float) -> Array:
        return np.asarray(self.course.leg.xy + np.multiply.outer(along, self._direction))

    def _route(self) -> Array | None:
        along = np.arange(self._metres + _PAST_M, self._gone + _LEAST_GAIN_M, -_SPACING_M)[::-1]
        route = self._swerving(along) if len(along) else None
        on_line = math.dist(self.now.pose.xy, self._line(self._gone)) <= _SWERVE_M
        if route is None or (on_line and self._is_clear(along).all()):
            return self._straight(along)
        return route

    def _is_clear(self, along: Array) -> Array:
        return self.costmap.vertex_at(self._line(along)) >= 0

    def _straight(self, along: Array) -> Array | None:
        """Along the line for as long as it is clear, to a place where the base can stop."""
        now = self.now
        along = np.concatenate(
            [np.arange(self._gone, self._gone + _LEAST_GAIN_M, _SPACING_M), along]
        )
        clear = np.logical_and.accumulate(self._is_clear(along) | (along < self._gone + _NEAR_M))
        stops = clear & now.reachable[now.costmap.vertex_at(self._line(along))]
        ends = np.flatnonzero(stops & (along >= self._gone + _LEAST_GAIN_M))
        return np.vstack([now.pose.xy, self._line(along[1 : ends[-1] + 1])]) if len(ends) else None

    def _swerving(self, along: Array) -> Array | None:
        """The best route to the far end of the line, if it keeps near it or rounds a keep-out."""
        now, end = self.now, self._line(along[-1])
        vertex = int(now.costmap.vertex_at(end))
        if vertex < 0 or not now.reachable[vertex]:
            return None
        route = now.costmap.route(vertex)
        near = distance_to_segment(route, self.course.leg.xy, tuple(end)).max() <= _SWERVE_M
        line = shapely.LineString([self.course.leg.xy, tuple(end)])
        barred = any(zone.firm and zone.region.intersects(line) for zone in now.keep_outs)
        return route if near or barred else None
