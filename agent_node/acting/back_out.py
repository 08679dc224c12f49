"""Free the challenge's base from a corner that it has cut. It has no recovery of its own.

It sets off before it has quite turned onto its arc, so most way points only press it in again.
Which ones do not cannot be foreseen, so they are tried in turn.
"""

import math

import shapely

from agent_node.acting.robot_io import Activity, Body
from agent_node.deciding.ctx import Ctx
from agent_node.routing.challenge_base import is_pressed
from agent_node.routing.leading import FAR_M, can_lead_far
from sightline.geometry import Pose, ahead, wrap

_FREE_M = 0.4
_NEAR_M = 1.0
# How far off each way point is, and its bearing from straight behind the base.
_TRIES = [(FAR_M, 0), (_NEAR_M, 0), *((FAR_M, turn) for turn in (60, -60, 120, -120, 30, -30, 180))]
_STILL_S, _STILL_M, _STILL_RAD, _TRY_S = 0.5, 0.02, 0.05, 6.0


def back_out(body: Body, ctx: Ctx) -> Activity[None]:
    start = body.pose
    by_a_zone = any(
        zone.firm and zone.region.distance(shapely.Point(start.xy)) < _FREE_M for zone in ctx.avoid
    )
    pressed = is_pressed(start.xy, ctx.floor, body.settings.robot)
    if by_a_zone or not (pressed and can_lead_far(body.settings)):
        return
    for metres, turn in _TRIES:
        heading, since = wrap(start.yaw + math.pi + math.radians(turn)), body.seconds
        body.goto(Pose(*ahead(body.pose.xy, heading, metres), heading))
        while body.seconds - since < _TRY_S:
            before = body.pose
            yield from body.until(lambda: math.dist(body.pose.xy, start.xy) > _FREE_M, _STILL_S)
            if math.dist(body.pose.xy, start.xy) > _FREE_M:
                return
            turned = abs(wrap(body.pose.yaw - before.yaw))
            if math.dist(body.pose.xy, before.xy) < _STILL_M and turned < _STILL_RAD:
                break
