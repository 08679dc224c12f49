import math

import cv2
import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from support.camera_messages import OPTICAL, image, info, parked_robot

from grounding_node.camera.buffers import Held
from grounding_node.camera.pairing import Pairer
from grounding_node.lifting.lift import lift_box
from sightline.events import Capture
from sightline.settings.camera import CameraSettings

FOCAL, SIZE = 200.0, (320, 240)
MARK = np.array([2.0, 0.6, 0.9])  # ahead, to the left and above the camera


def view_with(roll, down=0.0):
    """A white square before a far wall, as a camera with that mount takes it."""
    mount, transforms = Rotation.from_euler("xyz", [roll, down, 0]), parked_robot()
    transforms.add("base_link", "cam_link", 0, (0, 0, 0.5), mount.as_quat(), static=True)
    x, y, z = (mount * Rotation.from_quat(OPTICAL)).inv().apply(MARK - (0, 0, 0.5))
    u, v = (round(FOCAL * side / z + size / 2) for side, size in zip((x, y), SIZE, strict=True))
    color, depth = np.zeros((240, 320), np.uint8), np.full((240, 320), 5000, np.uint16)
    square = np.s_[v - 8 : v + 9, u - 8 : u + 9]
    color[square], depth[square] = 255, z * 1000
    pairer = Pairer(CameraSettings(picture_format="png"), transforms, "map", "base_link")
    pairer.add_info(info(FOCAL, SIZE))
    pairer.add_color(Held.of(image(color, "mono8")))
    pairer.add_depth(Held.of(image(depth, "16UC1")))
    return pairer.capture(Capture("look", 0, 1.0))[0]


@pytest.mark.parametrize("down", [0.0, 0.2])
@pytest.mark.parametrize("degrees", [0, 20, 90, 180, -90, 100, -170])
def test_the_picture_is_upright_and_a_box_in_it_is_placed_truly(degrees, down):
    view = view_with(math.radians(degrees), down)
    picture = cv2.imdecode(np.frombuffer(view.picture, np.uint8), cv2.IMREAD_GRAYSCALE)
    left, top, width, height = cv2.boundingRect(picture)
    assert left + width < view.camera.cx and top + height < view.camera.cy
    assert picture.shape == view.depth_mm.shape == (view.camera.height, view.camera.width)
    lift = lift_box(view, (left, top, left + width, top + height))
    assert lift.position == pytest.approx(MARK, abs=0.02)


def test_a_camera_on_its_side_has_its_narrow_field_across():
    view = view_with(math.pi / 2)
    assert view.camera.field_of_view == pytest.approx(2 * math.atan(120 / FOCAL), abs=0.001)
    assert view.heading == pytest.approx(0)
