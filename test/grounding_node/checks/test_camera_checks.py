import re

import numpy as np
import pytest
from support.camera_messages import grey, image, info, parked_robot, wall
from support.depth_scenes import shoot, wall_at

from grounding_node.checks.camera_checks import check_camera
from sightline.settings.camera import CameraSettings


def check(settings=None, **changes):
    messages = {"color": grey(), "depth": wall(), "info": info(), "depth_info": None} | changes
    camera = CameraSettings(**settings or {})
    findings = check_camera(camera, **messages, transforms=parked_robot(), base_frame="base_link")
    return {finding.name: finding for finding in findings}


def test_a_sound_camera_passes():
    findings = check(
        depth=wall(frame="depth_optical"), depth_info=info(400.0, frame="depth_optical")
    )
    assert all(finding.ok for finding in findings.values())
    assert "registered" in findings["depth alignment"].detail
    assert "0.50 m above the floor, tilted 0" in findings["optical frame"].detail


@pytest.mark.parametrize(
    ("fault", "name", "fix"),
    [
        ({"color": grey(frame="cam_link")}, "optical frame", "frame_axes"),
        ({"color": grey(frame="adrift")}, "optical frame", "static transform"),
        ({"settings": {"base_height_m": -0.6}}, "optical frame", "base_height_m"),
        ({"depth": wall(frame="depth_optical")}, "depth alignment", "depth_info_topic"),
        ({"depth": image(np.full((480, 640), 2000, "f4"), "32FC1")}, "depth units", "to mm"),
        ({"depth": wall(0)}, "depth units", "uncover"),
        ({"info": info(0.0)}, "colour and calibration", "calibrate"),
        (
            {"info": info(d=[0.1]), "settings": {"color_topic": "image_rect"}},
            "colour and calibration",
            "color_rectified",
        ),
    ],
)
def test_each_fault_names_its_fix(fault, name, fix):
    finding = check(**fault)[name]
    assert not finding.ok and fix in finding.fix


def mount(settings=None, **camera):
    """TF says that the camera is level, and 0.5 m up."""
    view, _ = shoot([wall_at(5)], **{"height": 0.5} | camera)
    size = view.depth_mm.shape[::-1]
    depth = image(view.depth_mm, "16UC1")
    return check(settings, color=grey(size), depth=depth, info=info(160.0, size))["camera mount"]


def test_a_true_mount_needs_no_fix():
    finding = mount()
    assert finding.ok and not finding.fix and "TF says pitch 0.0" in finding.detail


@pytest.mark.parametrize(
    ("settings", "camera", "ok", "pitch", "height"),
    [
        ({}, {"down": 0.04}, True, 0.04, 0),
        ({"fit_floor": False}, {"down": -0.04}, False, -0.04, 0),
        ({}, {"down": 0.15}, False, 0.15, 0),
        ({}, {"height": 0.65}, False, 0, 0.15),
    ],
)
def test_the_floor_shows_how_far_out_the_mount_is(settings, camera, ok, pitch, height):
    finding = mount(settings, **camera)
    changes = [float(number) for number in re.findall(r"-?\d\.\d+", finding.fix)]
    assert finding.ok == ok and changes == pytest.approx([pitch, 0, height], abs=0.025)
    assert changes[0] == pytest.approx(pitch, abs=0.01)


def test_a_mount_is_not_judged_without_floor():
    finding = check()["camera mount"]
    assert finding.ok and "no floor" in finding.detail
