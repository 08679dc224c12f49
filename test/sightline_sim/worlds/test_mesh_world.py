import math

import numpy as np
import pytest
from support.sim_worlds import Drive, as_meshes, block, furnished, room, table, write_glb

from sightline.geometry import Pose
from sightline_sim.bases.costmap import Costmap, true_map
from sightline_sim.sensing.sensors import render_view
from sightline_sim.worlds.loading import load_world

BOXES = room(
    block("crate", 2.5, 1, yaw=0.5),
    block("shelf", 3, -1, (0.4, 1.5, 0.3), bottom=0.6),
    block("lamp", 1, 2, bottom=1.05),
    block("rug", 1, -1, (2, 2, 0.08)),
)
SOFA = ("sofa", block("", 3, 0, (0.8, 3, 0.8)), block("", 1.8, 1.1, (1.6, 0.8, 0.8)))


@pytest.fixture(scope="module")
def meshes(tmp_path_factory):
    return load_world(write_glb(tmp_path_factory.mktemp("scene"), as_meshes(BOXES)))


def test_triangles_give_the_depth_ids_and_scan_of_the_same_boxes(meshes):
    pose = Pose(0.3, -0.2, 0.2)
    seen, expected = render_view(meshes, pose), render_view(BOXES, pose)
    assert (seen.objects == expected.objects).mean() > 0.998
    assert (np.abs(seen.depth_m - expected.depth_m) < 0.002).mean() > 0.999
    eye, angles = (0.3, -0.2, 0.15), np.linspace(0, 6, 200)
    assert meshes.ranges(eye, angles) == pytest.approx(BOXES.ranges(eye, angles), abs=0.001)


def test_clearance_is_that_of_the_same_boxes(meshes):
    places = [(x, y) for x, y in np.random.default_rng(0).uniform(-4, 4, (500, 2)).tolist()]
    found, expected = ([world.clearance(place) for place in places] for world in (meshes, BOXES))
    assert found == pytest.approx(expected, abs=0.012)


def test_a_table_is_scanned_by_its_legs_and_hit_by_its_top(tmp_path):
    world = furnished(tmp_path, table(2, 0))
    body = Drive(world).robot.body
    assert world.ranges((0, 0, 0.15), np.zeros(1)) == pytest.approx([4.95])
    body.drive(0.5, 0, 8)
    assert (body.collisions, body.pose.x) == (1, pytest.approx(1.2, abs=0.06))
    assert true_map(world).cells[Costmap(world).cell((2.2, 0.1))] == 100


@pytest.mark.parametrize("kind", ["rgbd", "panorama"])
def test_the_base_goes_round_a_table_on_legs(tmp_path, kind):
    drive = Drive(furnished(tmp_path, table(2, 0)), kind).send(4, 0).finish()
    assert drive.robot.body.collisions == 0
    assert math.dist(drive.pose.xy, (4, 0)) < 0.35
    assert max(abs(pose.y) for pose in drive.track) > 0.8


def test_the_base_drives_into_the_corner_of_an_l_shaped_sofa(tmp_path):
    world = furnished(tmp_path, SOFA)
    drive = Drive(world).send(2.2, 0.3).finish()
    assert (drive.endings, drive.robot.body.collisions) == ([(1, "succeeded", 0)], 0)
    assert world.distances(drive.pose.xy, np.array([6])) == [0]  # inside its bounding box
