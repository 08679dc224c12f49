from dataclasses import replace

import numpy as np
import pytest
import shapely
from support.beliefs import assess, build_wall, context, searched, seen, show

from agent_node.planning.costmap import CostMap
from agent_node.planning.keep_out_audit import KeepOutAudit
from agent_node.planning.keep_outs import KeepOut


def test_a_zone_allows_for_the_side_of_its_thing_that_was_not_seen():
    """Only the front edge of a table, 1.2 m long, has been seen, at x = 3."""
    ctx = context("Go to the sofa, avoiding the table.")
    table = seen("table", 3, 0, size=1.2, role="anchor")
    edge = table.lift.model_copy(update={"outline": ((3, -0.6), (3, 0.6)), "top": 0.7})
    show(ctx, table.model_copy(update={"lift": edge}))
    (zone,) = assess(searched(ctx)).keep_outs
    pad = ctx.settings.mission.keep_out_m
    assert zone.region.contains(shapely.Point(3.4 + pad, 0))
    assert not zone.region.contains(shapely.Point(2.6 - pad, 0))


@pytest.mark.parametrize(("end", "is_the_table"), [(0.8, True), (2.5, False)])
def test_a_zone_takes_in_the_part_of_its_thing_that_only_the_map_shows(end, is_the_table):
    """The box ends at y = 0.4. An obstacle that goes on and on is some other furniture."""
    ctx = context("Go to the sofa, avoiding the table.")
    show(ctx, seen("table", 3, 0, size=0.8, role="anchor", origin=(1, 0)))
    build_wall(ctx, (3, -0.4), (3, end), low=True)
    (zone,) = assess(searched(ctx)).keep_outs
    beyond = shapely.Point(3, 0.7 + ctx.settings.mission.keep_out_m)
    assert zone.region.contains(beyond) == is_the_table


def test_a_table_whose_front_alone_was_boxed_is_as_deep_as_its_obstacle():
    ctx = context("Go to the sofa, avoiding the table.")
    for x in np.arange(1.05, 2.1, 0.1):
        build_wall(ctx, (x, -0.65), (x, 0.65), low=True)
    for origin in [(-1, 0), (-1, -1)]:
        table = seen("table", 1, 0, size=1.4, role="anchor", origin=origin)
        edge = table.lift.model_copy(update={"outline": ((1, -0.7), (1, 0.7)), "top": 0.7})
        show(ctx, table.model_copy(update={"lift": edge}))
    assert audited(searched(ctx), (3.0, -2.0), (3.0, 2.0)) == "entered"


def test_a_plural_is_not_kept_if_unsearched_floor_was_passed():
    def report(ctx):
        now, track = assess(ctx), [(0.1 * step, 0.0) for step in range(35)]
        zones, audit = now.keep_outs, KeepOutAudit(ctx.instruction.keep_outs, ctx.settings)
        (one,) = audit.reports(zones, track, ctx.floor, now.hazards.passed_unseen(track))
        return one.state, one.reason

    ctx = context("Go to the sofa, avoiding the rugs.")
    for origin in [(0, 0), (0, -1)]:
        show(ctx, seen("rug", -3, -3, 0.9, role="anchor", origin=origin))
    state, reason = report(ctx)
    assert state == "unseen" and "chance that it passed one that was not" in reason
    assert report(searched(ctx)) == ("kept", "")


@pytest.mark.parametrize(("chance", "state"), [(0.1, "kept"), (0.3, "unseen")])
def test_a_plural_is_kept_with_no_more_doubt_than_an_arrival_may_have(chance, state):
    ctx = context("Go to the sofa, avoiding the rugs.")
    for origin in [(0, 0), (0, -1)]:
        show(ctx, seen("rug", -3, -3, 0.9, role="anchor", origin=origin))
    (rugs,) = keep_outs = ctx.instruction.keep_outs
    audit = KeepOutAudit(keep_outs, ctx.settings)
    (report,) = audit.reports(assess(ctx).keep_outs, [(0.0, 0.0)], ctx.floor, {rugs: chance})
    assert report.state == state


def test_a_keep_out_that_may_be_another_thing_is_kept_only_with_that_doubt():
    def report(ctx):
        audit = KeepOutAudit(ctx.instruction.keep_outs, ctx.settings)
        (one,) = audit.reports(assess(ctx).keep_outs, [(0.0, 0.0), (0.1, 0.0)], ctx.floor, {})
        return one.state, one.reason

    ctx = context("Go to the sofa, avoiding the chair closest to the window.")
    show(ctx, seen("chair", -3, -3, 0.9, role="anchor"))
    state, reason = report(ctx)
    assert state == "kept" and "if it is one that was seen" in reason
    for origin in [(0, 0), (0, -1)]:
        boxes = ("chair", -3, -3, 0.9), ("window", -4, -3, 0.9, 1.0)
        show(ctx, *(seen(*box, role="anchor", origin=origin) for box in boxes))
    assert report(searched(ctx)) == ("kept", "")


