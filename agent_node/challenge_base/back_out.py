"""Free the challenge's base from a corner that it has cut. It has no recovery of its own.

It sets off before it has quite turned onto its arc, so most way points only press it in again.
Which ones do not cannot be foreseen, so they are tried in turn.
"""

import math

import shapely

from agent_node.belief.ctx import Ctx
from agent_node.challenge_base.model import is_pressed
from agent_node.challenge_base.tight_spots import Brake
from agent_node.challenge_base.way_points import FAR_M, can_lead_far
from agent_node.execution.robot_interface import Activity, RobotInterface
from sightline.geometry import Pose, ahead, wrap

_FREE_M = 0.4
_NEAR_M = 1.0
# How far off each way point is, and its bearing from straight behind the base.
_TRIES = [(FAR_M, 0), (_NEAR_M, 0), *((FAR_M, turn) for turn in (60, -60, 120, -120, 30, -30, 180))]
_STILL_S, _STILL_M, _STILL_RAD, _TRY_S = 0.5, 0.02, 0.05, 6.0


def back_out(robot: RobotInterface, ctx: Ctx) -> Activity[None]:
    start = robot.pose
    by_a_zone = any(
        zone.firm and zone.region.distance(shapely.Point(start.xy)) < _FREE_M for zone in ctx.avoid
    )
    pressed = is_pressed(start.xy, ctx.floor, robot.settings.robot)
    if by_a_zone or not (pressed and can_lead_far(robot.settings)):
        return

    def is_free() -> bool:
        return math.dist(robot.pose.xy, start.xy) > _FREE_M

    brake = Brake(robot)
    for metres, turn in _TRIES:
        heading, since = wrap(start.yaw + math.pi + math.radians(turn)), robot.seconds
        robot.goto(Pose(*ahead(robot.pose.xy, heading, metres), heading))
        while robot.seconds - since < _TRY_S:
            before = robot.pose
            ended = yield from robot.until(lambda: is_free() or brake.is_needed(), _STILL_S)
            if is_free():
                return
            turned = abs(wrap(robot.pose.yaw - before.yaw))
            if ended or (math.dist(robot.pose.xy, before.xy) < _STILL_M and turned < _STILL_RAD):
                break
