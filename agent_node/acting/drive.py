"""Drive a route, one capped way point after another, and judge the end from the pose."""

import math
from dataclasses import dataclass

import numpy as np

from agent_node.acting.asking import Asker
from agent_node.acting.footing import (
    COURSE_M,
    find_floor,
    first_unseen,
    glance_ahead,
    turn_from_drop,
)
from agent_node.acting.look import gain_facing
from agent_node.acting.robot_io import Activity, Body, Breach
from agent_node.acting.stillness import Stillness
from agent_node.deciding.ctx import Ctx
from agent_node.deciding.plan import Travel
from agent_node.deciding.thing_gain import NEW_SPOT_MARGIN_M
from agent_node.routing.reach import Reach
from agent_node.routing.way_points import Aim, WayPoints
from sightline.geometry import Point, Pose, ahead, bearing, wrap
from sightline.views import View

# Sending way points.
_STEER_EVERY_M = 0.2
# The next way point goes out this far before the last. MPPI starts to slow 1.4 m from its goal.
_HAND_OVER_M = 2.0
_WORTH_A_GOAL_M = 0.4  # how much further along the route it must be
_URGENT_M = 0.6  # this near the last one, or at rest,
_ANY_FURTHER_M = 0.05  # this much further will do

# Telling how the drive ended.
_ROUTE_LEFT_M = 1.0  # with more left, a robot near the route's end has yet to drive a loop
_STALL_S, _PROGRESS_M = 10.0, 0.25  # the base has stalled if it gains less in that time
# A goal that replaces one just as that is reached can be given its success. It is sent once more.
_STALE_SUCCESS_S = 1.2
_PARKED_S = 1.5  # MPPI can stand just outside its tolerance, beside its goal, until it times out
_BUMP_AHEAD_M = 0.3  # where an unseen obstacle is marked, past the robot's rim
_SHORTEST_REACH_M = 0.6  # a way point that led the base astray is halved, down to this

# Pictures on the move.

_WORTH_A_SNAP = 0.015  # of the answer
_CONSIDER_EVERY_M = 0.4
_WORTH_A_CALL = 0.3  # such a picture is sent at once,
_WORTH_A_CALL_NEAR_END, _NEAR_END_M = 0.12, 3.5  # and such a one, near the end of the last leg
_FINISH_FIRST_M = 1.5  # with less left, it drives on though the call is full

_NO_WAY_POINT = "no way point could be found"
UNDERMINED = "the floor ahead turned out to be missing or in doubt"


@dataclass(frozen=True)
class _End:
    problem: str | None = None


