import numpy as np
import pytest
from support.beliefs import build_wall, context

from agent_node.mapping.derived import Derived, distance_to
from agent_node.planning.costmap import CostMap, route_length
from sightline.events import Map
from sightline.geometry import Pose
from sightline.settings.graph import COSTMAP_LETHAL


@pytest.fixture
def hall():
    """40 by 12 m, with a slanting wall across it that has one door, and a shut room beyond."""
    ctx = context("Go to the sofa.")
    ctx.floor._scanned[:] = 0
    cells = np.pad(np.zeros((120, 400), np.int8), 1, constant_values=100)
    ctx.floor.add_map(Map(0.0, Pose(-5.0, -6.0, 0.0), 0.1, cells), (0.0, 0.0), COSTMAP_LETHAL)
    build_wall(ctx, (14, -6), (23, 3))
    build_wall(ctx, (23.55, 3.55), (26.2, 6.2))
    build_wall(ctx, (31.43, -6), (31.43, 6.2))
    return ctx


def costmap_of(ctx):
    return CostMap(
        ctx.floor, ctx.settings.robot, (0.0, 0.0), [], crossed=(), wary=False, refusals=()
    )


def test_blocks_reach_the_same_floor_at_nearly_the_same_cost_with_fewer_vertices(hall, monkeypatch):
    coarse = costmap_of(hall)
    monkeypatch.setattr("agent_node.planning.costmap._MOST_FINE_CELLS", 10**6)
    fine = costmap_of(hall)
    vertices = coarse.vertex_at(fine.xy)
    assert len(coarse.xy) < len(fine.xy) / 2 and (vertices >= 0).all()
    assert coarse.area.sum() == pytest.approx(fine.area.sum())
    assert coarse.cost == pytest.approx(fine.cost[fine.vertex_at(coarse.xy)], rel=0.15, abs=0.5)
    assert coarse.vertex_at((31.85, 0.0)) == -1


def test_a_route_through_blocks_is_a_cell_apart_and_takes_the_door(hall):
    costmap = costmap_of(hall)
    route = costmap.route(int(costmap.vertex_at((28.0, -4.0))))
    assert np.linalg.norm(np.diff(route[1:], axis=0), axis=1).max() < 0.15
    assert hall.floor.clearance_at(route).min() >= 0.24
    assert np.linalg.norm(route - (23.3, 3.3), axis=1).min() < 0.2
    assert route_length(route) < 35


def test_a_door_that_shuts_far_off_is_noticed_by_the_next_decision(hall):
    assert costmap_of(hall).vertex_at((28.0, -4.0)) >= 0
    build_wall(hall, (23, 3), (23.55, 3.55))
    assert costmap_of(hall).vertex_at((28.0, -4.0)) == -1


def test_what_is_redone_in_part_equals_what_is_done_afresh():
    random, derived = np.random.default_rng(0), Derived()
    mask = random.random((90, 130)) < 0.004
    for row, column in random.integers(0, (90, 130), (30, 2)):
        mask[row : row + 9, column : column + 9] = random.random() < 0.3
        expected = np.minimum(distance_to(mask), 1.2)
        assert derived.distance("key", mask, 1.2) == pytest.approx(expected, abs=1e-4)
