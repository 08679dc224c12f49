import math

import numpy as np
import pytest
from support.camera_messages import Message
from support.depth_scenes import shoot, wall_at

from grounding_node.checks.body_checks import check_body_in_scan, check_body_in_view
from sightline.settings.mission import RobotSettings


def findings(blocks, radius_m):
    view, _ = shoot([wall_at(4), *blocks], down=0.5)
    return check_body_in_view(view, RobotSettings(radius_m=radius_m))


TRAY = (0.1, 0.3, -0.1, 0.1, 0.6, 0.62)


def test_a_camera_that_sees_only_the_room_needs_no_word():
    assert findings([], 0.35) == []


def test_a_tray_in_the_picture_is_a_note():
    (one,) = findings([TRAY], 0.35)
    assert one.ok and "shows the robot itself" in one.detail


def test_a_tray_that_sticks_out_names_the_radius_that_would_hold_it():
    radius_m = float(findings([TRAY], 0.22)[-1].fix.rpartition("robot.radius_m to ")[2])
    assert radius_m == pytest.approx(math.hypot(0.3, 0.1), abs=0.01)
    assert not any("outside" in one.detail for one in findings([TRAY], radius_m))


def test_a_camera_that_sees_little_but_the_robot_fails():
    assert not findings([(0.15, 0.16, -0.3, 0.3, 0, 1)], 0.35)[0].ok


@pytest.mark.parametrize(("ahead_m", "said"), [(0.0, []), (0.15, ["10% of the scan"])])
def test_a_scan_is_judged_from_the_middle_of_the_base(ahead_m, said):
    ranges = np.where(np.arange(100) < 10, 0.33, 3.0)  # behind the scanner
    scan = Message(
        ranges=ranges, range_min=0.05, range_max=9, angle_min=math.pi, angle_increment=0.01
    )
    mount = np.eye(4)
    mount[0, 3] = ahead_m
    assert [one.detail[:15] for one in check_body_in_scan(scan, mount, RobotSettings())] == said
