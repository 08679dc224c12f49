import math
import struct

import cv2
import numpy as np
import pytest
import yaml
from support.camera_messages import OPTICAL, grey, image, info, parked_robot, wall

from grounding_node.camera.buffers import Held
from grounding_node.camera.pairing import Pairer
from grounding_node.camera.rgbd import base_height, depth_info_topic
from grounding_node.lifting.lift import lift_box
from sightline.errors import InputError
from sightline.events import Capture
from sightline.settings.camera import CameraSettings
from sightline.spatial.rotations import quaternion_from_yaw
from sightline.spatial.transforms import TransformBuffer

REQUEST = Capture("look", 2, after=1.0)
MIDDLE = (310.5, 230.5, 330.5, 250.5)


def pairer_for(transforms=None, calibration=None, **settings):
    pairer = Pairer(CameraSettings(**settings), transforms or parked_robot(), "map", "base_link")
    pairer.add_info(calibration or info())
    return pairer


def capture(pairer, color, depth):
    pairer.add_color(Held.of(color))
    pairer.add_depth(Held.of(depth))
    views = pairer.capture(REQUEST)
    return views and views[0]


def turn(transforms, stamp):
    transforms.add("map", "base_link", stamp, (0, 0, 0), quaternion_from_yaw(stamp))


def test_the_pose_is_the_one_at_the_stamp_however_late_it_comes():
    transforms = parked_robot()
    turn(transforms, 0.9)
    pairer = pairer_for(transforms)
    for stamp in 1 + np.arange(20) / 30:
        assert capture(pairer, grey(stamp=stamp), wall(stamp=stamp)) is None
    assert "pose" in pairer.waiting_for
    turn(transforms, 1.1)
    (view,) = pairer.capture(REQUEST)
    assert (view.look, view.image_index, view.stamp) == ("look", 2, 1.0)
    assert (view.heading, view.base.yaw) == pytest.approx((1.0, 1.0))


def test_it_says_what_it_waits_for():
    pairer = Pairer(CameraSettings(), parked_robot(), "map", "base_link")
    assert pairer.capture(REQUEST) is None and "camera_info" in pairer.waiting_for
    pairer.add_info(info())
    assert capture(pairer, grey(stamp=0.9), wall(stamp=0.9)) is None
    assert "a picture" in pairer.waiting_for
    assert capture(pairer, grey(stamp=1.2), wall(stamp=1.4)) is None
    assert "max_skew_s" in pairer.waiting_for and pairer.newest_stamp == pytest.approx(1.2)


def test_a_picture_waits_for_its_own_depth():
    pairer = pairer_for()
    assert capture(pairer, grey(stamp=1.0), wall(1000, stamp=0.97)) is None
    pairer.add_depth(Held.of(wall(3000, stamp=1.0)))
    assert pairer.capture(REQUEST)[0].depth_mm[0, 0] == 3000


def test_pictures_from_before_a_clock_reset_are_forgotten():
    pairer = pairer_for()
    pairer.add_color(Held.of(grey(stamp=500)))
    pairer.add_depth(Held.of(wall(stamp=500)))
    assert capture(pairer, grey(stamp=0.5), wall(stamp=0.5)) is None


