import numpy as np
import pytest
from support.camera_messages import grey, image, info, parked_robot, wall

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
