import pytest
from support.beliefs import assess, context, request, seen, show, sighting

from agent_node.belief.budget import Spent
from agent_node.policy.actions import Look
from agent_node.policy.attempts import Attempt, AttemptLog
from grounding_node.vlm.prompt import SIGHTINGS_BLOCK, VISITED_BLOCK, question
from sightline.records import LegReport
from sightline.spatial.rigid import Rigid

THREE_LEGS = (
    "Go to the nightstand with a clock on it, then pass by the sofa, "
    "and stop at the trash can closest to the fridge, avoiding the piano."
)


def finish(ctx):
    ctx.finish_leg(LegReport(kind=ctx.leg.kind, text=ctx.leg.text, state="done"), (0.0, 0.0))


def names(wanted):
    return [one.name for one in wanted]


@pytest.mark.parametrize("policy", ["baseline", "full"])
def test_a_step_is_shown_its_own_leads_and_searches_only(policy):
    ctx = context(THREE_LEGS, policy=policy)
    leads = [sighting(3, "trash can", 4, 1, "a bin by a fridge"), sighting(2, "sofa", 2, -3)]
    show(ctx, sightings=leads, here="a kitchen")
    assert (request(ctx).visited, request(ctx).leads) == (("a kitchen",), ())
    first = question(request(ctx))
    finish(ctx)
    finish(ctx)
    third = request(ctx)
    assert (third.visited, third.leads, len(third.done)) == ((), ("a bin by a fridge",), 2)
    to_go, been = (block.partition("{")[0] for block in (SIGHTINGS_BLOCK, VISITED_BLOCK))
    assert been in first and "a kitchen" in first.partition(been)[2] and to_go not in first
    asked = question(third)
    assert "a bin by a fridge" in asked.partition(to_go)[2]
    assert been not in asked and "a kitchen" not in asked


def test_the_full_policy_asks_for_keep_outs_and_later_anchors_from_the_first_look():
    asked = request(context(THREE_LEGS))
    assert names(asked.candidates) == ["nightstand"]
    assert names(asked.anchors) == ["clock", "piano"]
    assert [names(step.wanted) for step in asked.later] == [["sofa"], ["trash can", "fridge"]]


def test_the_baseline_asks_about_this_step_and_later_targets():
    asked = request(context(THREE_LEGS, policy="baseline"))
    assert names(asked.anchors) == ["clock"]
    assert [names(step.wanted) for step in asked.later] == [["sofa"], ["trash can"]]


def test_sightings_can_be_switched_off():
    assert request(context(THREE_LEGS, use_sightings=False)).later == ()


@pytest.mark.parametrize(("policy", "remembered"), [("full", 1), ("baseline", 0)])
def test_only_the_full_policy_remembers_an_object_into_the_next_leg(policy, remembered):
    ctx = context("Go to the sofa, then go to the table near the sofa.", policy=policy)
    show(ctx, seen("sofa", 2, 0))
    finish(ctx)
    assert len(ctx.memory.of("sofa")) == remembered


def test_a_binding_needs_a_close_look_during_its_own_leg():
    ctx = context("Go to the sofa and stop at the bin.")
    show(ctx, sightings=[sighting(2, "bin", 1.5, 0)])
    finish(ctx)
    (track,) = ctx.memory.of("bin")
    assert not assess(ctx).trusted(track)
    show(ctx, seen("bin", 1.5, 0, origin=(-4, 0)))
    assert not assess(ctx).trusted(track)
    show(ctx, seen("bin", 1.5, 0))
    assert assess(ctx).trusted(track)


def test_a_box_with_no_depth_gives_a_direction_and_no_thing():
    ctx = context("Go to the sofa.")
    show(ctx, seen("sofa", 0, 9, lift=None))
    assert ctx.memory.of("sofa") == []
    now = assess(ctx)
    hope = now.choice(ctx.leg).unseen["sofa"]
    x, y = now.costmap.xy[hope.argmax()]
    assert abs(x) < 1 and y > 3


def test_a_jump_in_localisation_drops_what_the_leg_had_tried_and_not_its_time():
    ctx, log = context("Go to the sofa."), AttemptLog()
    ctx.adopt([], None, Spent(seconds=12.0))
    log.add(ctx.leg_state, Attempt(Look.all_round(""), 12.0, (0.0, 0.0)))
    assert log.of(ctx.leg_state).attempts
    ctx.lose_bearings((2.0, 0.0), Rigid())
    assert not log.of(ctx.leg_state).attempts and ctx.leg_state.spent_before.seconds == 12
