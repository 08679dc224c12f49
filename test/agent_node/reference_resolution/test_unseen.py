"""Where an unseen thing is expected."""

import numpy as np
import pytest
from support.beliefs import assess, build_wall, context, seen, show
from support.looks import wall_view

from agent_node.mapping.depth_frame import DepthFrame
from agent_node.mapping.floor_reading import Footing
from agent_node.mapping.occupancy import Occupancy
from agent_node.reference_resolution.unseen import Unseen


def share_beyond(ctx, name, x, robot=(0.0, 0.0)):
    now = assess(ctx, *robot)
    stakes = now.unseen.in_search_order(name, now.choice(ctx.leg).unseen[name])
    return stakes[now.costmap.xy[:, 0] > x].sum() / stakes.sum()


def test_no_floor_is_guessed_at_through_a_wall_that_only_the_camera_has_seen():
    ctx = context("Go to the chair.")
    ctx.floor = Occupancy(ctx.settings.robot, (0.0, 0.0))
    ctx.floor.add_pose((0.0, 0.0))
    ctx.floor._floor[ctx.floor.grid.cells(np.linspace((0, 0), (3, 0), 60))] = True
    ctx.floor.grid.window((0.0, 0.0), 8.0)
    assert assess(ctx).costmap.vertex_at((5.5, 0.0)) >= 0
    ctx.floor.add_frame(
        DepthFrame(wall_view(depth_mm=4500))
    )  # too far off to be marked as an obstacle
    assert not ctx.floor.occupied.any()
    assert assess(ctx).costmap.vertex_at((5.5, 0.0)) == -1


@pytest.mark.parametrize(("tall", "least", "most"), [(True, 0.0, 0.25), (False, 0.35, 1.0)])
def test_a_thing_near_another_is_sought_on_its_side_of_a_wall(tall, least, most):
    ctx = context("Go to the lamp near the chair.")
    build_wall(ctx, (2, -5), (2, 3.5), low=not tall)
    if tall:
        ctx.floor._seen_over[ctx.floor.occupied] = -2
    for origin in [(0, 0), (0, 0.8), (0, -0.8)]:
        show(ctx, seen("chair", 1.6, -1, 0.6, role="anchor", origin=origin))
    for layer in ctx.coverage._left("chair"):
        layer *= 0.01
    ctx.coverage._sides["chair"]._span[:] = np.pi
    assert least <= share_beyond(ctx, "lamp", 2.0) < most


@pytest.fixture
def shown_a_door():
    ctx = context("Go to the chair.")
    build_wall(ctx, (2, -5), (2, -0.5))
    build_wall(ctx, (2, 0.5), (2, 5))
    plain = share_beyond(ctx, "chair", 2.0)
    ctx.leg_state.way = seen("", 4, 0, role="way")
    return ctx, plain


def test_the_models_way_draws_the_search_through_it(shown_a_door):
    ctx, plain = shown_a_door
    assert share_beyond(ctx, "chair", 2.0) > plain + 0.3


def test_from_beyond_it_a_way_does_not_draw_the_search_back(shown_a_door):
    ctx, plain = shown_a_door
    assert share_beyond(ctx, "chair", 2.0, robot=(3.5, 3.0)) == pytest.approx(plain, abs=0.02)


def test_a_way_is_forgotten_once_it_is_taken(shown_a_door):
    ctx, _ = shown_a_door
    ctx.move((1.0, 0.0))
    assert ctx.way_on()
    ctx.move((2.2, 0.0))
    assert ctx.way_on() is None


def test_ways_count_for_less_as_the_search_goes_on(shown_a_door):
    ctx, plain = shown_a_door
    now, shares = assess(ctx), []
    for viewpoints in (0, 3, 15):
        unseen = Unseen(now.costmap, ctx.coverage, (), ctx.way_on().after(viewpoints))
        expected = unseen.by_vertex("chair")
        shares.append(expected[now.costmap.xy[:, 0] > 2].sum() / expected.sum())
    assert shares[0] > shares[1] + 0.1 > shares[2] + 0.2
    assert shares[2] == pytest.approx(plain, abs=0.03)


def test_floor_beyond_a_stretch_that_gives_no_depth_is_searched_last():
    ctx = context("Go to the chair.")
    plain = share_beyond(ctx, "chair", 3.0)
    grid = ctx.floor.grid
    grid.layer("footing", np.int8(0))[grid.box(np.array([(2, -5), (3, 5)]))] = Footing.BLANK
    ctx.floor.ground._note(grid)
    assert 0 < share_beyond(ctx, "chair", 3.0) < plain / 5
