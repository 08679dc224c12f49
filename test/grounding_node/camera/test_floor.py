import dataclasses

import pytest
from scipy.spatial.transform import Rotation
from support.camera_messages import grey, image, info, parked_robot
from support.depth_scenes import shoot, wall_at

from grounding_node.camera.buffers import Held
from grounding_node.camera.floor import levelled
from grounding_node.camera.pairing import Pairer
from sightline.events import Capture
from sightline.settings.camera import CameraSettings

ROOM = [wall_at(5), (2, 2.8, 0.4, 2, 0, 0.45), (1.5, 2, -1.5, -0.8, 0, 1.2)]


def told(view, pitch=0.0, roll=0.0, up=0.0):
    pose = view.map_from_camera.copy()
    pose[:3, :3] = pose[:3, :3] @ Rotation.from_euler("xz", [pitch, roll], degrees=True).as_matrix()
    pose[2, 3] += up
    return dataclasses.replace(view, map_from_camera=pose)


@pytest.mark.parametrize("error", [{"pitch": 2}, {"pitch": -3}, {"roll": 2}, {"up": 0.06}])
@pytest.mark.parametrize("camera", [{}, {"yaw": 0.4, "down": 0.3, "sigma": 0.004, "keep": 0.8}])
def test_the_true_pose_is_recovered(error, camera):
    view, _ = shoot(ROOM, **camera)
    found = levelled(told(view, **error))
    assert found.map_from_camera == pytest.approx(view.map_from_camera, abs=0.012)


def test_an_upper_storey_keeps_its_height():
    view, _ = shoot(ROOM)
    upstairs = dataclasses.replace(told(view, pitch=2, up=3), floor_z=3.0)
    assert levelled(upstairs).map_from_camera[2, 3] == pytest.approx(3.85, abs=0.01)


@pytest.mark.parametrize(
    ("blocks", "pitch"),
    [
        (ROOM, 0),
        ([*ROOM, (1, 2.5, -0.8, 0.4, 0, 0.03)], 0),  # a rug
        ([wall_at(1.2)], 2),  # no floor shows
        ([wall_at(4), (0.5, 4, -9, 9, 0, 0.2)], 0),  # a low bed fills the view
        ([wall_at(3.9), (2.2, 3.7, -2.2, 2.2, 0.2, 0.25), (1, 1.1, -9, 9, 0, 0.5)], -2),  # a table
        (ROOM, 8),  # too far out to be sure that it is the floor
    ],
)
def test_a_view_that_is_right_or_in_doubt_is_left_alone(blocks, pitch):
    view = told(shoot(blocks, sigma=0.004)[0], pitch)
    assert levelled(view) is view


@pytest.mark.parametrize(("fit", "sine"), [(True, -0.04), (False, 0.0)])
def test_the_camera_nodes_views_are_levelled_unless_it_is_switched_off(fit, sine):
    depth = shoot(ROOM, down=0.04, height=0.5)[0].depth_mm
    pairer = Pairer(CameraSettings(fit_floor=fit), parked_robot(), "map", "base_link")
    pairer.add_info(info(160.0, (320, 240)))
    pairer.add_color(Held.of(grey((320, 240))))
    pairer.add_depth(Held.of(image(depth, "16UC1")))
    (view,) = pairer.capture(Capture("look", 0, 0.0))
    assert view.map_from_camera[2, 2] == pytest.approx(sine, abs=0.006)
