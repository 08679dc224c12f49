import math

import pytest
from support.sim_worlds import block, room, wall

from sightline_sim.bases.body import Body


def test_it_keeps_to_its_speed_and_its_rate_of_turn():
    body = Body(room())
    body.drive(9, 0, 2)
    body.drive(0, -9, 0.5)
    body.drive(math.nan, 1, 1)
    assert body.pose == pytest.approx((1, 0, -0.5))


def test_it_drives_arcs():
    body = Body(room())
    body.drive(0.5, 1, math.pi / 2)
    assert body.pose == pytest.approx((0.5, 0.5, math.pi / 2), abs=1e-3)


def test_a_collision_stops_it_and_counts_once_for_each_contact():
    body = Body(room(wall(2, -1, 2, 1)))
    for _ in range(3):
        body.drive(0.5, 0, 60)
    assert 1.69 < body.pose.x < 1.7501
    assert (body.collisions, body.velocity) == (1, (0, 0))
    body.drive(-0.5, 0, 1)
    body.drive(0.5, 0, 2)
    assert body.collisions == 2


def test_it_clears_a_rug_and_passes_under_a_shelf():
    body = Body(room(block("rug", 1, 0, (1, 1, 0.08)), block("shelf", 2, 0, bottom=1.05)))
    body.drive(0.5, 0, 6)
    assert (body.pose.x, body.collisions) == (pytest.approx(3), 0)
