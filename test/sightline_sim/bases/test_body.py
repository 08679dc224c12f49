import math

import pytest
from support.drops import holed_room
from support.sim_worlds import as_meshes, block, room, wall, write_glb

from sightline.errors import InputError
from sightline.settings.mission import RobotSettings
from sightline_sim.bases.body import SimulatedBody
from sightline_sim.worlds.loading import load_world


def test_it_keeps_to_its_speed_and_its_rate_of_turn():
    body = SimulatedBody(room())
    body.drive(9, 0, 2)
    body.drive(0, -9, 0.5)
    body.drive(math.nan, 1, 1)
    assert body.pose == pytest.approx((1, 0, -0.5))


def test_it_drives_arcs():
    body = SimulatedBody(room())
    body.drive(0.5, 1, math.pi / 2)
    assert body.pose == pytest.approx((0.5, 0.5, math.pi / 2), abs=1e-3)


def test_a_collision_stops_it_and_counts_once_for_each_contact():
    body = SimulatedBody(room(wall(2, -1, 2, 1)))
    for _ in range(3):
        body.drive(0.5, 0, 60)
    assert 1.69 < body.pose.x < 1.7501
    assert (body.collisions, body.velocity) == (1, (0, 0))
    body.drive(-0.5, 0, 1)
    body.drive(0.5, 0, 2)
    assert body.collisions == 2


def test_it_clears_a_rug_and_passes_under_a_shelf():
    body = SimulatedBody(room(block("rug", 1, 0, (1, 1, 0.08)), block("shelf", 2, 0, bottom=1.05)))
    body.drive(0.5, 0, 6)
    assert (body.pose.x, body.collisions) == (pytest.approx(3), 0)


@pytest.mark.parametrize("meshes", [False, True])
@pytest.mark.parametrize(("depth", "falls"), [(0.05, False), (0.18, True), (None, True)])
def test_a_body_whose_centre_leaves_the_floor_has_fallen(tmp_path, meshes, depth, falls):
    world = holed_room((1.0, -1.0, 2.0, 1.0), depth)
    body = SimulatedBody(load_world(write_glb(tmp_path, as_meshes(world))) if meshes else world)
    body.drive(0.5, 0.0, 6.0)
    body.drive(-0.5, 0.0, 1.0)
    assert (body.fallen, body.collisions) == (falls, falls)
    assert body.pose.x == pytest.approx(1.05 if falls else 2.5, abs=0.03)


@pytest.mark.parametrize("meshes", [False, True])
@pytest.mark.parametrize(
    ("size", "stops_at"), [({}, 3.8), ({"radius_m": 0.35}, 3.65), ({"height_m": 1.4}, 1.8)]
)
def test_the_body_has_the_robots_size(tmp_path, meshes, size, stops_at):
    shelf = block("shelf", 2.25, 0, (0.5, 1.0, 0.1), bottom=1.2)
    world = room(shelf, block("crate", 4.25, 0))
    world = load_world(write_glb(tmp_path, as_meshes(world))) if meshes else world
    body = SimulatedBody(world.for_robot(RobotSettings(**size)))
    body.drive(0.5, 0.0, 10.0)
    assert body.collisions == 1 and body.pose.x == pytest.approx(stops_at, abs=0.06)


def test_a_robot_too_large_to_start_is_refused():
    with pytest.raises(InputError, match=r"radius 0\.6 m .* \(crate\)"):
        room(block("crate", 0.7, 0)).for_robot(RobotSettings(radius_m=0.6))
