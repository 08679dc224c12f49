"""Drive a route, one capped way point after another, and judge the end from the pose."""

import math
from dataclasses import dataclass

import numpy as np

from agent_node.belief.ctx import Ctx
from agent_node.execution.footing import (
    COURSE_M,
    find_floor,
    first_unseen,
    glance_ahead,
    turn_from_drop,
)
from agent_node.execution.look import gain_facing
from agent_node.execution.model_queries import Asker
from agent_node.execution.robot_interface import Activity, Breach, RobotInterface
from agent_node.execution.stillness import Stillness
from agent_node.mapping.depth_frame import DepthFrame
from agent_node.planning.reach import Reach
from agent_node.planning.way_points import Aim, WayPoints
from agent_node.policy.actions import Travel
from agent_node.policy.exploration.novelty import worth_sending
from agent_node.policy.exploration.object_gain import NEW_SPOT_MARGIN_M
from sightline.geometry import Pose, ahead, bearing, wrap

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
_SAME_VIEW_M = 1.2  # a picture from this near shows much the same floor
_CONSIDER_EVERY_M = 0.4
_WORTH_A_CALL = 0.3  # such a picture is sent at once,
_WORTH_A_CALL_NEAR_END, _NEAR_END_M = 0.12, 2.2  # and such a one, near the end of the last leg
_FINISH_FIRST_M = 1.5  # with less left, it drives on though the call is full

_NO_WAY_POINT = "no way point could be found"
UNDERMINED = "the floor ahead turned out to be missing or in doubt"


@dataclass(frozen=True)
class _End:
    problem: str | None = None


