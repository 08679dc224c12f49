import math

import numpy as np
import pytest
from support.beliefs import build_wall, context

from agent_node.planning.barriers import blockages, narrows
from agent_node.planning.costmap import CostMap


def with_door(width, radius=0.2, shift=0.0):
    ctx = context("Go to the sofa.", radius_m=radius)
    build_wall(ctx, (2, -5), (2, 1.62 + shift))
    build_wall(ctx, (2, 1.62 + shift + width), (2, 5))
    return ctx


def costmap_of(ctx):
    return CostMap(
        ctx.floor, ctx.settings.robot, (0.0, 0.0), [], crossed=(), wary=False, refusals=()
    )


@pytest.mark.parametrize("shift", [0.0, 0.04, 0.07])
def test_a_robot_of_0_6_m_tries_a_door_of_0_7_m(shift):
    costmap = costmap_of(with_door(0.7, 0.3, shift))
    assert costmap.vertex_at((4, 0)) >= 0
    assert narrows(costmap, to=None) is None


@pytest.mark.parametrize("to", [None, (4.0, -3.0)])
def test_the_widest_gap_that_is_too_narrow_is_named(to):
    ctx = with_door(0.6, 0.3)
    ctx.floor._scanned[ctx.floor.grid.cells(np.linspace((2, -3.15), (2, -2.95)))] = -1
    costmap = costmap_of(ctx)
    gap = narrows(costmap, to)
    assert costmap.vertex_at((4, 0)) == -1
    assert gap.width_m == 0.6 and math.dist(gap.xy, (2, 1.92)) < 0.15
    assert math.dist(costmap.xy[gap.stand], gap.xy) == pytest.approx(1.25, abs=0.1)


def test_a_wall_with_no_door_has_no_narrows_and_no_blockage():
    ctx = with_door(0.0)
    assert narrows(costmap_of(ctx), to=None) is None
    assert blockages(costmap_of(ctx), ctx.floor, (4.0, 0.0)) == []


def bump(ctx):
    ctx.floor.add_bump((2.0, 2.05))


def box_seen_by_depth(ctx):
    ctx.floor._raised[ctx.floor.grid.window((2.0, 2.05), 0.1)] = 0.5


def door_shut_behind_the_robot(ctx):
    ctx.floor.add_pose((2.0, 2.05))
    build_wall(ctx, (2, 1.6), (2, 2.5))


@pytest.mark.parametrize("block", [bump, box_seen_by_depth, door_shut_behind_the_robot])
@pytest.mark.parametrize("to", [None, (4.0, -3.0)])
def test_what_may_have_left_a_doorway_is_offered_and_what_bars_nothing_is_not(block, to):
    ctx = with_door(0.9)
    ctx.floor.add_bump((-2.0, 0.0))
    assert blockages(costmap_of(ctx), ctx.floor, to) == []
    block(ctx)
    costmap = costmap_of(ctx)
    (found,) = blockages(costmap, ctx.floor, to)
    assert math.dist(found.xy, (2, 2.05)) < 0.35
    assert 1.1 < math.dist(costmap.xy[found.stand], found.xy) < 1.4
