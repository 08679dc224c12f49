import cv2
import numpy as np
import pytest
from support.sim_worlds import Drive, block, room, wall

from sightline_sim.fake_vlm.picture_reading import find_patches
from sightline_sim.fake_vlm.stand_in import TaskLine
from sightline_sim.worlds.palette import Palette


def boxes(world, change=lambda picture: picture):
    picture = change(Drive(world).robot.frame().bgr)
    return {patch.index: patch.box for patch in find_patches(Palette(world), picture)}


def test_a_box_is_of_the_visible_pixels():
    crate, screen = block("crate", 4.5, 0, (1, 2, 0.85)), block("screen", 2, 0.5, (0.01, 1, 2))
    assert boxes(room(crate, half=6))[0] == (240, 240, 400, 308)
    assert boxes(room(crate, screen, half=6))[0] == (320, 240, 400, 308)


def test_blended_edges_make_no_stray_boxes():
    seen = [block(f"thing {n}", 3, n - 2.0) for n in range(5)]
    world = room(*seen, *(block(f"unseen {n}", -3, 0) for n in range(600)))
    exact, blended = boxes(world), boxes(world, lambda picture: cv2.blur(picture, (2, 2)))
    for index in range(5):
        assert blended[index] == pytest.approx(exact[index], abs=4)
    strays = [box for index, box in blended.items() if index not in exact]
    assert all(max(box[2] - box[0], box[3] - box[1]) < 6 for box in strays)


def test_a_picture_from_elsewhere_shows_nothing():
    assert find_patches(Palette(room()), np.full((48, 64, 3), (0, 0, 255), np.uint8)) == []


def way(world):
    drive = Drive(world)
    return drive.stand_in.answer(TaskLine(candidates=()), [drive.robot.frame().bgr])["way"]


def test_a_doorway_is_a_way_on_and_a_closed_room_has_none():
    _, left, _, right = way(room(wall(2, -5, 2, 0.45), wall(2, 1.55, 2, 5)))["box_2d"]
    assert (left, right) == pytest.approx((500 - 500 * 1.5 / 2.05, 500 - 500 * 0.5 / 1.95), abs=10)
    assert way(room()) is None