def test_a_thing_that_was_seen_from_both_sides_of_a_wall_is_barred_on_both():
    ctx = context("Go to the sofa, avoiding the chair.")
    build_wall(ctx, (2, -4), (2, 4))
    show(ctx, seen("chair", 2, 0, 0.5, role="anchor", origin=(0.5, 0)))
    (chair,) = ctx.memory.of("chair")
    (zone,) = assess(searched(ctx)).keep_outs
    assert zone.region.contains(shapely.Point(1, 0))
    assert not zone.region.contains(shapely.Point(3, 0))
    chair.add(replace(chair.best, detection=seen("chair", 2, 0, 0.5, origin=(3.5, 0))))
    (zone,) = assess(ctx).keep_outs
    assert zone.region.contains(shapely.MultiPoint([(1, 0), (3, 0)]))


@pytest.mark.parametrize(("origin", "wider"), [((2, 0), False), ((-4.5, 0), True)])
def test_a_glimpse_from_afar_is_given_the_room_of_a_whole_thing(origin, wider):
    ctx = context("Go to the sofa, avoiding the table.")
    show(ctx, seen("table", 3, 0, 0.2, bottom=0.5, role="anchor", origin=origin))
    (zone,) = assess(searched(ctx)).keep_outs
    assert zone.region.contains(shapely.Point(3, 0.3 + ctx.settings.mission.keep_out_m)) == wider


def test_a_robot_that_finds_itself_too_near_steps_out_before_it_goes_on():
    ctx = context("Go to the sofa, avoiding the chair.")
    for origin in [(0, 0), (0, -1)]:
        show(ctx, seen("chair", 2, 0, 0.5, role="anchor", origin=origin))
    build_wall(ctx, (-1, -2.3), (4.5, -2.3))  # so that there is no keeping wide of the zone
    now = assess(searched(ctx), 1.8, -1.3)
    (zone,) = now.keep_outs
    route = shapely.LineString(now.costmap.route(int(now.costmap.vertex_at((4.3, -1.0)))))
    way_out = zone.region.exterior.distance(shapely.Point(1.8, -1.3))
    assert 0 < (route & zone.region).length < 2 * way_out


@pytest.mark.parametrize("pictured", [False, True])
def test_an_obstacle_that_only_the_scan_has_met_is_not_passed_without_a_look(pictured):
    """All the floor round it has been searched."""
    ctx = searched(context("Go to the sofa, avoiding the crates."))
    build_wall(ctx, (2.5, 1), (3.2, 1))
    if not pictured:
        for layer in ctx.coverage._left("crate"):
            layer[ctx.floor.grid.cells(np.linspace((2.5, 1), (3.2, 1)))] = 1 / 3
    route = np.linspace((0, 0), (3.2, 0), 33)
    assert (assess(ctx).hazards.safe_length(route) > 3.2) == pictured


@pytest.mark.parametrize(("low", "passes"), [(False, True), (True, False)])
def test_one_picture_clears_a_wall_but_not_furniture(low, passes):
    ctx = searched(context("Go to the sofa, avoiding the chairs."))
    build_wall(ctx, (2.5, 1), (3.0, 1), low)
    beside = ctx.floor.grid.cells_in(shapely.Point(2.75, 1).buffer(0.7))
    for layer in ctx.coverage._left("chair"):
        layer[beside] = 0.08
    route = np.linspace((0, 0), (3.2, 0), 33)
    assert (assess(ctx).hazards.safe_length(route) > 3.2) == passes


@pytest.mark.parametrize(("looks", "state"), [(1, "unseen"), (4, "kept")])
def test_a_rival_that_was_entered_is_cleared_only_by_a_thing_that_is_well_seen(looks, state):
    ctx = context("Go to the sofa, avoiding the chair closest to the window.")
    show(ctx, seen("chair", 2, 0, 0.9, role="anchor"))
    for origin in [(-1, -3), (-2, -1), (-4, -1), (-1, -4)][:looks]:
        boxes = ("chair", -3, -3, 0.9), ("window", -4, -3, 0.9, 1.0)
        show(ctx, *(seen(*box, role="anchor", origin=origin) for box in boxes))
    ctx.avoid = assess(searched(ctx)).keep_outs
    assert audited(ctx, (0, 0), (1.5, 0)) == state


@pytest.mark.parametrize(("missed", "state"), [(False, "entered"), (True, "unseen")])
def test_a_thing_that_is_missed_as_often_as_it_is_boxed_raises_no_alarm(missed, state):
    ctx = context("Go to the sofa, avoiding the chairs.")
    show(ctx, seen("chair", 2, 0, 0.9, role="anchor"))
    if missed:
        ctx.memory.of("chair")[0].miss((2.0, 2.0), 0.5)
    assert audited(searched(ctx), (0, 0), (1.5, 0)) == state


