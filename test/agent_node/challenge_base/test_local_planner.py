import math
from itertools import pairwise

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from agent_node.challenge_base.local_planner import bearing_for
from sightline.geometry import ahead, bearing
from sightline.spatial.sensor_events import terrain_event
from sightline_sim.bases.arcs import choose_arc

ROBOT = (0.0, 0.0)


def walls(*ends):
    return np.vstack([np.empty((0, 2)), *(np.linspace(one, other, 60) for one, other in ends)])


def terrain(obstacles):
    return terrain_event(np.column_stack([obstacles, np.ones(len(obstacles))]), ROBOT, 0.0)


def sets_off(sent, obstacles):
    """The bearing that the simulated base takes."""
    return bearing(ROBOT, tuple(choose_arc(ROBOT, ahead(ROBOT, sent, 5.8), obstacles)[5]))


def test_on_open_floor_the_way_point_lies_the_way_that_is_wanted():
    assert bearing_for(1.0, ROBOT, terrain(walls())) == pytest.approx(1.0, abs=0.1)


def test_a_bearing_to_one_side_hides_the_way_out_of_a_dead_end():
    corners = [(0.6, 1), (2, 1), (2, -1), (-1, -1), (-1, 1), (-0.6, 1)]
    open_to_the_north = walls(*pairwise(corners))
    assert sets_off(0.0, open_to_the_north) > 1.0
    sent = bearing_for(0.0, ROBOT, terrain(open_to_the_north))
    assert math.sin(sent) < 0 and abs(sets_off(sent, open_to_the_north)) < 0.4


def test_it_is_sent_wide_of_a_corner_that_the_wanted_bearing_would_shave():
    table = walls(((0.9, 0.41), (0.9, 2)), ((0.9, 0.41), (-1, 1.2)))

    def room(sent):
        return cdist(choose_arc(ROBOT, ahead(ROBOT, sent, 5.8), table), table).min()

    sent = bearing_for(0.0, ROBOT, terrain(table))
    assert room(sent) > room(0.0) + 0.03 and abs(sets_off(sent, table)) < 0.7


def test_a_doorway_is_no_reason_to_turn_aside():
    doorway = walls(((0.8, 0.4), (0.8, 3)), ((0.8, -0.4), (0.8, -3)))
    assert abs(sets_off(bearing_for(0.0, ROBOT, terrain(doorway)), doorway)) < 0.15
