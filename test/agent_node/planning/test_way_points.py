import math

import numpy as np
import pytest
import shapely
from support.beliefs import build_wall, context

from agent_node.planning.keep_outs import KeepOut
from agent_node.planning.way_points import WayPoints


def way_points(ctx, *corners, zones=()):
    line = shapely.LineString([(0, 0), *corners]).segmentize(0.1)
    return WayPoints(shapely.get_coordinates(line), ctx.floor, zones, ctx.settings)


@pytest.mark.parametrize("cap", [1.0, 3.0])
def test_a_straight_route_gives_a_way_point_just_inside_the_cap(cap):
    aim = way_points(context("Go to the sofa.", way_max_m=cap), (4, 0)).next((0.0, 0.0))
    assert cap - 0.25 < aim.xy[0] == pytest.approx(aim.along) and aim.along < cap


def test_a_corner_is_cut_only_a_little():
    ways = way_points(context("Go to the sofa."), (1.5, 0), (1.5, 2))
    x, y = ways.next((0.0, 0.0)).xy
    assert x == 1.5 and 0 < y < 0.4
    assert ways.heading_at(2.5) == pytest.approx(math.pi / 2)


def test_progress_does_not_skip_a_stretch_that_doubles_back():
    ways = way_points(context("Go to the sofa."), (3, 0), (3, 0.2), (0, 0.2))
    ways.advance((0.5, 0.2))
    assert ways.progress == pytest.approx(0.5, abs=0.05)


def test_no_way_point_lies_on_unknown_floor():
    ctx = context("Go to the sofa.")
    unknown = ctx.floor.grid.cells(np.linspace((1.5, 0), (4, 0), 99))
    ctx.floor._scanned[unknown] = 0
    assert 1.3 < way_points(ctx, (4, 0)).next((0.0, 0.0)).xy[0] < 1.5


@pytest.mark.parametrize(("firm", "reach"), [(True, 1.5), (False, 2.85)])
def test_a_way_point_stops_short_of_a_located_keep_out(firm, reach):
    ctx, core = context("Go to the sofa."), shapely.Point(2, 0)
    zone = KeepOut(ctx.leg, (), core, core.buffer(0.5), 1.0 if firm else 0.9)
    aim = way_points(ctx, (4, 0), zones=[zone]).next((0.0, 0.0))
    assert aim.xy[0] == pytest.approx(reach, abs=0.1)


def test_only_a_new_obstacle_blocks_the_route():
    ctx = context("Go to the sofa.")
    build_wall(ctx, (1, 0.15), (1.5, 0.15))
    ways = way_points(ctx, (4, 0))
    assert not ways.blocked()
    build_wall(ctx, (3, -1), (3, 1))
    assert ways.blocked()


def test_the_challenges_base_is_aimed_only_where_it_has_room_to_stop():
    aims = []
    for kind in ("rgbd", "panorama"):
        ctx = context("Go to the sofa.", **{"robot.kind": kind})
        build_wall(ctx, (2, 0.45), (4, 0.45))
        aims.append(way_points(ctx, (4, 0)).next((0.0, 0.0)).xy)
    assert aims[0][0] > 2.7 and math.dist(aims[1], (2, 0.45)) > 0.6 and aims[1][0] > 1.2
