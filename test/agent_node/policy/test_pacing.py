"""How a drive is changed by floor that may hide a keep-out."""

import numpy as np
import pytest
import shapely
from support.beliefs import assess, build_wall, context, searched, seen, show

from agent_node.planning import exposure
from agent_node.policy.actions import Travel
from agent_node.policy.pacing import with_caution


def hide(ctx, name, region):
    for layer in ctx.coverage._left(name):
        layer[ctx.floor.grid.cells_in(region)] = 1 / 3


def cautious(ctx, start, end, calls=0):
    """The route as planned, and what caution makes of it."""
    now = assess(ctx, *start, calls=calls)
    travel = Travel("", now.costmap.route(int(now.costmap.vertex_at(end))))
    return travel.route, with_caution(now, [], travel)


@pytest.mark.parametrize("side", [1, -1])
def test_a_route_goes_wide_of_what_may_stand_behind_a_jamb_even_with_no_calls_left(side):
    ctx = searched(context("Go to the sofa, avoiding the chairs."))
    build_wall(ctx, (1, -5), (1, -0.6))
    build_wall(ctx, (1, 0.6), (1, 5))
    hide(ctx, "chair", shapely.box(1.1, side * 1.2, 1.6, side * 2.5))
    calls, chair = ctx.settings.mission.max_model_calls, shapely.Point(1.3, side * 1.4)
    planned, travel = cautious(ctx, (0, 0), (3.5, side * 2.5), calls)
    assert shapely.LineString(planned).distance(chair) < 1.1
    assert shapely.LineString(travel.route).distance(chair) > 1.4
    assert np.allclose(travel.route[[0, -1]], planned[[0, -1]])


def test_a_gap_whose_other_end_may_have_been_missed_is_looked_at_from_a_new_spot_first():
    ctx = searched(context("Go to the sofa, without passing between the chair and the lamp."))
    build_wall(ctx, (0.4, 1.3), (0.8, 1.3), low=True)
    show(ctx, seen("chair", 0.6, -1.2, 0.5, role="anchor"))
    hide(ctx, "lamp", shapely.Point(0.6, 1.3).buffer(0.6))
    ctx.coverage._taken["lamp"] = [(0.0, 0.0, 1.0, 1.0)]  # it has been faced from here
    _, peek = cautious(ctx, (0, 0), (3, 0))
    assert (peek.name, peek.purpose) == ("explore", "keep_out") and peek.route[:, 0].max() < 0.5


@pytest.mark.parametrize(("end", "met"), [((1.0, 0.0), True), ((-1.0, 0.0), False)])
def test_from_beside_a_gap_only_to_cross_it_is_a_risk(end, met):
    ends = np.array([[0.1, -1.0]]), np.array([[0.1, 1.0]])
    assert exposure.to_gaps(np.linspace((0, 0), end, 6), *ends).any() == met
