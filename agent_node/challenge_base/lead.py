"""Lead the challenge's base along a route. It plans no detour, and reports nothing."""

import math

from agent_node.belief.ctx import Ctx
from agent_node.challenge_base.back_out import back_out
from agent_node.challenge_base.model import UNMOVED_FROM_M, is_pressed
from agent_node.challenge_base.tight_spots import SETS_OFF_RAD, Brake, is_tight, step_clear, swerve
from agent_node.challenge_base.way_points import Leader
from agent_node.execution.drive import UNDERMINED
from agent_node.execution.footing import find_floor
from agent_node.execution.robot_interface import Activity, RobotInterface
from agent_node.execution.stillness import STILL_M, Stillness
from agent_node.planning.fit import room_needed
from agent_node.policy.actions import Travel
from sightline.geometry import Point, Pose, bearing, wrap

_AIM_EVERY_S = 0.25
_SAME_AIM_M = 0.15
_KEEP_ON_M, _KEEP_ON_S = 0.4, 4.0
_AT_END_M, _NEAR_VIEWPOINT_M = 0.12, 0.8
_NEAR_END_M = 0.6  # from here it is halted as soon as it gets no nearer
_MISSED_M = 0.4  # from the route's end: further than the base stops short
_ROUTE_LEFT_M = 1.0  # with more left, a robot near the route's end has yet to drive a loop
_LOSING_M = 0.04
_STRAYED_M = 0.7
_STALL_S, _PROGRESS_M = 6.0, 0.2
_STILL_S = 0.8
_ONWARD_M = 0.5
_BUMP_AHEAD_M = 0.3  # past the robot's rim

_BLOCKED = "the route turned out to be blocked"
_BRAKED = "the base was about to touch something"


