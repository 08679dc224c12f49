"""Drive a route, one capped way point after another, and judge the end from the pose."""

import math

import numpy as np

from agent_node.acting.look import gain_facing
from agent_node.acting.robot_io import Activity, Body
from agent_node.deciding.ctx import Ctx
from agent_node.deciding.plan import Plan
from agent_node.routing.challenge_base import standoff_for
from agent_node.routing.way_points import WayPoints
from sightline.geometry import Point, Pose, ahead, bearing, wrap

ARRIVED_M = 0.4
_HAND_OVER_M = 1.3  # the next way point goes out this far before the last, so the base flows on
_STALL_S = 10.0
_STILL_S = 1.0  # a base that reports nothing has arrived when it has stood this long
_WORTH_A_SNAP = 0.04


class Drive:
    def __init__(self, body: Body, ctx: Ctx, plan: Plan) -> None:
        assert plan.route is not None
        self._body, self._ctx, self._plan = body, ctx, plan
        self._end: Point = tuple(plan.route[-1].tolist())
        self._ways = WayPoints(plan.route, ctx.floor, ctx.avoid, body.settings)
        self._length = self._ways.remaining
        self._silent = bool(standoff_for(body.settings.robot))
        self._aim: tuple[Point, float] | None = None
        self._start = self._checked = self._considered = self._snapped = body.pose.xy
        self._moved = (body.seconds, body.pose)
        self._gained = (body.seconds, 0.0)

    def first_way_point(self) -> Pose | None:
        aim = self._ways.next(self._body.pose.xy)
        return self._goal(*aim) if aim else None

    def run(self) -> Activity[str]:
        """Returns nothing if the route was driven, and otherwise what went wrong."""
        body, ways = self._body, self._ways
        revision = self._ctx.floor.revision
        if not self._steer():
            return "no way point could be found"
        while True:
            yield
            if body.result and body.result.status == "rejected":
                yield from body.wait_out_refusal()
                self._aim, self._gained = None, (body.seconds, ways.progress)
                if not self._steer():
                    return "no way point could be found"
                continue
            if revision != self._ctx.floor.revision:
                revision = self._ctx.floor.revision
                if ways.blocked():
                    return self._stop("the route turned out to be blocked")
            if math.dist(body.pose.xy, self._checked) > 0.2 and not body.result:
                self._checked = body.pose.xy
                self._steer()
                self._snap()
            if (
                self._snapped != self._start
                and len(body.sights) >= body.settings.sensor.most_pictures - 1
                and ways.remaining > 1.5
            ):
                return self._stop("")
            if (problem := self._ending()) is not None:
                return problem

    def _ending(self) -> str | None:
        body, ways = self._body, self._ways
        since, pose = self._moved
        if math.dist(pose.xy, body.pose.xy) > 0.03 or abs(wrap(pose.yaw - body.pose.yaw)) > 0.05:
            self._moved = (body.seconds, body.pose)
        elif self._silent and body.seconds - since > _STILL_S:
            return self._stopped("stopped")
        if body.result and body.result.status != "succeeded":
            # Nav2 can report an abort and drive on.
            return self._stop(
                f"the base gave up ({body.result.status}, {body.result.error_code})", bump=True
            )
        if body.result:
            return self._stopped("reported success")
        if ways.progress > self._gained[1] + 0.25:
            self._gained = (body.seconds, ways.progress)
        elif body.seconds - self._gained[0] > _STALL_S:
            return self._stop("the base made no progress", bump=True)
        return None

    def _stopped(self, how: str) -> str | None:
        """The base has come to rest at its way point, or so it believes."""
        body = self._body
        assert self._aim is not None
        self._ways.advance(body.pose.xy)
        if math.dist(body.pose.xy, self._end) <= ARRIVED_M and self._ways.remaining < 1.0:
            return ""
        miss = math.dist(body.pose.xy, self._aim[0])
        if self._steer(further=0.05):
            self._moved = (body.seconds, body.pose)
            return None
        if miss > ARRIVED_M:
            self._ctx.spent.append(self._end)
        return self._stop(f"the base {how} {miss:.2f} m from its way point")

    def _stop(self, problem: str, bump: bool = False) -> str:
        body = self._body
        body.halt(problem or "stopping to ask the model")
        if bump and self._aim and math.dist(body.pose.xy, self._aim[0]) > ARRIVED_M:
            self._ctx.spent.append(self._aim[0])
            if body.seconds - self._gained[0] > _STALL_S / 2:
                heading = self._ways.heading_at(self._ways.progress + 0.3)
                reach = body.settings.robot.radius_m + 0.3
                self._ctx.floor.add_bump(ahead(body.pose.xy, heading, reach))
        return problem

    def _steer(self, further: float = 0.4) -> bool:
        """Send a further way point, if it is time for one and there is one."""
        xy = self._body.pose.xy
        self._ways.advance(xy)
        if self._aim and further > 0.1 and math.dist(xy, self._aim[0]) > _HAND_OVER_M:
            return False
        aim = self._ways.next(xy)
        if aim is None:
            return False
        if self._aim:
            last = aim[1] >= self._length and self._aim[1] < self._length
            urgent = math.dist(xy, self._aim[0]) < 0.6 and aim[1] > self._aim[1] + 0.05
            if not (last or urgent or aim[1] >= self._aim[1] + further):
                return False
        self._aim = aim
        self._body.goto(self._goal(*aim))
        return True

    def _goal(self, xy: Point, along: float) -> Pose:
        eye, facing = self._body.eye, self._plan.facing
        if along < self._length:
            return Pose(*xy, self._ways.heading_at(along))
        if facing is None or eye is None:
            return Pose(*xy, bearing(self._body.pose.xy, xy))
        return Pose(*xy, wrap(facing - eye.offset))

    def _snap(self) -> None:
        """Take a picture on the move, where it would settle something."""
        body, watch = self._body, self._plan.watch
        if watch is None or body.eye is None or body.eye.all_round:
            return
        spaced = (
            min(math.dist(body.pose.xy, xy) for xy in (self._snapped, self._end))
            > body.settings.sensor.same_spot_m + 0.1
        )
        due = math.dist(body.pose.xy, self._considered) > 0.4
        if spaced and due and len(body.sights) < body.settings.sensor.most_pictures - 1:
            self._considered = body.pose.xy
            gains = watch.by_bearing(body.pose.xy, [sight.view for sight in body.sights])
            facing = np.array([body.pose.yaw + body.eye.offset])
            if gain_facing(gains, facing, body.eye.field)[0] > _WORTH_A_SNAP:
                self._snapped = body.pose.xy
                body.ask_for_picture()
