"""What `sightline doctor` can tell of how much of the robot shows in its own sensors."""

import math
from typing import Any

import numpy as np

from grounding_node.checks.camera_checks import Finding
from sightline.geometry import Array
from sightline.settings.mission import RobotSettings
from sightline.spatial.own_body import is_own_body
from sightline.spatial.sensor_events import scan_points
from sightline.views import View

_LEAST_SHARE = 0.005  # of a sensor's rays: fewer are noise
_MOST_SHARE = 0.75
_JUST_OUTSIDE_M = 0.1  # a robot with an obstacle this near may find no way to set off
_STRIDE = 4


def check_body_in_view(view: View, robot: RobotSettings) -> list[Finding]:
    depth = view.depth_mm[::_STRIDE, ::_STRIDE] / 1000.0
    v, u = np.nonzero(depth)
    points = view.to_map(u * _STRIDE, v * _STRIDE, depth[v, u])
    raised = points[points[:, 2] > robot.step_m, :2]
    return _check("depth", raised - view.base.xy, depth.size, robot.radius_m)


def check_body_in_scan(scan: Any, base_from_scanner: Array, robot: RobotSettings) -> list[Finding]:
    return _check("scan", scan_points(scan, base_from_scanner), len(scan.ranges), robot.radius_m)


def _check(sensor: str, points: Array, rays: int, radius_m: float) -> list[Finding]:
    """`points` (n, 2) are from the middle of the base."""
    name, findings = "own body", []
    inside = is_own_body(points, (0.0, 0.0), radius_m)
    if (share := inside.sum() / max(rays, 1)) > _LEAST_SHARE:
        detail = f"{share:.0%} of the {sensor} shows the robot itself, and is taken for no obstacle"
        fix = "move the sensor, or what is in its way, so that it sees more of the room"
        findings.append(Finding(name, bool(share < _MOST_SHARE), detail, fix))
    beside = points[~inside & is_own_body(points, (0.0, 0.0), radius_m + _JUST_OUTSIDE_M)]
    if len(beside) > _LEAST_SHARE * rays:
        reach = math.ceil(100 * np.hypot(*beside.T).max()) / 100
        detail = f"the {sensor} shows an obstacle just outside robot.radius_m, out to {reach:g} m"
        fix = f"if that is part of the robot, set robot.radius_m to {reach:g}"
        findings.append(Finding(name, True, detail, fix))
    return findings
