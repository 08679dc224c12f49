"""What `sightline doctor` can tell from Nav2's parameters."""

import json
import math
from collections.abc import Callable
from typing import Any

from grounding_node.checks.camera_checks import Finding
from sightline.runtime import nodes
from sightline.settings import Settings
from sightline.settings.graph import GraphSettings
from sightline.settings.mission import RobotSettings

LEAST_SERVER_TIMEOUT_MS = 200
TIGHT_YAW_RAD = 0.35  # up to this, a look-around needs one goal for a turn
LOOSEST_YAW_RAD = 2.0  # beyond this, even a goal straight behind hardly turns the base
SAME_RADIUS_M = 0.03
SAME_SPEED_SHARE = 0.8

_COSTMAPS = ("global_costmap", "local_costmap")
_BLIND_TO_HEADING = ("PositionGoalChecker", "AxisGoalChecker")
# Of MPPI, DWB, regulated pure pursuit and the graceful controller.
_TOP_SPEEDS = ("vx_max", "max_vel_x", "desired_linear_vel", "v_linear_max")

# The value of a node's parameter, or None if the node or the parameter is not there.
Read = Callable[[str, str], Any]


def check_parameters(read: Read, settings: Settings) -> list[Finding]:
    turns = [*_goal_checkers(read), *_planners(read)]
    return [
        *turns,
        *_patience(read),
        *_filters(read, settings.graph),
        *_sizes(read, settings.robot),
        *_speeds(read, settings.robot),
    ]


def _goal_checkers(read: Read) -> list[Finding]:
    """A look-around turns by goals that differ only in heading."""
    node, findings = "controller_server", []
    for checker in read(node, "goal_checker_plugins") or ():
        name = f"{checker}.yaw_goal_tolerance"
        tolerance, fix = read(node, name), f"set {node}'s {name} to 0.25"
        if read(node, symmetric := f"{checker}.symmetric_yaw_tolerance"):
            detail = f"{symmetric} lets a half turn succeed at once, so the base will not make it"
            findings.append(Finding("turns", False, detail, f"set {node}'s {symmetric} to false"))
            continue
        if (read(node, f"{checker}.plugin") or "").endswith(_BLIND_TO_HEADING):
            tolerance, fix = math.pi, f"make {node}'s {checker} a SimpleGoalChecker"
            detail = f"{checker} has no yaw_goal_tolerance"
        elif tolerance is None:
            continue
        else:
            detail = f"{name} is {tolerance:g} rad"
        if tolerance > LOOSEST_YAW_RAD:
            findings.append(Finding("turns", False, f"{detail}, so the base will not turn", fix))
        elif tolerance > TIGHT_YAW_RAD:
            findings.append(Finding("turns", True, f"{detail}, which slows a look-around", fix))
        else:
            findings.append(Finding("turns", True, detail))
    return _any_may_serve(findings)


def _planners(read: Read) -> list[Finding]:
    node, findings = "planner_server", []
    for planner in read(node, "planner_plugins") or ():
        name = f"{planner}.use_final_approach_orientation"
        if read(node, name):
            detail = f"{name} drops each goal's heading, so the base will not turn"
            findings.append(Finding("turns", False, detail, f"set {node}'s {name} to false"))
        else:
            findings.append(Finding("turns", True, f"{planner} keeps each goal's heading"))
    return _any_may_serve(findings)


def _any_may_serve(findings: list[Finding]) -> list[Finding]:
    """The behaviour tree picks one of several plugins, so a bad one among good ones is a note."""
    if not any(finding.ok for finding in findings):
        return findings
    unless = ", if the behaviour tree uses it"
    return [one if one.ok else one._replace(ok=True, fix=one.fix + unless) for one in findings]


def _patience(read: Read) -> list[Finding]:
    timeout = read("bt_navigator", "default_server_timeout")
    if timeout is None or timeout >= LEAST_SERVER_TIMEOUT_MS:
        return []
    detail = f"at {timeout} ms, a busy CPU makes Nav2 abort goals for no reason"
    fix = "set bt_navigator's default_server_timeout to 1000"
    return [Finding("Nav2's patience", True, detail, fix)]


def _filters(read: Read, names: GraphSettings) -> list[Finding]:
    """The planner uses the global costmap; the controller and the recoveries, the local one."""
    fed, lacking = (nodes.KEEPOUT_INFO, names.keepout_info_topic.lstrip("/")), []
    for costmap in _COSTMAPS:
        node = f"{costmap}/{costmap}"
        if (filters := read(node, "filters")) is not None:
            enabled = [name for name in filters if read(node, f"{name}.enabled") is not False]
            if not any((read(node, f"{n}.filter_info_topic") or "").endswith(fed) for n in enabled):
                lacking.append(costmap)
    if not lacking:
        return []
    detail = (
        f"{' and '.join(lacking)}: no filter reads Sightline's mask, so it has to stop Nav2 "
        "whenever that heads for a keep-out or a drop"
    )
    return [
        Finding("keep-outs", True, detail, "merge config/nav2_keepout.yaml into Nav2's parameters")
    ]


def _sizes(read: Read, robot: RobotSettings) -> list[Finding]:
    """The margins round keep-outs and drops are reckoned from `robot.radius_m`."""
    radii = [r for name in _COSTMAPS if (r := _radius(read, f"{name}/{name}")) is not None]
    if not radii:
        return []
    radius = math.ceil(round(max(radii) * 100, 3)) / 100
    detail = f"robot.radius_m is {robot.radius_m:g} m, and Nav2's robot reaches {radius:g} m"
    if radius > robot.radius_m + SAME_RADIUS_M:
        return [Finding("size", False, detail, f"set robot.radius_m to {radius:g}")]
    if radius < robot.radius_m - SAME_RADIUS_M:
        return [Finding("size", True, detail, "if the robot is that large, tell Nav2's costmaps")]
    return [Finding("size", True, detail)]


def _speeds(read: Read, robot: RobotSettings) -> list[Finding]:
    """A mission budgets its time by `robot.speed_m_s`."""
    node = "controller_server"
    names = (f"{one}.{n}" for one in read(node, "controller_plugins") or () for n in _TOP_SPEEDS)
    fastest = max(filter(None, (read(node, name) for name in names)), default=math.inf)
    top = min([fastest, *(read("velocity_smoother", "max_velocity") or ())[:1]])
    if top >= SAME_SPEED_SHARE * robot.speed_m_s:
        return []
    detail = f"robot.speed_m_s is {robot.speed_m_s:g}, and Nav2 drives at {top:g} m/s at most"
    return [Finding("speed", True, detail, f"set robot.speed_m_s to {top:g}")]


def _radius(read: Read, node: str) -> float | None:
    """A footprint of three corners or more wins over the radius, as it does in Nav2."""
    try:
        corners = json.loads(read(node, "footprint") or "[]")
        if len(corners) >= 3:
            return max(math.hypot(x, y) for x, y in corners)
    except (ValueError, TypeError):
        pass
    radius: float | None = read(node, "robot_radius")
    return radius
