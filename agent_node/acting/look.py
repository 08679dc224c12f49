"""A look-around: turn to the directions that matter, and take a picture of each."""

import math

import numpy as np

from agent_node.acting.robot_io import Activity, Body
from agent_node.deciding.view_gain import BEARINGS
from sightline.geometry import Array, Pose, wrap
from sightline.views import View

WORTH_A_PICTURE = 0.015
_YAW_TOLERANCE = 0.25  # Nav2's: it stops this far short, and makes no turn smaller
_TURN_S = 12.0


def gain_facing(gains: Array, headings: Array, field: float) -> Array:
    """What a picture at each heading would gain. Its edges count less: they cut things off."""
    off = abs((BEARINGS - headings[:, None] + math.pi) % math.tau - math.pi) / (field / 2)
    return np.asarray(np.interp(off, (0.0, 0.8, 0.95), (1.0, 0.85, 0.0)) @ gains)


def left_after(gains: Array, view: View) -> Array:
    covered = np.cos(BEARINGS - view.heading) > math.cos(view.camera.field_of_view / 2 - 0.02)
    return np.where(covered, 0.0, gains)


def next_heading(gains: Array, facing: float, field: float) -> tuple[float, float]:
    """The heading that gains most for its time, and its gain."""
    turns = BEARINGS - math.pi
    turns = np.concatenate([[0.0], turns[abs(turns) > _YAW_TOLERANCE + 0.1][::-1]])
    gain = gain_facing(gains, facing + turns, field)
    best = int(np.argmax(gain / (2.5 + abs(turns)) * (gain >= min(gain.max(), WORTH_A_PICTURE))))
    return wrap(facing + float(turns[best])), float(gain[best])


def look_around(body: Body, gains: Array) -> Activity[None]:
    """Each heading is chosen afresh, from what the pictures so far really covered."""
    all_round = bool(gains.min() > 0.5)
    fixed = body.settings.mission.dry_run or body.settings.robot.kind == "panorama"
    while len(body.sights) < body.settings.sensor.most_pictures:
        if body.eye and not fixed:
            facing = body.pose.yaw + body.eye.offset
            heading, gain = next_heading(gains, facing, body.eye.field)
            if body.sights and gain < (1.5 if all_round else WORTH_A_PICTURE):
                return
            yield from _turn(body, wrap(heading - facing))
        yield from body.picture()
        if fixed:
            return
        left = left_after(gains, body.sights[-1].view)
        if np.array_equal(left, gains):  # the base did not turn
            return
        gains = left


def _turn(body: Body, angle: float) -> Activity[None]:
    if abs(angle) < _YAW_TOLERANCE:
        return
    while True:
        # Ask for more by as much as the base has been stopping short, lest pictures be wasted.
        extra = min(body.turn_shortfall, max(math.pi - 0.05 - abs(angle), 0.0))
        aim = wrap(body.pose.yaw + angle + math.copysign(extra, angle))
        body.goto(Pose(*body.pose.xy, aim))
        yield from body.until(lambda: body.result, _TURN_S)
        if not body.result or body.result.status != "rejected":
            break
        yield from body.wait_out_refusal()
    if not body.result or body.result.status != "succeeded":
        body.halt("the base did not finish a turn")
        return
    yield from body.until(lambda: False, 0.15)  # for a pose from after it stopped
    short = math.copysign(1.0, angle) * wrap(aim - body.pose.yaw)
    body.turn_shortfall = (body.turn_shortfall + min(max(short, 0.0), _YAW_TOLERANCE)) / 2
