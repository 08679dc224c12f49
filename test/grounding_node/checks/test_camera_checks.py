import math
import re

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from support.camera_messages import OPTICAL, grey, image, info, parked_robot, wall
from support.depth_scenes import shoot, wall_at

from grounding_node.checks.camera_checks import check_camera
from sightline.settings.camera import CameraSettings


def check(settings=None, **changes):
    messages = {"color": grey(), "depth": wall(), "info": info(), "depth_info": None} | changes
    camera = CameraSettings(**settings or {})
    findings = check_camera(camera, **messages, transforms=parked_robot(), base_frame="base_link")
    return {finding.name: finding for finding in findings}


def test_a_sound_camera_that_faces_a_wall_lacks_only_a_floor():
    findings = check(
        depth=wall(frame="depth_optical"), depth_info=info(400.0, frame="depth_optical")
    )
    assert [name for name, one in findings.items() if not one.ok] == ["camera mount"]  # no floor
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


def test_a_floor_that_cannot_be_found_is_a_failure():
    finding = check()["camera mount"]
    assert not finding.ok and "no floor" in finding.detail


@pytest.mark.parametrize("raised_m", [0.32, 0.6])
def test_a_base_frame_high_above_the_floor_fails_and_its_fix_works(raised_m):
    finding = mount(height=0.5 + raised_m)
    told = float(re.search(r"base_height_m to (\d\.\d+)", finding.fix)[1])
    assert not finding.ok and told == pytest.approx(raised_m, abs=0.02)
    assert not mount({"base_height_m": told}, height=0.5 + raised_m).fix


def aimed(down=0.0, roll=0.0, depth=None, **settings):
    """The findings for a camera that TF has pitched and rolled."""
    transforms, size = parked_robot(), (320, 240)
    turn = Rotation.from_euler("xyz", [roll, down, 0]).as_quat()
    transforms.add("base_link", "cam_link", 0, (0, 0, 0.5), turn, static=True)
    transforms.add("cam_link", "cam_optical", 0, (0, 0, 0), OPTICAL, static=True)
    where = {"frame": "cam_optical"}
    depth = wall(size=size, **where) if depth is None else image(depth, "16UC1", **where)
    shot = grey(size, **where), depth, info(160.0, size, **where), None
    return check_camera(CameraSettings(**settings), *shot, transforms, "base_link")


@pytest.mark.parametrize(
    ("camera", "said"),
    [
        ({"down": -1.5}, "faces the ceiling"),
        ({"down": -0.7}, "above the level"),
        ({"down": 1.5}, "faces the floor"),
        ({"down": 1.1}, "only the floor"),
        ({"down": 1.15, "roll": math.pi / 2}, "only the floor"),
        ({"max_depth_m": 1.5}, "0% of the picture has depth within 1.5 m"),
    ],
)
def test_a_camera_that_shows_no_room_fails(camera, said):
    assert [said in one.detail for one in aimed(**camera) if not one.ok] == [True]


def test_a_camera_on_its_side_passes_and_is_said_to_be():
    room = shoot([wall_at(5)], height=0.5)[0].depth_mm
    depth = np.pad(np.rot90(room[:, 40:280]), ((0, 0), (40, 40)))
    findings = aimed(roll=math.pi / 2, depth=depth)
    assert all(one.ok for one in findings) and "on its side" in findings[1].detail


def test_a_roll_that_tf_lacks_is_seen_in_the_floor_and_its_fix_works():
    room = shoot([wall_at(5)], height=0.5)[0].depth_mm
    for turns in (1, 2, 3):
        depth = np.rot90(room[:, 40:280], turns)
        depth = np.pad(depth, ((0, 0), (40, 40)))
        (failure,) = [one for one in aimed(depth=depth) if not one.ok]
        roll = float(re.search(r"add (\S+) rad to roll", failure.fix)[1])
        assert not any(one.fix for one in aimed(depth=depth, roll=roll))


@pytest.mark.parametrize("frame", ["optical", "depth_optical"])
def test_one_camera_info_for_two_cameras_fails(frame):
    both = {"info": info(frame=frame), "depth_info": info(frame=frame)}
    findings = check({"depth_info_topic": "x"}, depth=wall(frame="depth_optical"), **both)
    assert ["camera's" in one.detail for one in findings.values() if not one.ok] == [True]
