from itertools import permutations

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from agent_node.planning.visiting_order import length_of, visiting_order


def table(points):
    return cdist(points, points)


@pytest.mark.parametrize("stops", [0, 1, 2])
def test_few_stops_are_all_visited(stops):
    points = np.arange(2 * stops + 4.0).reshape(-1, 2)
    assert visiting_order(table(points)) == list(range(1, stops + 1))


def test_the_nearest_stop_waits_if_it_lies_on_the_way_to_the_end():
    assert visiting_order(table([(0, 0), (1, 0), (-3, 0), (10, 0)])) == [2, 1]


def test_the_order_is_close_to_the_shortest():
    ratios = []
    for seed in range(20):
        metres = table(np.random.default_rng(seed).uniform(0, 30, (8, 2)))
        order = visiting_order(metres)
        assert sorted(order) == list(range(1, 7))
        shortest = min(length_of(metres, list(one)) for one in permutations(order))
        ratios.append(length_of(metres, order) / shortest)
    assert np.mean(ratios) < 1.02
