"""The mission's released names do their old work, by their old paths."""

import numpy as np
import pytest
from agent_node.body import Body
from agent_node.budget import Spent, out_of_time
from agent_node.drive import Drive
from agent_node.keep_outs import KeepOut
from agent_node.look import look_around
from agent_node.plan import Plan
from agent_node.policy import Policy
from agent_node.sight import PIXELS_PER_RADIAN, chance_of_noticing
from agent_node.situation import Situation
from agent_node.track import Reading, Track
from support.beliefs import EYE, context, searched, seen, show

from sightline.events import Capture
from sightline.geometry import Pose


def test_a_programs_own_loop_reads_a_plans_kind_from_its_fields():
    ctx = context("Go to the sofa.")
    for origin in (0.0, 0.0), (0.0, 1.0):
        show(ctx, seen("sofa", 2, 0, 0.9, origin=origin))
    policy, spent = Policy(searched(ctx)), Spent(0.0, 0, 6.0)
    plan = policy.decide(Situation(ctx, Pose(0, 0, 0), EYE), spent, [])
    assert (plan.action, plan.look, ctx.step, ctx.trail) == ("approach", None, 1, [(0, 0)])
    assert ctx.binding.things[0].name == "sofa" and ctx.uses("memory")
    policy.drove(Plan("approach", "", plan.route), (0.0, 0.0))
    assert ctx.spent == [tuple(plan.route[-1])]
    plan = policy.decide(Situation(ctx, Pose(1, 0, 0), EYE), spent, [])
    assert (plan.action, plan.route, plan.look, ctx.step) == ("arrive", None, None, 2)


def test_a_plan_is_driven_and_a_look_is_taken():
    ctx = context("Go to the sofa.")
    body = Body(ctx.settings)
    plan = Plan("explore", "", np.linspace((0, 0), (2, 0), 21))
    assert Drive(body, ctx, plan).first_way_point() == pytest.approx((2, 0, 0))
    next(look_around(body, np.ones(72)))
    assert isinstance(body.outbox[-1], Capture)


@pytest.mark.parametrize(("economy", "late"), [(True, True), (False, False)])
def test_the_budget_heeds_its_switch(economy, late):
    now = Situation(context("Go to the sofa.", use_economy=economy), Pose(0, 0, 0), EYE)
    assert out_of_time(now, Spent(590.0, 0, 6.0), None) == late


def test_a_track_and_a_keep_out_need_no_new_argument():
    ctx, box = context("Go to the sofa."), seen("sofa", 2, 0)
    track = Track(Reading(box, box.lift, 1, ("look", 0), PIXELS_PER_RADIAN / 4), None, ctx.floor)
    assert track.belief == pytest.approx(0.831, abs=0.001) and chance_of_noticing(18) == 0.6
    zones = [KeepOut.around(ctx.leg, (track,), p, ctx.floor, ctx.settings) for p in (1.0, 0.9)]
    assert [zone.firm for zone in zones] == [True, False]
