import math

import cv2
import numpy as np
import pytest
from support.sim_worlds import Drive, block, room, wall

from sightline.events import Capture
from sightline.geometry import Pose
from sightline_sim.bases.costmap import true_map
from sightline_sim.sensing.sensors import scan_points

LOOK = Capture("look", 2, 0.0)


@pytest.mark.parametrize(("degrees", "height"), [(90, 0.85), (69, 0.3)])
def test_a_views_pixels_lie_on_the_worlds_surfaces(degrees, height):
    robot = Drive(room(half=3), camera_fov_deg=degrees, camera_height_m=height).robot
    robot.body.pose = Pose(0.5, -1, 2.0)
    (view,) = robot.capture(7.0, LOOK)
    assert (view.look, view.image_index, view.stamp) == ("look", 2, 7.0)
    assert math.degrees(view.camera.field_of_view) == pytest.approx(degrees)
    assert view.map_from_camera[2, 3] == height
    v, u = np.indices((480, 640))
    x, y, z = np.moveaxis(view.to_map(u, v, view.depth_mm / 1000), -1, 0)
    assert np.abs([abs(x) - 2.95, abs(y) - 2.95, z, z - 2.6]).min(axis=0).max() < 0.002
    assert (cv2.imdecode(np.frombuffer(view.picture, np.uint8), 1) == robot.frame().bgr).all()


def test_a_view_reports_the_pose_that_the_robot_believes():
    (view,) = Drive(room(), noise="harsh").robot.capture(0.0, LOOK)
    assert view.base != (0, 0, 0)
    assert (*view.origin, view.heading) == pytest.approx(view.base)


def test_the_scan_sees_all_round_at_its_own_height():
    world = room(block("bin", -2, 1), block("kerb", 2, 0, (1, 1, 0.12)), half=10)
    robot = Drive(world).robot
    robot.body.pose = Pose(0, 0.5, 1.0)
    scan = robot.sweep(0.0)
    points = scan_points(scan)
    assert max(world.clearance(point) for point in points) < 1e-3
    assert np.linalg.norm(points - (-2, 1), axis=1).min() < 0.3
    assert np.linalg.norm(points - (2, 0), axis=1).min() > 2
    assert np.isinf(scan.ranges).any()  # the corners are over 12 m off


@pytest.mark.parametrize(("bottom", "height"), [(0, 0.12), (0.7, 0.03)])
def test_the_base_goes_round_what_only_its_camera_can_see(bottom, height):
    drive = Drive(room(block("slab", 2, 0, (0.6, 1.5, height), bottom))).send(4, 0).finish()
    assert (drive.endings, drive.robot.body.collisions) == ([(1, "succeeded", 0)], 0)


def test_the_base_knows_nothing_that_it_could_not_have_seen():
    behind, hidden = (block("slab", x, 0, (0.4, 0.4, 0.05), 0.6) for x in (-2, 2.2))
    drive = Drive(room(behind, hidden, wall(1, -1, 1, 1))).wait(1)
    costmap = drive.robot.navigator.costmap
    assert min(costmap.clearance_at((x, 0)) for x in (-1.8, 2.0)) > 0.7
    assert drive.send(0, 0, yaw=3).finish() and costmap.clearance_at((-1.8, 0)) < 0.1


def test_it_hits_a_kerb_that_is_under_both_sensors():
    drive = Drive(room(block("kerb", 0.6, 0, (0.1, 1, 0.12)))).send(3, 0).finish()
    assert drive.robot.body.collisions >= 1
    assert drive.endings == [(1, "aborted", 105)]


def test_the_true_map_holds_the_obstacles():
    grid = true_map(room(block("crate", 2, 1), block("rug", -2, 1, (1, 1, 0.02))))
    column, row = ((np.array([(2, 1), (-2, 1), (5, 0)]) - grid.origin.xy) / grid.resolution).T
    assert grid.cells[row.astype(int), column.astype(int)].tolist() == [100, 0, 100]
