"""What the robot does about its needs, and when it stops."""

import copy
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from support.beliefs import assess, context, next_action, request, searched, seen, show
from support.missions import Trial
from support.sim_worlds import block, room

from agent_node.challenge_base.thing_goal import ChallengeThingGoal, Sidle
from agent_node.objects.evidence import Evidence
from agent_node.place.keeper import Keeper
from agent_node.policy.actions import Look, Travel
from agent_node.policy.attempts import Attempt
from agent_node.policy.decide import decide
from agent_node.policy.goals.thing import ThingGoal

WORLD = room(block("chair", 3, 0, (0.5, 0.5, 0.9)), half=6)


def after_drives_for_evidence(trial):
    return [
        after.action
        for step, after in pairwise(trial.steps)
        if (step.action, step.purpose) == ("explore", "evidence")
    ]


def test_a_need_that_no_look_meets_is_given_up_and_reported(monkeypatch):
    monkeypatch.setattr(Evidence, "lead", 0.0)
    trial = Trial(WORLD, "Go to the chair.", ask_while_driving=False)
    after = after_drives_for_evidence(trial)
    assert set(after) == {"look"} and 4 <= len(after) <= 10
    assert (trial.states, trial.doubts) == (["unsure"], ["no_second_look"])
    assert trial.stopped_from(0) < 1


def test_a_find_is_looked_at_from_other_sides_but_is_done_without_them(monkeypatch):
    monkeypatch.setattr("agent_node.policy.needs.ENOUGH_SIDES", 99)
    trial = Trial(WORLD, "Find the chair.")
    assert 2 <= len(after_drives_for_evidence(trial)) <= 8 and trial.states == ["done"]


@pytest.mark.parametrize(("done_belief", "looks_again"), [(0.8, False), (0.995, True)])
def test_a_remembered_thing_gets_another_look_before_it_is_called_unsure(done_belief, looks_again):
    keeper = Keeper("", pytest.fail)
    Trial(WORLD, "Go to the chair.", keeper=keeper)
    again = Trial(WORLD, "Go to the chair.", keeper=keeper, done_belief=done_belief)
    assert bool(after_drives_for_evidence(again)) == looks_again


def state_of(ctx):
    """All of the belief that a decision could be tempted to change."""
    tracks = [(t.belief, t.sought, t.spots(False)) for t in ctx.memory.tracks()]
    shallow = {name: copy.copy(value) for name, value in vars(ctx).items() if type(value) is list}
    return tracks, shallow, copy.copy(vars(ctx.leg_state)), ctx.floor.revision


@pytest.mark.parametrize("at", [(-3.0, 0.0), (1.9, 0.0)])
@pytest.mark.parametrize(
    "text",
    ["Go to the sofa, avoiding the rug.", "Find the sofa.", "How many sofas are there?"],
)
@pytest.mark.parametrize("at_thing", [ThingGoal, ChallengeThingGoal])
def test_deciding_changes_nothing_and_so_gives_the_same_action_again(text, at, at_thing):
    ctx = context(text, unconfirmed_log_odds=2.5, way_max_m=6)
    show(ctx, seen("sofa", 3, 0, 1.0, origin=(-4, 0)))
    first = next_action(ctx, *at, at_thing=at_thing)
    before = state_of(ctx)
    again = [decide(assess(ctx, *at), at_thing) for _ in range(20)]
    assert state_of(ctx) == before
    assert {(one.name, one.reason) for one in again} == {(first.name, first.reason)}


def test_a_thing_boxed_only_from_afar_is_doubted_when_the_look_is_answered_and_not_before():
    ctx = context("Go to the sofa.", unconfirmed_log_odds=2.5, crop_px=999)
    show(ctx, seen("sofa", 3, 0, 1.0, origin=(-4, 0)))
    (sofa,), believed = searched(ctx).memory.of("sofa"), ctx.memory.of("sofa")[0].belief
    spent = [Attempt(Look("", None, purpose="evidence", things=(sofa,)), 0.0, (2.0, 0.0))] * 12
    look = next_action(ctx, 2.0, 0.0, attempts=spent)
    assert look.purpose == "last_look" and sofa.belief == believed
    broken_off = Attempt(look, 0.0, (2.0, 0.0), interrupted=True)
    assert next_action(ctx, 2.0, 0.0, attempts=[*spent, broken_off]).purpose == "last_look"
    show(ctx, sought=look.things)
    assert sofa.belief < believed / 2


def test_only_a_sidle_that_was_driven_counts_against_the_next():
    ctx = context("Go to the sofa.", **{"robot.kind": "panorama"})
    for origin in (0.0, 0.0), (0.6, 0.0):
        show(ctx, seen("sofa", 3.0, 0, 1.0, origin=origin))
    ctx.floor._scanned[ctx.floor.grid.cells(np.linspace((2.2, -4), (2.2, 4), 200))] = 4
    ctx.floor._seen_over[ctx.floor.grid.cells(np.linspace((2.2, -4), (2.2, 4), 200))] = 1
    ctx.floor.revision += 1

    def after(*attempts):
        return next_action(searched(ctx), 1.15, 0.0, at_thing=ChallengeThingGoal, attempts=attempts)

    assert isinstance(sidle := after(), Sidle)
    assert isinstance(after(*[Attempt(sidle, 0.0, sidle.end, interrupted=True)] * 9), Sidle)
    assert not isinstance(after(*[Attempt(sidle, 0.0, sidle.end)] * 9), Sidle)


def test_after_drives_that_were_not_worth_a_picture_the_search_ends():
    ctx = context("Go to the chair.", use_memory=True)
    show(ctx)
    drive = Travel("", np.array([(0.0, 0.0), (0.1, 0.0)]), purpose="search", then_look=False)
    in_vain = [Attempt(drive, 0.0, drive.end)] * 12
    assert next_action(ctx, attempts=in_vain[:2]).purpose == "search"
    assert next_action(ctx, attempts=in_vain).purpose == "recovery"


def test_a_rival_that_holds_the_answer_open_has_its_crop_asked_about():
    ctx = context("Go to the sofa.")
    for origin in (0.0, 0.0), (0.6, 0.0):
        show(ctx, seen("sofa", 2.5, 0, 1.0, origin=origin))
    show(ctx, seen("sofa", -3.5, 0, 1.0))
    _, far = sorted(searched(ctx).memory.of("sofa"), key=lambda track: -track.centre[0])
    ctx.pending.held[far.best.picture[0]] = request(ctx)
    check = next_action(ctx)
    assert (check.name, check.things) == ("check", (far,))


def test_drives_that_fail_are_tries_even_if_caution_had_cut_them_short():
    ctx = context("Go to the sofa.")
    for origin in (0.0, 0.0), (0.6, 0.0):
        show(ctx, seen("sofa", 3.5, 0, 1.0, origin=origin))
    whole = next_action(searched(ctx))
    part = replace(whole.cut(1.5), risky_route=whole.route, then_look=False)
    assert next_action(ctx, attempts=[Attempt(part, 0.0, part.end)] * 30).purpose == "goal"
    assert next_action(ctx, attempts=[Attempt(part, 0.0, (0.0, 0.0))] * 30).purpose != "goal"
