import dataclasses

import cv2
import numpy as np
import pytest
from support.depth_scenes import shoot, wall_at

from grounding_node.camera.blank import why_blank
from grounding_node.checks.camera_checks import check_pictures

CRATE = (2.0, 2.5, -0.3, 0.3, 0.0, 0.6)
ROOM, BOX = shoot([CRATE], [wall_at(4.0)], sigma=0.004, keep=0.95)
ROWS, COLUMNS = np.indices(ROOM.depth_mm.shape)
VIGNETTE = (1 - ((COLUMNS - 160) ** 2 + (ROWS - 120) ** 2) / 90_000)[..., None]
HOT = (np.random.default_rng(1).random(VIGNETTE.shape) < 0.002) * 250


def showing(colour, view=ROOM, noise=0.0):
    noisy = colour + np.random.default_rng(0).normal(0, noise, (*view.depth_mm.shape, 3))
    picture = cv2.imencode(".jpg", noisy.clip(0, 255).astype(np.uint8))[1].tobytes()
    return dataclasses.replace(view, picture=picture)


def crate_on(background, colour):
    picture = np.full((*ROOM.depth_mm.shape, 3), float(background))
    picture[BOX[1] : BOX[3], BOX[0] : BOX[2]] = colour
    return picture


@pytest.mark.parametrize("noise", [0, 3, 12])
@pytest.mark.parametrize(
    ("colour", "why"),
    [
        (254, "blown out"),
        (6, "dark"),
        (6 + HOT, "dark"),
        (128, "covered"),
        (VIGNETTE * (20, 30, 170), "covered"),
    ],
    ids=["white", "black", "hot pixels", "paper", "a finger"],
)
def test_a_picture_with_no_detail_of_a_room_shows_nothing(colour, why, noise):
    assert why in why_blank(showing(colour, noise=noise))


@pytest.mark.parametrize(("background", "colour"), [(255, 90), (8, 60), (128, 150)])
def test_one_flat_thing_is_enough_to_show(background, colour):
    assert not why_blank(showing(crate_on(background, colour), noise=2))


@pytest.mark.parametrize("camera", [{}, {"yaw": 0.7}, {"down": -0.2}])
def test_a_plain_wall_or_corner_is_a_look_unless_it_is_badly_exposed(camera):
    side = (-30, 30, 0.7, 0.8, 0, 6)
    view, _ = shoot([wall_at(0.8)], [side], sigma=0.004, keep=0.9, **camera)
    assert not why_blank(showing(VIGNETTE * 200, view, noise=3))
    assert why_blank(showing(254, view))


def test_the_doctor_fails_a_camera_only_if_no_picture_shows_anything():
    blank, good = showing(254), showing(crate_on(200, 90))
    assert [check_pictures(v).ok for v in ([good], [good, blank], [blank] * 2)] == [
        True,
        True,
        False,
    ]
    assert "blown out" in check_pictures([blank]).detail