class Drive:
    """Besides moving the robot, it adds failed goals to `ctx`, and bumps to its map."""

    def __init__(self, robot: RobotInterface, ctx: Ctx, travel: Travel, asker: Asker) -> None:
        self._robot, self._ctx, self._travel, self._asker = robot, ctx, travel, asker
        self._end = travel.end
        self._ways = WayPoints(travel.route, ctx.floor, ctx.avoid, robot.settings)
        self._length = self._ways.remaining
        self._arrived_m = Reach.of(robot.settings.robot).arrived
        self._aim: Aim | None = None
        self._revision = ctx.floor.revision  # of the map that the route was last checked on
        self._steered_at = self._considered_at = self._snapped_at = robot.pose.xy
        self._resend_until = -math.inf
        self._snaps = 0
        self._sent_frames: list[DepthFrame] = []
        self._send_at = math.inf  # as soon as this many pictures are in hand
        self._last_progress = (robot.seconds, 0.0)
        self._stillness = Stillness(robot)

    def first_way_point(self) -> Pose | None:
        aim = self._ways.next(self._robot.pose.xy)
        return self._goal(aim) if aim else None

    def run(self) -> Activity[str]:
        robot = self._robot
        if robot.breach:  # an answer may have broken in while the base was stopping
            yield from robot.come_to_rest()
        end = yield from self._start()
        while end is None:
            yield
            if robot.breach:
                end = (yield from self._mend(robot.breach)) or (yield from self._start())
            elif robot.is_refused:
                yield from robot.wait_out_refusal()
                end = yield from self._start()
            else:
                end = self._follow()
        return end.problem or ""

    def _mend(self, breach: Breach) -> Activity[_End | None]:
        """The guard has stopped the base. None if the drive can go on."""
        robot, ways = self._robot, self._ways
        yield from robot.come_to_rest()
        if breach.unseen:
            found = yield from find_floor(robot, self._ctx.floor.ground, breach.unseen)
            return None if found and not ways.undermined() else _End(breach.reason)
        if ways.undermined():
            return _End(UNDERMINED)
        if (
            reach := min(ways.reach_m, math.dist(robot.pose.xy, self._sent.xy))
        ) > _SHORTEST_REACH_M:
            ways.reach_m = max(reach / 2, _SHORTEST_REACH_M)
            return None
        self._ctx.refusals.append(self._sent.xy)
        self._ctx.failed_goals.append(self._sent.xy)
        return _End(breach.reason)

    def _start(self) -> Activity[_End | None]:
        robot, ground = self._robot, self._ctx.floor.ground
        self._ways.advance(robot.pose.xy)
        spot = first_unseen(robot, ground, self._ways.ahead(COURSE_M))
        if spot and (not (yield from find_floor(robot, ground, spot)) or self._ways.undermined()):
            return self._stop(UNDERMINED)
        yield from turn_from_drop(robot, ground, self._ways.heading_at(self._ways.progress))
        self._last_progress = (robot.seconds, self._ways.progress)
        aim = self._ways.next(self._robot.pose.xy)
        if aim is None:
            return _End(_NO_WAY_POINT)
        self._send(aim)
        return None

    def _follow(self) -> _End | None:
        """React to one input. None while the drive goes on."""
        robot, ways = self._robot, self._ways
        if self._revision != self._ctx.floor.revision:
            self._revision = self._ctx.floor.revision
            if ways.blocked():
                return self._stop("the route turned out to be blocked")
            if ways.undermined():
                return self._stop(UNDERMINED)
        if math.dist(robot.pose.xy, self._end) < self._travel.halt_within:
            robot.halt("it has gone far enough")
            return _End()
        if math.dist(robot.pose.xy, self._steered_at) > _STEER_EVERY_M and not robot.result:
            self._steered_at = robot.pose.xy
            self._hand_over()
            self._snap()
        glance_ahead(robot, self._ctx.floor.ground, ways.ahead(COURSE_M))
        if self._ctx.uses.overlap:
            self._send_pictures()
        elif self._snaps > 0 and self._call_is_full() and ways.remaining > _FINISH_FIRST_M:
            robot.halt("stopping to ask the model")
            return _End()
        return self._watch_base()

    def _watch_base(self) -> _End | None:
        robot, ways, result = self._robot, self._ways, self._robot.result
        if result and result.status != "succeeded":
            return self._stuck(f"the base gave up ({result.status}, {result.error_code})")
        if result:
            return self._at_rest()
        if self._stillness.seconds() > _PARKED_S and self._is_at_end():
            robot.halt("it has stopped near enough")
            return _End()
        since, progress = self._last_progress
        if ways.progress > progress + _PROGRESS_M:
            self._last_progress = (robot.seconds, ways.progress)
        elif robot.seconds - since > _STALL_S:
            return self._stuck("the base made no progress")
        return None

    def _is_at_end(self) -> bool:
        is_near = math.dist(self._robot.pose.xy, self._end) <= self._arrived_m
        return is_near and self._ways.remaining < _ROUTE_LEFT_M

    def _at_rest(self) -> _End | None:
        """The base has come to rest at its way point, or so it believes."""
        robot, ways = self._robot, self._ways
        ways.advance(robot.pose.xy)
        if self._is_at_end():
            return _End()
        ways.advance(robot.pose.xy)  # each call follows the route only so far
        if aim := self._further_aim(_ANY_FURTHER_M):
            self._send(aim)
            return None
        miss = math.dist(robot.pose.xy, self._sent.xy)
        if miss > self._arrived_m and robot.seconds < self._resend_until:
            self._send(self._sent)
            self._resend_until = -math.inf
            return None
        if miss > self._arrived_m:
            self._ctx.failed_goals.append(self._end)
            self._ctx.refusals.append(self._sent.xy)  # a planner's tolerance hides a blocked goal
        return self._stop(f"the base reported success {miss:.2f} m from its way point")

    def _stuck(self, problem: str) -> _End:
        """Avoid this goal from now on. After a long stall, mark an obstacle ahead too."""
        robot = self._robot
        if math.dist(robot.pose.xy, self._sent.xy) > self._arrived_m:
            self._ctx.failed_goals.append(self._sent.xy)
            if robot.seconds - self._last_progress[0] > _STALL_S / 2:
                heading = self._ways.heading_at(self._ways.progress + _BUMP_AHEAD_M)
                reach = robot.settings.robot.radius_m + _BUMP_AHEAD_M
                self._ctx.floor.add_bump(ahead(robot.pose.xy, heading, reach))
        return self._stop(problem)

    def _stop(self, problem: str) -> _End:
        self._robot.halt(problem)  # even after an abort, as Nav2 can report one and drive on
        return _End(problem)

    @property
    def _sent(self) -> Aim:
        assert self._aim is not None
        return self._aim

    def _hand_over(self) -> None:
        """Send the next way point before the base slows for this one."""
        xy = self._robot.pose.xy
        self._ways.advance(xy)
        if math.dist(xy, self._sent.xy) > _HAND_OVER_M:
            return
        if aim := self._further_aim(_WORTH_A_GOAL_M):
            self._send(aim)

    def _further_aim(self, least_m: float) -> Aim | None:
        """A way point that is at least that much further along than the one sent, or the last."""
        xy, sent = self._robot.pose.xy, self._sent
        aim = self._ways.next(xy)
        if aim is None:
            return None
        last = aim.along >= self._length > sent.along
        urgent = math.dist(xy, sent.xy) < _URGENT_M and aim.along > sent.along + _ANY_FURTHER_M
        return aim if last or urgent or aim.along >= sent.along + least_m else None

    def _send(self, aim: Aim) -> None:
        self._aim, self._resend_until = aim, self._robot.seconds + _STALE_SUCCESS_S
        self._robot.goto(self._goal(aim))

    def _goal(self, aim: Aim) -> Pose:
        camera, facing = self._robot.camera, self._travel.facing
        if aim.along < self._length:
            return Pose(*aim.xy, self._ways.heading_at(aim.along))
        if facing is None or camera is None:
            return Pose(*aim.xy, bearing(self._robot.pose.xy, aim.xy))
        return Pose(*aim.xy, wrap(facing - camera.offset))

    def _worth_a_call(self) -> float:
        """The gain at which a picture is sent at once. On the way to a goal, they go together.

        Only at the end of the last leg will the robot have to stand for the answer.
        """
        if self._travel.name == "explore":
            return _WORTH_A_CALL
        if not self._ctx.later_legs and self._ways.remaining < _NEAR_END_M:
            return _WORTH_A_CALL_NEAR_END
        return math.inf if self._ctx.uses.spares_calls else _WORTH_A_CALL

    def _call_is_full(self) -> bool:
        """One picture is kept for the look at the end of the drive."""
        return len(self._robot.frames) >= self._robot.settings.sensor.most_pictures - 1

    def _send_pictures(self) -> None:
        robot, asker = self._robot, self._asker
        full = self._call_is_full() and self._ways.remaining > _FINISH_FIRST_M
        if (
            (full or len(robot.frames) >= self._send_at)
            and asker.calls_left
            and not asker.is_behind
        ):
            frames, watch = robot.frames, self._travel.watch
            if watch and self._ctx.uses.spares_calls:
                frames = worth_sending(watch.after(self._sent_frames), frames)
            self._sent_frames += frames
            self._send_at = math.inf
            asker.for_boxes(frames)

    def _snap(self) -> None:
        """Take a picture on the move, where it would settle something."""
        robot, watch, xy = self._robot, self._travel.watch, self._robot.pose.xy
        if watch is None or robot.camera is None or robot.camera.all_round:
            return
        apart = min(math.dist(xy, self._snapped_at), math.dist(xy, self._end))
        new_spot = apart > robot.settings.sensor.same_spot_m + NEW_SPOT_MARGIN_M
        due = math.dist(xy, self._considered_at) > _CONSIDER_EVERY_M
        if new_spot and due and not self._call_is_full():
            self._considered_at = xy
            taken = [frame.view for frame in self._sent_frames + robot.frames]
            gains = watch.by_bearing(xy, taken, _SAME_VIEW_M * self._ctx.uses.spares_calls)
            facing = np.array([robot.pose.yaw + robot.camera.offset])
            gain = gain_facing(gains, facing, robot.camera.field)[0]
            if gain > self._worth_a_call():
                self._send_at = len(robot.frames) + 1
            if gain > _WORTH_A_SNAP:
                self._snapped_at, self._snaps = xy, self._snaps + 1
                robot.ask_for_picture()