class Drive:
    """Besides moving the robot, it adds failed goals to `ctx`, and bumps to its map."""

    def __init__(self, body: Body, ctx: Ctx, plan: Travel, asker: Asker | None = None) -> None:
        """With an `asker`, pictures are sent on the way. Without, it stops when a call is full."""
        self._body, self._ctx, self._plan, self._asker = body, ctx, plan, asker
        self._end: Point = tuple(plan.route[-1].tolist())
        self._ways = WayPoints(plan.route, ctx.floor, ctx.avoid, body.settings)
        self._length = self._ways.remaining
        self._arrived_m = Reach.of(body.settings.robot).arrived
        self._aim: Aim | None = None
        self._revision = ctx.floor.revision  # of the map that the route was last checked on
        self._steered_at = self._considered_at = self._snapped_at = body.pose.xy
        self._resend_until = -math.inf
        self._snaps = 0
        self._sent_views: list[View] = []
        self._send_at = math.inf  # as soon as this many pictures are in hand
        self._last_progress = (body.seconds, 0.0)
        self._stillness = Stillness(body)

    def first_way_point(self) -> Pose | None:
        aim = self._ways.next(self._body.pose.xy)
        return self._goal(aim) if aim else None

    def run(self) -> Activity[str]:
        """Returns what went wrong, in words for the next step's reason. There may be none."""
        body = self._body
        if body.breach:  # an answer may have broken into the last drive while the base was stopping
            yield from body.come_to_rest()
        end = yield from self._start()
        while end is None:
            yield
            if body.breach:
                end = (yield from self._mend(body.breach)) or (yield from self._start())
            elif body.result and body.result.status == "rejected":
                yield from body.wait_out_refusal()
                end = yield from self._start()
            else:
                end = self._follow()
        return end.problem or ""

    def _mend(self, breach: Breach) -> Activity[_End | None]:
        """The guard has stopped the base. None if the drive can go on."""
        body, ways = self._body, self._ways
        yield from body.come_to_rest()
        if breach.unseen:
            found = yield from find_floor(body, self._ctx.floor.ground, breach.unseen)
            return None if found and not ways.undermined() else _End(breach.reason)
        if ways.undermined():
            return _End(UNDERMINED)
        if (reach := min(ways.reach_m, math.dist(body.pose.xy, self._sent.xy))) > _SHORTEST_REACH_M:
            ways.reach_m = max(reach / 2, _SHORTEST_REACH_M)
            return None
        self._ctx.refusals.append(self._sent.xy)
        self._ctx.failed_goals.append(self._sent.xy)
        return _End(breach.reason)

    def _start(self) -> Activity[_End | None]:
        body, ground = self._body, self._ctx.floor.ground
        self._ways.advance(body.pose.xy)
        spot = first_unseen(body, ground, self._ways.ahead(COURSE_M))
        if spot and (not (yield from find_floor(body, ground, spot)) or self._ways.undermined()):
            return self._stop(UNDERMINED)
        yield from turn_from_drop(body, ground, self._ways.heading_at(self._ways.progress))
        self._last_progress = (body.seconds, self._ways.progress)
        aim = self._ways.next(self._body.pose.xy)
        if aim is None:
            return _End(_NO_WAY_POINT)
        self._send(aim)
        return None

    def _follow(self) -> _End | None:
        """React to one input. None while the drive goes on."""
        body, ways = self._body, self._ways
        if self._revision != self._ctx.floor.revision:
            self._revision = self._ctx.floor.revision
            if ways.blocked():
                return self._stop("the route turned out to be blocked")
            if ways.undermined():
                return self._stop(UNDERMINED)
        if math.dist(body.pose.xy, self._end) < self._plan.halt_within:
            body.halt("it has gone far enough")
            return _End()
        if math.dist(body.pose.xy, self._steered_at) > _STEER_EVERY_M and not body.result:
            self._steered_at = body.pose.xy
            self._hand_over()
            self._snap()
        glance_ahead(body, self._ctx.floor.ground, ways.ahead(COURSE_M))
        if self._asker:
            self._send_pictures(self._asker)
        elif self._snaps > 0 and self._call_is_full() and ways.remaining > _FINISH_FIRST_M:
            body.halt("stopping to ask the model")
            return _End()
        return self._watch_base()

    def _watch_base(self) -> _End | None:
        body, ways, result = self._body, self._ways, self._body.result
        if result and result.status != "succeeded":
            return self._stuck(f"the base gave up ({result.status}, {result.error_code})")
        if result:
            return self._at_rest()
        if self._stillness.seconds() > _PARKED_S and self._is_at_end():
            body.halt("it has stopped near enough")
            return _End()
        since, progress = self._last_progress
        if ways.progress > progress + _PROGRESS_M:
            self._last_progress = (body.seconds, ways.progress)
        elif body.seconds - since > _STALL_S:
            return self._stuck("the base made no progress")
        return None

    def _is_at_end(self) -> bool:
        is_near = math.dist(self._body.pose.xy, self._end) <= self._arrived_m
        return is_near and self._ways.remaining < _ROUTE_LEFT_M

    def _at_rest(self) -> _End | None:
        """The base has come to rest at its way point, or so it believes."""
        body, ways = self._body, self._ways
        ways.advance(body.pose.xy)
        if self._is_at_end():
            return _End()
        ways.advance(body.pose.xy)  # each call follows the route only so far
        if aim := self._further_aim(_ANY_FURTHER_M):
            self._send(aim)
            return None
        miss = math.dist(body.pose.xy, self._sent.xy)
        if miss > self._arrived_m and body.seconds < self._resend_until:
            self._send(self._sent)
            self._resend_until = -math.inf
            return None
        if miss > self._arrived_m:
            self._ctx.failed_goals.append(self._end)
            self._ctx.refusals.append(self._sent.xy)  # a planner's tolerance hides a blocked goal
        return self._stop(f"the base reported success {miss:.2f} m from its way point")

    def _stuck(self, problem: str) -> _End:
        """Avoid this goal from now on. After a long stall, mark an obstacle ahead too."""
        body = self._body
        if math.dist(body.pose.xy, self._sent.xy) > self._arrived_m:
            self._ctx.failed_goals.append(self._sent.xy)
            if body.seconds - self._last_progress[0] > _STALL_S / 2:
                heading = self._ways.heading_at(self._ways.progress + _BUMP_AHEAD_M)
                reach = body.settings.robot.radius_m + _BUMP_AHEAD_M
                self._ctx.floor.add_bump(ahead(body.pose.xy, heading, reach))
        return self._stop(problem)

    def _stop(self, problem: str) -> _End:
        self._body.halt(problem)  # even after an abort, as Nav2 can report one and drive on
        return _End(problem)

    @property
    def _sent(self) -> Aim:
        assert self._aim is not None
        return self._aim

    def _hand_over(self) -> None:
        """Send the next way point before the base slows for this one."""
        xy = self._body.pose.xy
        self._ways.advance(xy)
        if math.dist(xy, self._sent.xy) > _HAND_OVER_M:
            return
        if aim := self._further_aim(_WORTH_A_GOAL_M):
            self._send(aim)

    def _further_aim(self, least_m: float) -> Aim | None:
        """A way point that is at least that much further along than the one sent, or the last."""
        xy, sent = self._body.pose.xy, self._sent
        aim = self._ways.next(xy)
        if aim is None:
            return None
        last = aim.along >= self._length > sent.along
        urgent = math.dist(xy, sent.xy) < _URGENT_M and aim.along > sent.along + _ANY_FURTHER_M
        return aim if last or urgent or aim.along >= sent.along + least_m else None

    def _send(self, aim: Aim) -> None:
        self._aim, self._resend_until = aim, self._body.seconds + _STALE_SUCCESS_S
        self._body.goto(self._goal(aim))

    def _goal(self, aim: Aim) -> Pose:
        eye, facing = self._body.eye, self._plan.facing
        if aim.along < self._length:
            return Pose(*aim.xy, self._ways.heading_at(aim.along))
        if facing is None or eye is None:
            return Pose(*aim.xy, bearing(self._body.pose.xy, aim.xy))
        return Pose(*aim.xy, wrap(facing - eye.offset))

    def _call_is_full(self) -> bool:
        """One picture is kept for the look at the end of the drive."""
        return len(self._body.sights) >= self._body.settings.sensor.most_pictures - 1

    def _send_pictures(self, asker: Asker) -> None:
        body = self._body
        full = self._call_is_full() and self._ways.remaining > _FINISH_FIRST_M
        if (full or len(body.sights) >= self._send_at) and asker.may_ask and not asker.is_behind:
            self._sent_views += [sight.view for sight in body.sights]
            self._send_at = math.inf
            asker.for_boxes()

    def _snap(self) -> None:
        """Take a picture on the move, where it would settle something."""
        body, watch, xy = self._body, self._plan.watch, self._body.pose.xy
        if watch is None or body.eye is None or body.eye.all_round:
            return
        apart = min(math.dist(xy, self._snapped_at), math.dist(xy, self._end))
        new_spot = apart > body.settings.sensor.same_spot_m + NEW_SPOT_MARGIN_M
        due = math.dist(xy, self._considered_at) > _CONSIDER_EVERY_M
        if new_spot and due and not self._call_is_full():
            self._considered_at = xy
            gains = watch.by_bearing(xy, self._sent_views + [sight.view for sight in body.sights])
            facing = np.array([body.pose.yaw + body.eye.offset])
            gain = gain_facing(gains, facing, body.eye.field)[0]
            last = self._plan.action != "explore" and not self._ctx.later_legs
            arriving = last and self._ways.remaining < _NEAR_END_M
            if gain > (_WORTH_A_CALL_NEAR_END if arriving else _WORTH_A_CALL):
                self._send_at = len(body.sights) + 1
            if gain > _WORTH_A_SNAP:
                self._snapped_at, self._snaps = xy, self._snaps + 1
                body.ask_for_picture()
