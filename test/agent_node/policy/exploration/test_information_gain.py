import math
from dataclasses import replace

import numpy as np
import pytest
from support.beliefs import assess, build_wall, context, scan_of_room, seen, show
from support.looks import wall_view

from agent_node.mapping.occupancy import Occupancy
from agent_node.policy.exploration.information_gain import BEARINGS
from agent_node.policy.exploration.object_gain import ViewKind


def search_of(ctx):
    now = assess(ctx)
    return now.field().add(now.choice(ctx.leg))


def test_lines_of_sight_stay_put_when_the_map_grows_during_a_drive():
    ctx = context("Go to the chair.")
    build_wall(ctx, (1.5, -3), (1.5, 3))
    show(ctx, view=wall_view(depth_mm=3000, yaw=math.pi))
    field, origins = search_of(ctx), np.array([[0.0, 0.0], [-2.0, 1.0]])
    before = field.visible_gain(origins)
    ctx.floor.grid.window((-12.0, -9.0), 1.0)
    assert before.any() and np.array_equal(field.visible_gain(origins), before)


def close_look_at(ctx, name):
    field = assess(ctx).field()
    field.want(ctx.memory.of(name)[0], ViewKind.CLOSE, 1.0, used=())
    return field


def test_the_samples_of_unseen_floor_share_out_the_whole_stake():
    field = search_of(context("Go to the chair."))
    assert field.weights.sum() == pytest.approx(1.0, abs=0.01)
    assert 4 < np.median(abs(field.xy).max(axis=1)) < 5  # things stand along the walls


@pytest.mark.parametrize(("low", "shows"), [(False, False), (True, True)])
def test_a_wall_hides_a_thing_and_low_furniture_does_not(low, shows):
    ctx = context("Go to the chair.")
    show(ctx, seen("chair", 2, 0, 0.9, origin=(2, -4)))
    build_wall(ctx, (1, -1), (1, 1), low)
    field, origin = close_look_at(ctx, "chair"), np.zeros((1, 2))
    assert field.gain_bound(origin)[0, 0] == pytest.approx(0.82)
    assert (field.visible_gain(origin)[0, 0] > 0) == shows


@pytest.mark.parametrize(("reach", "counts"), [(2.5, False), (3.5, True)])
def test_a_close_look_gains_nothing_from_beyond_the_trust_range(reach, counts):
    ctx = context("Go to the bin.", trust_range_m=reach)
    show(ctx, seen("bin", 3, 0, origin=(3, -4)))
    assert (close_look_at(ctx, "bin").gain_bound(np.zeros((1, 2)))[0, 0] > 0) == counts


def test_the_gain_lies_at_the_things_bearing_until_a_picture_of_it_is_in_hand():
    ctx = context("Go to the chair.")
    show(ctx, seen("chair", 0, 2, 0.9, origin=(4, 2)))
    field = close_look_at(ctx, "chair")
    assert BEARINGS[field.by_bearing((0, 0)).nonzero()] == pytest.approx([math.pi / 2])
    assert field.by_bearing((0, 0), [wall_view(yaw=0.0)]).any()
    assert not field.by_bearing((0, 0), [wall_view(yaw=math.pi / 2)]).any()


def test_floor_already_asked_about_gains_nothing_from_that_spot_and_something_from_another():
    ctx = context("Go to the chair.")
    show(ctx, view=wall_view(depth_mm=5000))
    field = search_of(ctx)
    ahead = field.xy[:, 0] > abs(field.xy[:, 1]) + 0.1
    again, elsewhere = field.gain_bound(np.array([[0.2, 0.0], [2.0, 0.0]]))[:, ahead].sum(axis=1)
    assert again == 0 < elsewhere


def doubt_after_looks_from(*spots, walled=False):
    """The stake on a chair that was boxed once, and then faced in vain from each spot."""
    ctx = context("Go to the chair.")
    show(ctx, seen("chair", 2, 0, origin=(-2, 0)))
    if walled:
        build_wall(ctx, (1, -2), (1, 2))
    for x, y in spots:
        view = wall_view(depth_mm=300)
        view.map_from_camera[:2, 3] = x, y
        show(ctx, view=view)
    return search_of(ctx).weights[-1]


def test_a_thing_that_several_close_looks_did_not_settle_is_worth_less_each_time():
    spots = (0.0, -1.0), (0.0, 1.0)
    fresh = doubt_after_looks_from()
    assert doubt_after_looks_from(*spots) == pytest.approx(fresh / 4, rel=0.1)
    assert doubt_after_looks_from((0.0, 0.1), (0.1, 0.0)) == pytest.approx(fresh, rel=0.1)
    through_a_wall = doubt_after_looks_from(*spots, walled=True)
    assert through_a_wall == pytest.approx(doubt_after_looks_from(walled=True), rel=0.1)


def test_a_frontier_opens_little_of_the_floor_that_is_guessed_behind_a_wall():
    ctx = context("Go to the chair.")
    ctx.floor = Occupancy(ctx.settings.robot, (0.0, 0.0))
    ctx.floor.add_scan(
        replace(scan_of_room(), range_max=2.0, ranges=np.full(720, np.inf, np.float32))
    )
    build_wall(ctx, (2.6, -0.9), (2.6, 0.9))
    now = assess(ctx)
    field = search_of(ctx)
    x, y = field.xy.T
    opened = field.frontier_gain(now.costmap.xy[now.stops]).max(axis=0)
    behind, beside = opened[(x > 3) & (abs(y) < 0.8)], opened[(x > 3) & (abs(y) > 2)]
    assert 0 < 2 * behind.max() < beside.min()


def test_what_a_thing_stands_on_does_not_hide_it_unless_it_was_seen_to_be_tall():
    ctx = context("Go to the vase.")
    show(ctx, seen("vase", 2.2, 0, 0.3, bottom=0.7, origin=(-2, 0)))
    build_wall(ctx, (1.5, -1), (1.5, 1))
    assert close_look_at(ctx, "vase").visible_gain(np.zeros((1, 2)))[0, 0] > 0
    ctx.floor._seen_over[ctx.floor.occupied] = -2
    assert close_look_at(ctx, "vase").visible_gain(np.zeros((1, 2)))[0, 0] == 0
