import numpy as np

from agent_node.routing.keepout_mask import draw_mask
from sightline.events import Map
from sightline.geometry import Pose
from sightline.records import Zone

GRID = Map(0.0, Pose(-1.0, -2.0, 0.0), 0.1, np.zeros((50, 80), np.int8))


def box(left, bottom, right, top):
    return Zone(text="", polygon=((left, bottom), (right, bottom), (right, top), (left, top)))


def test_a_zone_is_lethal_less_the_radius_that_inflation_adds_and_the_rest_is_untouched():
    mask = draw_mask([box(1.05, 0.05, 4.05, 1.05)], GRID, 0.2)
    rows, columns = np.nonzero(mask == 100)
    assert (rows.min(), rows.max(), columns.min(), columns.max()) == (22, 28, 22, 48)
    assert set(np.unique(mask)) == {-1, 100}


def test_a_zone_thinner_than_the_robot_still_bars_the_way():
    assert (draw_mask([box(1.0, -1.0, 1.1, 1.0)], GRID, 0.2)[11:29] == 100).any(axis=1).all()


def test_a_zone_that_runs_off_the_map_is_clipped():
    mask = draw_mask([box(-9, -9, 0, 0), box(50, 50, 51, 51)], GRID, 0.2)
    assert (mask[0, 0], mask[-1, -1], mask.shape) == (100, -1, GRID.cells.shape)
