import numpy as np
import pytest
import shapely
from support.beliefs import build_wall, context

from agent_node.mapping.occupancy import Occupancy
from agent_node.planning.costmap import CostMap, away_from, cut_route, route_length
from agent_node.planning.keep_outs import KeepOut


@pytest.fixture
def ctx():
    return context("Go to the sofa.")


def costmap_of(ctx, zones=(), crossed=(), start=(0.0, 0.0)):
    return CostMap(ctx.floor, ctx.settings.robot, start, zones, crossed, wary=False, refusals=())


def route_to(costmap, x, y):
    return costmap.route(int(costmap.vertex_at((x, y))))


def zone_across(ctx, half, chance, firm):
    line = shapely.LineString([(2, -half), (2, half)])
    return KeepOut(ctx.leg, (), line, line.buffer(0.35), 1.0 if firm else chance)


def test_open_floor_costs_its_length(ctx):
    costmap = costmap_of(ctx)
    vertex = costmap.vertex_at((3.05, 0.05))
    assert costmap.cost[vertex] == pytest.approx(3.0)
    assert costmap.seconds(vertex, 0.5) == pytest.approx(6.0)
    assert route_length(costmap.route(int(vertex))) == pytest.approx(3.05, abs=0.02)


def test_unknown_floor_costs_double_and_is_guessed_at_only_so_far(ctx):
    floor = Occupancy(ctx.settings.robot, (0.0, 0.0))
    floor.add_pose((0.0, 0.0))
    costmap = CostMap(
        floor, ctx.settings.robot, (0.0, 0.0), [], crossed=(), wary=False, refusals=()
    )
    vertex = costmap.vertex_at((3.05, 0.05))
    assert costmap.cost[vertex] == pytest.approx(5.9)
    assert costmap.xy[costmap.entries()[vertex]] == pytest.approx((0.15, 0.05))
    assert costmap.vertex_at((3.95, 0.05)) == -1


@pytest.mark.parametrize(("radius", "fits"), [(0.2, True), (0.45, False)])
def test_a_door_lets_through_only_a_robot_that_fits(radius, fits):
    ctx = context("Go to the sofa.", radius_m=radius)
    build_wall(ctx, (2, -5), (2, 1.6))
    build_wall(ctx, (2, 2.4), (2, 5))
    costmap = costmap_of(ctx)
    assert (costmap.vertex_at((4, 0)) >= 0) == fits
    if fits:
        route = shapely.LineString(route_to(costmap, 4, 0))
        assert route.distance(shapely.Point(2.05, 2)) < 0.1


@pytest.mark.parametrize("firm", [True, False])
def test_a_keep_out_is_driven_round_and_only_a_possible_one_is_crossed_for_want_of_a_way(ctx, firm):
    narrow, wide = (zone_across(ctx, half, 1.0 if firm else 0.5, firm) for half in (2, 5))
    route = shapely.LineString(route_to(costmap_of(ctx, [narrow]), 4, 0))
    assert not route.intersects(narrow.region)
    assert (costmap_of(ctx, [wide]).vertex_at((4, 0)) >= 0) != firm


def test_a_gap_that_was_driven_costs_more_to_take_back(ctx):
    gate = ((2.0, -0.3), (2.0, 0.3))
    routes = [route_to(costmap_of(ctx, crossed=crossed), 4, 0) for crossed in ([], [gate])]
    through = [shapely.LineString(route).intersects(shapely.LineString(gate)) for route in routes]
    assert through == [True, False]


def test_a_robot_against_an_obstacle_has_a_way_off_it(ctx):
    build_wall(ctx, (0.15, -1), (0.15, 1))
    assert costmap_of(ctx).vertex_at((-2, 0)) >= 0


def test_a_route_passes_each_place_in_turn_and_is_cut_by_length(ctx):
    costmap = costmap_of(ctx, start=(0.05, 0.05))
    route = costmap.route(*costmap.vertex_at(np.array([(2.05, 0.05), (2.05, 3.05)])).tolist())
    assert route_length(route) == pytest.approx(5.0)
    assert cut_route(route, 3.01)[-1] == pytest.approx((2.05, 1.05))
    assert away_from([(2.05, 0.05)], route[[0, 20]], 1.0).tolist() == [True, False]


def test_known_floor_that_is_reached_only_over_unknown_floor_counts_as_guessed(ctx):
    floor = Occupancy(ctx.settings.robot, (0.0, 0.0))
    floor.add_pose((0.0, 0.0))
    floor.add_pose((3.0, 0.0))
    costmap = CostMap(
        floor, ctx.settings.robot, (0.0, 0.0), [], crossed=(), wary=False, refusals=()
    )
    island = costmap.vertex_at((3.05, 0.05))
    assert costmap.entries()[island] == island
    assert costmap.guessed_metres()[island] == pytest.approx(2.6, abs=0.3)
    assert not costmap_of(ctx).guessed_metres().any()
