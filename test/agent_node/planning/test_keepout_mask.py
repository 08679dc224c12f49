import numpy as np

from agent_node.planning.keepout_mask import draw_mask, merge_mask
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


def cost_at(mask, x, y):
    column, row = np.floor(np.subtract((x, y), mask.origin.xy) / mask.resolution).astype(int)
    return mask.cells[row, column]


def test_for_the_stock_filter_a_zone_is_whole_and_has_a_graded_margin():
    mask = merge_mask([box(1.0, 0.0, 2.0, 1.0)], None, GRID)
    costs = [cost_at(mask, x, 0.5) for x in (0.4, 0.65, 0.75, 0.95, 1.05)]
    assert costs[0] == -1 and costs[-1] == 100 and costs == sorted(set(costs))
    assert (mask.origin, mask.cells.shape) == (GRID.origin, GRID.cells.shape)


def test_a_sites_coarse_and_small_mask_is_kept_in_place_under_the_zones():
    site = Map(0.0, Pose(0.1, 0.1, 0.0), 0.5, np.array([[100, 0], [-1, 30]], np.int8))
    for zones in ([], [box(8.0, 2.0, 9.0, 4.0)]):
        mask = merge_mask(zones, site, GRID)
        costs = [cost_at(mask, x, y) for y in (0.15, 1.05) for x in (0.15, 1.05)]
        assert costs == [100, 0, -1, 30] and cost_at(mask, 0.05, 0.15) == -1
        assert mask.resolution == 0.1 and (np.array(mask.cells.shape) >= GRID.cells.shape).all()
    assert cost_at(mask, 8.5, 3.5) == 100


def test_the_stock_filter_needs_no_map():
    assert cost_at(merge_mask([box(-3.0, -3.0, -2.0, -2.0)], None, None), -2.5, -2.5) == 100


def test_a_zone_far_from_the_map_does_not_grow_the_merged_mask():
    near = merge_mask([box(1, 0, 2, 1)], None, GRID)
    both = merge_mask([box(1, 0, 2, 1), box(9e4, 9e4, 9.1e4, 9.1e4)], None, GRID)
    assert np.array_equal(near.cells, both.cells)
