"""A look-around: turn to the directions that matter, and take a picture of each."""

import math
from collections.abc import Callable

import numpy as np

from agent_node.execution.robot_interface import Activity, RobotInterface
from agent_node.policy.actions import WORTH_A_PICTURE, Look
from agent_node.policy.exploration.information_gain import BEARINGS
from sightline.geometry import Array, Pose, wrap
from sightline.views import View

_YAW_TOLERANCE_RAD = 0.25  # Nav2's default: it stops this far short, and makes no turn smaller
_SLACK_RAD = 0.1
_LEAST_TURN_RAD = _YAW_TOLERANCE_RAD + _SLACK_RAD
_MOST_TURN_RAD = math.pi - 0.05  # any further, and the base may turn the other way
_TURN_S = 12.0
_SETTLE_S = 0.15  # for a pose from after the base has stopped
_LATE_POSE_S = 2.0  # a pose may be this late, so that a whole turn seems to have ended short
_STILL_RAD = 0.03  # a heading that changes by less has not changed
_MOST_GOALS = 5  # for one turn
_PICTURE_COST_RAD = 2.5  # a picture takes as long as a turn of this much
# A picture's edges count less, as they cut things off: by the share of half its field.
_OFF_CENTRE, _OFF_CENTRE_GAINS = (0.0, 0.8, 0.95), (1.0, 0.85, 0.0)
_EDGE_RAD = 0.02


def gain_facing(gains: Array, headings: Array, field: float) -> Array:
    """What a picture at each heading would gain."""
    off = abs((BEARINGS - headings[:, None] + math.pi) % math.tau - math.pi) / (field / 2)
    return np.asarray(np.interp(off, _OFF_CENTRE, _OFF_CENTRE_GAINS) @ gains)


def left_after(gains: Array, view: View) -> Array:
    covered = np.cos(BEARINGS - view.heading) > math.cos(view.camera.field_of_view / 2 - _EDGE_RAD)
    return np.where(covered, 0.0, gains)


def next_heading(
    gains: Array, facing: float, field: float, gain_per_rad: float = 0.0
) -> tuple[float, float]:
    """The heading that gains most for its time, and its gain less the price of the turn."""
    turns = BEARINGS - math.pi
    turns = np.concatenate([[0.0], turns[abs(turns) > _LEAST_TURN_RAD][::-1]])
    gain = gain_facing(gains, facing + turns, field)
    net = gain - gain_per_rad * abs(turns)
    worth_it = net >= min(net.max(), WORTH_A_PICTURE)
    best = int(np.argmax(gain / (_PICTURE_COST_RAD + abs(turns)) * worth_it))
    return wrap(facing + float(turns[best])), float(net[best])


def take_pictures(
    robot: RobotInterface, look: Look, goes_on: Callable[[], bool] = lambda: True
) -> Activity[None]:
    """Each heading is chosen afresh, from what the pictures so far really covered.

    `goes_on` is called before each picture but the first, and may send those in hand.
    """
    gains = look.gains
    fixed = robot.settings.mission.dry_run or robot.settings.robot.kind == "panorama"
    while len(robot.frames) < robot.settings.sensor.most_pictures:
        if robot.camera and not fixed:
            facing = robot.pose.yaw + robot.camera.offset
            price = look.gain_per_rad if robot.frames else 0.0  # the first is taken anyway
            heading, gain = next_heading(gains, facing, robot.camera.field, price)
            if robot.frames and (gain < look.least_gain or not goes_on()):
                return
            yield from turn_by(robot, wrap(heading - facing))
        yield from robot.picture()
        if fixed:
            return
        left = left_after(gains, robot.frames[-1].view)
        if np.array_equal(left, gains):  # the base did not turn
            return
        gains = left


def turn_news(robot: RobotInterface) -> str:
    """For the next step's reason: whether the look in hand lacks a turn."""
    return "the base did not make its turn" if robot.look in robot.unturned_looks else ""


def turn_notes(robot: RobotInterface) -> list[str]:
    """For the mission's final reason."""
    if not (count := len(robot.unturned_looks)):
        return []
    return [
        f"the base did not turn in {count} look{'s' * (count > 1)}, so things beside it may have "
        "been missed (`sightline doctor` checks Nav2's heading tolerance)"
    ]


def turn_by(robot: RobotInterface, angle: float) -> Activity[None]:
    """A base with a loose tolerance is sent further goals, until it faces the right way."""
    if abs(angle) < _YAW_TOLERANCE_RAD:
        return
    start, wanted = robot.pose.yaw, wrap(robot.pose.yaw + angle)
    for _ in range(_MOST_GOALS):
        worth_another = yield from _send_turn(robot, angle)
        angle = wrap(wanted - robot.pose.yaw)
        if not worth_another or abs(angle) <= _LEAST_TURN_RAD:
            break
    if not _has_turned(robot, start):
        robot.unturned_looks.add(robot.look)


def _send_turn(robot: RobotInterface, angle: float) -> Activity[bool]:
    """One goal. Returns whether another could do more."""
    room = max(_MOST_TURN_RAD - abs(angle), 0.0)
    # Ask for more by as much as the base has been stopping short, so no picture is wasted.
    extra = min(robot.turn_shortfall, room)
    while True:
        start = robot.pose.yaw
        aim = wrap(start + angle + math.copysign(extra, angle))
        robot.goto(Pose(*robot.pose.xy, aim))
        yield from robot.until(lambda: robot.result, _TURN_S)
        if not robot.is_refused:
            break
        yield from robot.wait_out_refusal()
    if not robot.result or robot.result.status != "succeeded":
        robot.halt("the base did not finish a turn")
        # An abort with no code is Nav2 timing out on its own servers, and seldom comes twice.
        return bool(
            robot.result and robot.result.status == "aborted" and not robot.result.error_code
        )

    def short() -> float:
        return max(math.copysign(1.0, angle) * wrap(aim - robot.pose.yaw), 0.0)

    yield from robot.wait(_SETTLE_S)
    expected = max(robot.turn_shortfall, _YAW_TOLERANCE_RAD) + _SLACK_RAD
    yield from robot.until(lambda: _has_turned(robot, start) and short() <= expected, _LATE_POSE_S)
    if not _has_turned(robot, start):  # its tolerance is more than was asked
        robot.turn_shortfall = min(2 * (abs(angle) + extra), math.pi)
        return extra < room
    if max(short(), robot.turn_shortfall) > _LEAST_TURN_RAD:
        yield from _settle(robot)
        robot.turn_shortfall = short()
        return True
    robot.turn_shortfall = (robot.turn_shortfall + min(short(), _YAW_TOLERANCE_RAD)) / 2
    return False


def _settle(robot: RobotInterface) -> Activity[None]:
    """Until a pose that comes late has stopped turning too."""
    for _ in range(math.ceil(_LATE_POSE_S / _SETTLE_S)):
        before = robot.pose.yaw
        yield from robot.wait(_SETTLE_S)
        if not _has_turned(robot, before):
            return


def _has_turned(robot: RobotInterface, yaw: float) -> bool:
    return abs(wrap(robot.pose.yaw - yaw)) >= _STILL_RAD
