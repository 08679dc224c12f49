import math

import cv2
import numpy as np
import pytest
from support.sim_worlds import Drive, block, room, wall

from sightline.events import Capture
from sightline.geometry import Pose
from sightline.records import Wanted
from sightline_sim.fake_vlm.picture_reading import find_patches
from sightline_sim.fake_vlm.stand_in import Task
from sightline_sim.worlds.palette import Palette


def challenge_robot(*things):
    return Drive(room(*things), "panorama")


def test_the_panorama_follows_the_challenges_convention():
    world = room(block("ball", 0, 3, (0.1, 0.1, 0.1), bottom=1.8))
    robot = Drive(world, "panorama").robot
    robot.body.pose = Pose(0, 0, 0.5)
    image = robot.image()
    assert image.shape == (640, 1920, 3)
    left, top, right, bottom = find_patches(Palette(world), image)[0].box
    scale = 1920 / math.tau
    assert (left + right) / 2 == pytest.approx(960 - scale * (math.pi / 2 - 0.5), abs=1)
    assert (top + bottom) / 2 == pytest.approx(320 - scale * math.atan(1 / 3), abs=1)


def test_the_lidar_has_its_blind_zones():
    x, y, z = challenge_robot().robot.lidar.points(Pose(0, 0, math.pi / 2), 0.5).T
    elevation = np.degrees(np.arctan2(z - 0.75, np.hypot(x, y)))
    assert elevation[(y > 0) & (abs(x) < 0.1)].min() == pytest.approx(-32, abs=0.6)
    assert elevation[(y < 0) & (abs(x) < 0.1)].min() == pytest.approx(9, abs=0.6)
    assert np.abs([abs(x) - 4.95, abs(y) - 4.95, z, z - 2.6]).min(axis=0).max() < 0.003


def test_a_sweep_is_thinned():
    cloud = challenge_robot().robot.sweep(1.0)
    assert (cloud.origin, cloud.points.dtype) == ((0, 0, 0.75), np.float32)
    assert len(np.unique(np.floor(cloud.points / 0.1), axis=0)) == len(cloud.points) > 1000


def test_the_stand_in_and_the_lidar_agree_on_a_cut_view():
    drive = challenge_robot(block("crate", 1, 3, (0.6, 0.6, 1.0)))
    views = drive.robot.capture(0.0, Capture("look", 0, 0.0))
    pictures = [cv2.imdecode(np.frombuffer(view.picture, np.uint8), 1) for view in views]
    task = Task(candidates=(Wanted(name="crate", noun="crate", text="the crate"),))
    (found,) = drive.stand_in.answer(task, pictures)["candidates"]
    view, (top, left, bottom, right) = views[found["image_index"]], found["box_2d"]
    u, v = (left + right) * view.camera.width // 2000, (top + bottom) * view.camera.height // 2000
    assert view.to_map(u, v, view.depth_mm[v, u] / 1000) == pytest.approx((0.9, 2.7, 0.5), abs=0.1)


def test_it_arrives_short_at_its_own_speed_with_any_heading_and_reports_nothing():
    drive = challenge_robot().send(3.5, 0, yaw=2).finish()
    assert 0.2 < 3.5 - drive.pose.x <= 0.3
    assert (drive.pose.yaw, drive.results) == (0, [])
    assert drive.time == pytest.approx(3.2 / 0.875, abs=0.2)


def test_a_way_point_against_an_object_is_moved_off_it():
    drive = challenge_robot(block("table", 3, 0, (1, 1, 0.7))).send(2.4, 0).finish()
    assert drive.pose.x == pytest.approx(2.5 - 0.75 - 0.3, abs=0.1)


def test_a_way_point_can_end_on_the_far_side_of_its_object():
    drive = challenge_robot(block("bench", 2, 0, (0.6, 2.5, 0.4))).send(2.65, 0).finish()
    assert drive.pose.x > 2.5
    assert drive.robot.body.collisions == 0


def test_a_way_point_behind_a_wall_stays_on_floor_that_has_been_seen():
    assert challenge_robot(wall(2, -5, 2, 5)).send(3.5, 0).finish().pose.x < 1.3


def test_a_halt_stops_it():
    drive = challenge_robot().send(4, 0).wait(1)
    drive.robot.halt(drive.time)
    assert drive.wait(2).pose.x == pytest.approx(0.875)