class Lead:
    """The way point is chosen afresh several times a second."""

    def __init__(self, robot: RobotInterface, ctx: Ctx, travel: Travel) -> None:
        self._robot, self._ctx, self._travel = robot, ctx, travel
        self._end = travel.end
        self._ends_in_a_nook = is_pressed(travel.end, ctx.floor, robot.settings.robot)
        self._ways = Leader(travel.route, ctx.floor, ctx.avoid, robot.settings)
        self._revision = ctx.floor.revision
        self._sent: Point | None = None
        self._sent_from = (-math.inf, robot.pose.xy)
        self._aimed_at = self._stepped_at = -math.inf
        self._nearest_m = math.inf
        self._stillness, self._brake = Stillness(robot), Brake(robot)
        self._last_progress = (robot.seconds, 0.0)

    def first_way_point(self) -> Pose | None:
        robot = self._robot
        aim = self._ways.lead(robot.pose, robot.terrain)
        return Pose(*aim, bearing(robot.pose.xy, aim)) if aim else None

    def run(self) -> Activity[str]:
        robot = self._robot
        if self._must_step_clear():
            yield from self._step_clear()
            self._last_progress = (robot.seconds, 0.0)
        while (problem := self._follow()) is None:
            if self._must_step_clear():
                yield from self._step_clear()
            else:
                yield
        if self._sent and robot.breach:
            yield from robot.come_to_rest()
            if robot.breach.unseen:
                yield from find_floor(robot, self._ctx.floor.ground, robot.breach.unseen)
            else:
                self._note_refusal()
            return problem
        if problem == _BRAKED:
            self._note_refusal()
            robot.halt(problem)
            yield from step_clear(robot, self._ctx)
        elif problem and self._is_stuck(problem):
            yield from back_out(robot, self._ctx)
        if not problem and (self._moved_m < STILL_M or self._was_squeezed_past()):
            self._ctx.failed_goals.append(self._end)  # sent there again, it would do no better
        robot.halt(problem or "it is at the end of its route")
        return problem

    def _follow(self) -> str | None:
        """None while the drive goes on. Then its problem, which is empty if it has arrived."""
        robot, ways = self._robot, self._ways
        ways.advance(robot.pose.xy)
        if self._sent and robot.breach:
            return robot.breach.reason
        if self._has_arrived():
            return ""
        if self._brake.is_needed():
            return self._swerve()
        if self._revision != self._ctx.floor.revision:
            self._revision = self._ctx.floor.revision
            if ways.blocked():
                return _BLOCKED
        if ways.undermined():
            return UNDERMINED
        if problem := self._fault():
            return problem
        is_due = robot.seconds - self._aimed_at >= _AIM_EVERY_S
        return self._aim() if is_due and not self._must_keep_on() else None

    def _swerve(self) -> str | None:
        """A halt would mean turning round beside the obstacle, which is the last resort."""
        if (aim := swerve(self._robot)) is None:
            return _BRAKED
        self._send(aim)
        return None

    def _send(self, aim: Pose) -> None:
        self._sent, self._sent_from = aim.xy, (self._robot.seconds, self._robot.pose.xy)
        self._robot.goto(aim)

    def _must_step_clear(self) -> bool:
        robot = self._robot
        if robot.seconds < self._stepped_at + _AIM_EVERY_S or not is_tight(robot):
            return False
        onward = bearing(robot.pose.xy, self._ways.point_at(_ONWARD_M))
        is_ending = self._sent is not None and self._ways.remaining < _ONWARD_M
        return not is_ending and abs(wrap(onward - robot.pose.yaw)) > 2 * SETS_OFF_RAD

    def _step_clear(self) -> Activity[None]:
        robot = self._robot
        if (yield from step_clear(robot, self._ctx)):
            self._sent, self._sent_from = robot.pose.xy, (-math.inf, robot.pose.xy)
            self._stillness = Stillness(robot)
        self._stepped_at = robot.seconds

    def _aim(self) -> str | None:
        robot = self._robot
        self._aimed_at = robot.seconds
        if (aim := self.first_way_point()) is None:
            return None if self._sent else "no way point could be found"
        if self._is_not_worth_a_swerve(aim):
            return ""
        if self._sent is None or math.dist(aim.xy, self._sent) > _SAME_AIM_M:
            self._send(aim)
        return None

    @property
    def _moved_m(self) -> float:
        return math.dist(self._robot.pose.xy, self._travel.route[0])

    def _is_stuck(self, problem: str) -> bool:
        """The base had a way point on an open route, and stood."""
        stood = bool(self._sent) and (self._moved_m < _PROGRESS_M or self._is_still())
        return stood and problem not in (_BLOCKED, UNDERMINED)

    def _must_keep_on(self) -> bool:
        """Each change of mind beside an obstacle takes the base nearer to it, until it touches."""
        robot, (since, xy) = self._robot, self._sent_from
        if math.dist(xy, robot.pose.xy) > _KEEP_ON_M or robot.seconds - since > _KEEP_ON_S:
            return False
        return self._is_pressed()

    def _was_squeezed_past(self) -> bool:
        """Sent there again, it would only shuttle to and fro beside the obstacle."""
        short_by = math.dist(self._robot.pose.xy, self._end)
        return short_by > max(_MISSED_M, self._travel.halt_within) and self._is_pressed()

    def _is_pressed(self) -> bool:
        return is_pressed(self._robot.pose.xy, self._ctx.floor, self._robot.settings.robot)

    def _is_not_worth_a_swerve(self, aim: Pose) -> bool:
        """A look is as good from a little short of its place, where no near way point leads."""
        is_far = math.dist(aim.xy, self._robot.pose.xy) > UNMOVED_FROM_M
        near_end = self._sent is not None and self._ways.remaining < _NEAR_VIEWPOINT_M
        return self._travel.name == "explore" and is_far and near_end

    def _has_arrived(self) -> bool:
        if self._ways.remaining > _ROUTE_LEFT_M:
            return False
        left = math.dist(self._robot.pose.xy, self._end)
        self._nearest_m = min(self._nearest_m, left)
        if self._ends_in_a_nook and is_tight(self._robot):
            return True  # any further in, it could not turn round
        no_nearer = left > self._nearest_m + _LOSING_M or self._is_still()
        return left < max(_AT_END_M, self._travel.halt_within) or (
            self._nearest_m < _NEAR_END_M and no_nearer
        )

    def _is_still(self) -> bool:
        return self._stillness.seconds() > _STILL_S

    def _fault(self) -> str | None:
        robot, ways = self._robot, self._ways
        if ways.progress > self._last_progress[1] + _PROGRESS_M:
            self._last_progress = (robot.seconds, ways.progress)
        strayed = math.dist(robot.pose.xy, ways.point_at(0.0)) > _STRAYED_M
        if not (strayed or self._is_still() or robot.seconds - self._last_progress[0] > _STALL_S):
            return None
        self._note_refusal()
        return "the base left its route" if strayed else "the base made no progress"

    def _note_refusal(self) -> None:
        ways, radius = self._ways, room_needed(self._robot.settings.robot)
        self._ctx.refusals.append(ways.point_at(_BUMP_AHEAD_M + radius))
        if ways.remaining < _ROUTE_LEFT_M:
            self._ctx.failed_goals.append(self._end)
