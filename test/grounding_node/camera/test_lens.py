import cv2
import numpy as np
import pytest
from support.camera_messages import Message, info

from grounding_node.camera.lens import read_lens, rectify, register
from sightline.errors import InputError
from sightline.views import Pinhole


def test_k_describes_a_raw_image_and_p_a_rectified_one():
    calibration = info(d=[0.1, 0, 0, 0, 0], p=[500, 0, 310, 0, 0, 500, 250, 0, 0, 0, 1, 0])
    raw, rectified = (read_lens(calibration, 640, 480, flag) for flag in (False, True))
    assert raw.pinhole == (640, 480, 600, 600, 320, 240) and raw.distortion
    assert rectified.pinhole == (640, 480, 500, 500, 310, 250) and not rectified.distortion


def test_a_region_is_cut_out_before_binning():
    region = Message(x_offset=100, y_offset=40, width=400, height=300)
    lens = read_lens(info(roi=region, binning_x=2, binning_y=2), 200, 150, False)
    assert lens.pinhole == (200, 150, 300, 300, 110, 100)


def test_an_image_scaled_from_its_calibration():
    assert read_lens(info(), 320, 240, False).pinhole == (320, 240, 300, 300, 159.75, 119.75)


@pytest.mark.parametrize(
    ("calibration", "cause"),
    [
        (info(focal=0.0), "calibrate"),
        (info(size=(1280, 720)), "1280x720"),
        (info(distortion_model="omni", d=[1.0]), "omni"),
    ],
)
def test_a_calibration_that_cannot_be_used(calibration, cause):
    with pytest.raises(InputError, match=cause):
        read_lens(calibration, 640, 480, False)


@pytest.mark.parametrize(
    ("model", "d"),
    [
        ("plumb_bob", [-0.3, 0.1, 0.002, -0.001, 0.0]),
        ("rational_polynomial", [0.4, 0.1, 0, 0, 0.01, 0.8, 0.2, 0.05]),
        ("equidistant", [0.0, 0.0, 0.0, 0.0]),
    ],
)
def test_a_spot_is_moved_to_where_a_pinhole_sees_it(model, d):
    calibration = info(focal=300.0, distortion_model=model, d=d)
    project = cv2.fisheye.projectPoints if model == "equidistant" else cv2.projectPoints
    k, still = np.reshape(calibration.k, (3, 3)), np.zeros(3)
    u, v = np.rint(project(np.array([[[0.7, 0.4, 1]]]), still, still, k, np.array(d))[0].ravel())
    raw = cv2.circle(np.zeros((480, 640), np.float32), (int(u), int(v)), 3, 2.0, -1)
    straight = rectify(raw, read_lens(calibration, 640, 480, False), 640, 480, blend=False)
    assert abs(u - 530) > 15
    assert np.argwhere(straight).mean(axis=0) == pytest.approx((360, 530), abs=1.5)
    assert set(np.unique(straight)) == {0, 2}


def test_registering_shifts_near_things_more_and_keeps_them_in_front():
    camera = Pinhole(100, 20, 100.0, 100.0, 49.5, 9.5)
    depth = np.full((20, 100), 5.0, np.float32)
    depth[:, 40:50] = 1.0
    beside = np.eye(4)
    beside[0, 3] = 0.1
    row = register(depth, camera, camera, beside)[10]
    assert np.flatnonzero(row == 1).tolist() == list(range(50, 60))
    assert not row[42:50].any()  # the depth camera could not see there
