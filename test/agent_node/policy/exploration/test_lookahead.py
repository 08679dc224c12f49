import numpy as np
import pytest
from support.beliefs import assess, build_wall, context

from agent_node.policy.exploration.lookahead import metres_between, rolled_out, worthwhile


def test_a_door_on_the_way_is_not_passed_for_a_better_view_further_on():
    along, gains = np.array([10.0, 20.0, 30.0, 40.0]), np.array([0.1, 0.3, 0.2, 0.2])
    first_s, onward_s = 5 + along, 5 + abs(along[:, None] - along)
    assert np.argmax(gains / first_s) == 1
    assert np.argmax(rolled_out(np.eye(4), gains, first_s, onward_s)) == 0


def test_two_looks_at_the_same_floor_gain_it_once():
    same = rolled_out(np.ones((2, 1)), np.array([0.5]), np.zeros(2), np.ones((2, 2)))
    assert same == pytest.approx([0.5, 0.5])


def test_a_lone_view_of_a_small_stake_is_kept_among_many_of_a_large_one():
    settles = np.vstack([np.tile([1.0, 0.0], (300, 1)), [0.0, 1.0]])
    kept = worthwhile(settles, np.array([0.9, 0.02]), np.ones(301))
    assert 300 in kept and len(kept) < 100


def test_stops_are_joined_straight_across_open_floor_and_round_a_wall():
    ctx = context("Go to the chair.")
    build_wall(ctx, (1, 0), (5, 0))
    costmap = assess(ctx).costmap
    metres = metres_between(costmap, costmap.vertex_at(np.array([(4, 1), (4, 3), (4, -1)])))
    assert metres[0, 1] == pytest.approx(2.0, abs=0.15)
    assert 6.5 < metres[0, 2] < 10