def test_only_the_captured_frame_is_deserialised():
    pairer, loaded = pairer_for(), []
    for tenth in range(8, 14):
        data = b"\0\1\0\0" + struct.pack("<iI", tenth // 10, tenth % 10 * 10**8)
        pairer.add_color(Held.from_cdr(data, lambda raw: loaded.append(raw) or grey()))
        pairer.add_depth(Held.from_cdr(data, lambda raw: loaded.append(raw) or wall()))
    assert not loaded
    assert pairer.capture(REQUEST)[0].stamp == 1.0 and len(loaded) == 2


@pytest.mark.parametrize("frame", ["optical", "depth_optical"])
def test_depth_of_the_same_size_through_another_lens_is_registered(frame):
    depth = np.full((480, 640), 5000, np.uint16)
    depth[:, 410:431] = 2000
    pairer = pairer_for()
    pairer.add_depth_info(info(400.0, frame=frame))
    view = capture(pairer, grey(), image(depth, "16UC1", frame=frame))
    lift = lift_box(view, (460.5, 230.5, 480.5, 250.5))
    assert lift.position == pytest.approx((2.0, -0.5, 0.5), abs=0.01)


@pytest.mark.parametrize("depth", [wall(frame="depth_optical"), wall(size=(848, 480))])
def test_unaligned_depth_with_no_calibration_is_refused(depth):
    with pytest.raises(InputError, match="depth_info_topic"):
        capture(pairer_for(), grey(), depth)


@pytest.mark.parametrize("blank", [0, math.nan, math.inf, -math.inf])
def test_holes_and_stray_readings_do_not_move_a_box(blank):
    patch = np.random.default_rng(0).permutation([1500] * 70 + [blank] * 20 + [4000] * 10)
    depth = np.full((480, 640), blank, float)
    depth[235:245, 315:325] = patch.reshape(10, 10)
    depth[240, 320] = blank
    message = (
        image((depth / 1000).astype("f4"), "32FC1") if blank else image(depth.astype("u2"), "16UC1")
    )
    view = capture(pairer_for(), grey(), message)
    assert lift_box(view, (315, 235, 325, 245)).range == pytest.approx(1.5, abs=0.001)
    assert lift_box(view, (100, 100, 110, 110)) is None


def test_a_body_frame_works_once_declared_and_is_refused_until_then():
    messages = grey(frame="cam_link"), wall(frame="cam_link")
    view = capture(pairer_for(frame_axes="body"), *messages)
    assert lift_box(view, MIDDLE).position == pytest.approx((2.0, 0, 0.5), abs=0.01)
    with pytest.raises(InputError, match="not optical"):
        capture(pairer_for(), *messages)


@pytest.mark.parametrize("down", [0.3, 0.9])
def test_a_tilted_camera_on_a_raised_base(down):
    transforms = parked_robot()
    transforms.add("map", "base_link", 0, (0, 0, 0.1), (0, 0, 0, 1), static=True)
    pitch = (0, math.sin(down / 2), 0, math.cos(down / 2))
    transforms.add("base_link", "cam_link", 0, (0, 0, 1.4), pitch, static=True)
    transforms.add("cam_link", "optical", 0, (0, 0, 0), OPTICAL, static=True)
    view = capture(pairer_for(transforms, base_height_m=0.1), grey(), wall(1000))
    expected = (math.cos(down), 0, 1.5 - math.sin(down))
    assert lift_box(view, MIDDLE).position == pytest.approx(expected, abs=0.01)


def test_a_large_picture_is_shrunk_with_its_calibration_and_smaller_depth():
    pairer = pairer_for(calibration=info(960.0, (1920, 1080)))
    view = capture(pairer, grey((1920, 1080)), wall(size=(640, 360)))
    picture = cv2.imdecode(np.frombuffer(view.picture, np.uint8), cv2.IMREAD_COLOR)
    assert picture.shape[:2] == view.depth_mm.shape == (576, 1024)
    assert view.camera.field_of_view == pytest.approx(math.pi / 2, abs=0.001)


def test_a_png_picture_is_shrunk_without_aliasing():
    stripes = np.zeros((480, 640, 3), np.uint8)
    stripes[:, ::2] = 200
    pairer = pairer_for(picture_format="png", max_side_px=320)
    view = capture(pairer, image(stripes, "bgr8"), wall())
    assert (cv2.imdecode(np.frombuffer(view.picture, np.uint8), 1) == 100).all()


def test_png_is_lossless():
    pixels = np.random.default_rng(0).integers(256, size=(480, 640, 3), dtype=np.uint8)
    view = capture(pairer_for(picture_format="png"), image(pixels, "bgr8"), wall())
    assert np.array_equal(cv2.imdecode(np.frombuffer(view.picture, np.uint8), 1), pixels)


def test_every_profile_is_valid_and_has_a_place_to_look_for_depth_calibration(pytestconfig):
    topics = {
        path.stem: depth_info_topic(CameraSettings(**yaml.safe_load(path.read_text())["camera"]))
        for path in (pytestconfig.rootpath / "config/cameras").glob("*.yaml")
    }
    assert topics["realsense"] == "camera/camera/depth/camera_info"
    assert topics["oakd"] == "oak/stereo/camera_info"
    assert depth_info_topic(CameraSettings(depth_topic="/a/b/compressedDepth")) == "/a/camera_info"


@pytest.mark.parametrize(
    ("base", "floor"),
    [("chassis", "base_footprint"), ("a/body", "a/base_footprint"), ("a_link", "a_footprint")],
)
def test_the_footprint_frame_is_found_beside_a_base_frame_of_any_name(base, floor):
    transforms = TransformBuffer()
    transforms.add(floor, base, 0, (0, 0, 0.32), (0, 0, 0, 1), static=True)
    assert base_height(transforms, base, CameraSettings()) == pytest.approx(0.32)


def test_the_floor_is_where_the_footprint_frame_is():
    transforms = parked_robot()
    transforms.add("base_link", "base_footprint", 0, (0, 0, -0.32), (0, 0, 0, 1), static=True)
    assert capture(pairer_for(transforms), grey(), wall(1000)).floor_z == pytest.approx(-0.32)
