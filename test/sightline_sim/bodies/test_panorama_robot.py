import math

import cv2
import numpy as np
import pytest
from support.sim_worlds import Drive, block, room, wall

from sightline.events import Capture
from sightline.geometry import Pose
from sightline.records import Wanted
from sightline_sim.fake_vlm.picture_reading import find_patches
from sightline_sim.fake_vlm.stand_in import TaskLine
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
    task = TaskLine(candidates=(Wanted(name="crate", noun="crate", text="the crate"),))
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


def test_it_plans_no_detour():
    drive = challenge_robot(wall(2, -3.2, 2, 3.2)).send(7, 0).wait(20)
    assert max(pose.x for pose in drive.track) < 2
    assert drive.robot.body.collisions == 0


@pytest.mark.parametrize(("width", "passes"), [(0.55, False), (0.85, True)])
def test_it_needs_a_wider_gap_than_the_other_robot(width, passes):
    side = width / 2 + 0.05
    drive = challenge_robot(wall(1.2, -5, 1.2, -side), wall(1.2, side, 1.2, 5)).send(20, 0).wait(5)
    assert (drive.pose.x > 1.5) == passes


@pytest.mark.parametrize(("height", "bars"), [(0.03, False), (0.07, True)])
def test_an_obstacle_starts_at_5_cm(height, bars):
    drive = challenge_robot(block("mat", 2.5, 0, (0.5, 0.5, height))).wait(0.5)
    obstacles = drive.robot.base.terrain.obstacles
    assert (np.hypot(*(obstacles - (2.5, 0)).T).min(initial=9) < 0.5) == bars


def test_its_terrain_map_forgets_what_is_behind_it_unless_that_is_near():
    drive = challenge_robot(block("box", 1.5, 0, (0.2, 0.2, 0.4)), block("box", 3, 1)).wait(0.5)
    terrain = drive.robot.base.terrain

    def holds(x, y):
        return np.hypot(*(terrain.obstacles - (x, y)).T).min() < 0.4

    assert holds(1.5, 0) and holds(3, 1) and terrain.floor[:, 0].max() > 4
    drive.robot.body.pose = Pose(0, 0, math.pi)
    drive.wait(2.5)
    assert holds(1.5, 0) and not holds(3, 1) and terrain.floor[:, 0].max() < 2


def test_a_halt_beside_furniture_holds_and_one_at_an_old_pose_sends_it_back():
    drive = challenge_robot(block("desk", 0, 0.9, (1, 0.6, 0.7)))
    assert drive.send(0.1, 0).wait(3).pose.xy == (0, 0)
    drive = challenge_robot().send(4, 0).wait(3)
    furthest = drive.pose.x
    assert drive.send(furthest - 1, 0).wait(8).pose.x < furthest - 0.5


def test_a_way_point_behind_a_wall_stays_on_floor_that_has_been_seen():
    assert challenge_robot(wall(2, -5, 2, 5)).send(3.5, 0).finish().pose.x < 1.3


def test_a_halt_stops_it():
    drive = challenge_robot().send(4, 0).wait(1)
    drive.robot.halt(drive.time)
    assert drive.wait(2).pose.x == pytest.approx(0.875)