def test_a_located_keep_out_that_is_then_mostly_missed_is_only_possible():
    ctx = context("Go to the sofa, avoiding the chair.")
    show(ctx, seen("chair", 2, 0, 0.9, role="anchor"))
    (zone,) = ctx.avoid = assess(searched(ctx)).keep_outs
    assert zone.firm
    for y in 1, 2, 3:
        zone.things[0].miss((0.0, y), 0.1)
    (zone,) = assess(ctx).keep_outs
    assert not zone.firm and zone.chance > 0.3


def test_a_possible_zone_that_bars_the_only_way_is_passed_at_its_rim():
    ctx = context("Go to the sofa, avoiding the chair.")
    build_wall(ctx, (-5, 1.75), (5, 1.75))
    build_wall(ctx, (-5, -0.6), (5, -0.6))
    show(ctx, seen("chair", 2, 0, 0.5, role="anchor"))
    (chair,) = ctx.memory.of("chair")
    zone = KeepOut.around(ctx.instruction.keep_outs[0], (chair,), 0.3, ctx.floor, ctx.settings)
    costmap = CostMap(
        ctx.floor, ctx.settings.robot, (0.0, 0.5), [zone], crossed=(), wary=False, refusals=()
    )
    route = shapely.LineString(costmap.route(int(costmap.vertex_at((4.3, 0.5)))))
    assert route.intersects(zone.region) and route.distance(chair.footprint) > 1.05


def test_the_destination_is_no_rival_for_a_keep_out_of_the_same_noun():
    ctx = context("Go to the chair next to the desk, avoiding the chair next to the lamp.")
    boxes = ("chair", 3, 3), ("desk", 4, 3), ("chair", -3, -3), ("lamp", -4, -3)
    show(ctx, *(seen(*box, 0.9) for box in boxes))
    assert len(assess(searched(ctx)).keep_outs) == 2
    ctx.leg_state.binding = assess(ctx).best
    (zone,) = assess(ctx).keep_outs
    assert zone.region.contains(shapely.Point(-3, -3))


def rug(x, y, size, origin):
    box = seen("rug", x, y, size, role="anchor", origin=origin)
    return box.model_copy(
        update={"lift": box.lift.model_copy(update={"top": 0.01, "height": 0.01})}
    )


@pytest.mark.parametrize(("y", "state"), [(1.3, "entered"), (1.7, "unseen"), (2.0, "kept")])
def test_a_rug_may_reach_further_than_it_was_seen_to(y, state):
    ctx = context("Go to the sofa, avoiding the rug.")
    for origin in [(1, 0), (1, -1)]:
        show(ctx, rug(2, 0, 0.6, origin))
    (zone,) = assess(searched(ctx)).keep_outs
    assert zone.region.contains(shapely.Point(2, 1.85))
    assert audited(ctx, (0.0, y), (4.0, y)) == state


def test_to_pass_just_outside_a_rugs_zone_is_not_known_to_have_kept_it():
    ctx = context("Go to the sofa, avoiding the rug.")
    for origin in [(0, 0), (0, -1)]:
        show(ctx, rug(2, 0, 2.0, origin))
    (zone,) = assess(searched(ctx)).keep_outs
    just_clear = zone.region.bounds[3] + 0.02
    assert audited(ctx, (0.0, just_clear), (4.0, just_clear)) == "unseen"
    assert audited(ctx, (0.0, just_clear + 0.3), (4.0, just_clear + 0.3)) == "kept"


def audited(ctx, *track):
    audit, zones = KeepOutAudit(ctx.instruction.keep_outs, ctx.settings), assess(ctx).keep_outs
    (report,) = audit.reports(zones, np.linspace(*track, 30).tolist(), ctx.floor, {})
    return report.state


@pytest.mark.parametrize(("y", "state"), [(0.0, "entered"), (1.9, "kept")])
def test_to_pass_a_tall_thing_on_the_far_side_of_its_wall_is_no_entry(y, state):
    ctx = context("Go to the sofa, avoiding the fridge.")
    build_wall(ctx, (-4, 1.3), (4, 1.3))
    for origin in [(0, 0), (0, -1)]:
        fridge = seen("fridge", 2, 1, 0.4, role="anchor", origin=origin)
        tall = fridge.lift.model_copy(update={"top": 1.8, "height": 1.8})
        show(ctx, fridge.model_copy(update={"lift": tall}))
    assert audited(searched(ctx), (0.0, y), (4.0, y)) == state


@pytest.mark.parametrize(("y", "state"), [(0.1, "entered"), (0.25, "kept")])
def test_a_region_is_entered_as_soon_as_any_of_the_body_is_in_it(y, state):
    ctx = context("Go to the sofa, avoiding the lab.")
    lab = KeepOut.of_room(ctx.instruction.keep_outs[0], shapely.box(1, -2, 3, 0), 1, [(0, 1)], 0.2)
    audit, track = KeepOutAudit(ctx.instruction.keep_outs, ctx.settings), [(0, y), (2, y), (4, y)]
    assert audit.reports([lab], track, ctx.floor, {})[0].state == state
