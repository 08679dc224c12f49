"""The loop: starting the next leg while the model confirms the last, and what it logs."""

import math
from dataclasses import replace

import numpy as np
from support.beliefs import assess, context, seen, show
from support.missions import Trial, at, in_turn
from support.sim_worlds import block, room

from agent_node.policy.actions import Travel
from agent_node.policy.goals.goal import Arrived
from agent_node.policy.goals.kinds import goal_of
from agent_node.policy.goals.thing import ThingGoal
from sightline.events import Answer, Control, Goto, Tick
from sightline.records import Status

CHAIR, SOFA = 0, 1
ROOM = room(block("chair", 4.2, 0, (0.5, 0.5, 0.9)), block("sofa", -4.3, 0, (0.9, 1.8, 0.8)))
TEXT = "Go to the chair, then go to the sofa."
SLOW = {"call_s": 20}


def went_on(trial):
    return next(step for step in trial.steps if "going on while" in step.reason)


def arrival(trial, leg):
    return next(step for step in trial.steps if (step.leg, step.action) == (leg, "arrive"))


def position_at(trial, seconds):
    return trial.path[round(10 * seconds)]


def test_it_leaves_before_the_verdict_which_is_given_for_where_it_arrived():
    trial = Trial(ROOM, TEXT, **SLOW)
    left, verdict = went_on(trial), arrival(trial, 1)
    assert trial.states == ["done", "done"]
    assert left.leg == 2 and left.time < verdict.time
    assert verdict.pose == left.pose
    assert math.dist(position_at(trial, verdict.time), left.pose.xy) > 2
    assert trial.passed_within(CHAIR) < 0.9 and trial.stopped_from(SOFA) < 0.9


def test_the_leg_is_active_until_its_verdict():
    trial = Trial(ROOM, TEXT, **SLOW)
    before = trial.sent(Status, 1.0, arrival(trial, 1).time - 0.05)
    assert {tuple(leg.state for leg in status.legs) for status in before} == {("active", "pending")}


def test_it_turns_back_if_the_answer_does_not_confirm_the_thing():
    left = went_on(Trial(ROOM, TEXT, **SLOW)).time

    def miss_the_chair(trial, event):
        if isinstance(event, Answer) and left < event.time < left + 20.5:
            boxes = tuple(box for box in event.grounding.candidates if box.name != "chair")
            return [
                replace(event, grounding=event.grounding.model_copy(update={"candidates": boxes}))
            ]
        return [event]

    trial = Trial(ROOM, TEXT, miss_the_chair, **SLOW)
    back = next(step for step in trial.steps if "up again" in step.reason)
    assert back.leg == 1 and back.time < arrival(trial, 1).time
    assert max(x for x, _ in trial.path[round(10 * back.time) :]) > 1.5
    assert trial.states[0] != "missed" and trial.stopped_from(SOFA) < 0.9


def test_a_cancel_meanwhile_leaves_the_leg_unconfirmed():
    cancel = round(went_on(Trial(ROOM, TEXT, **SLOW)).time + 4, 1)
    trial = Trial(ROOM, TEXT, at(cancel, lambda t: Control(t, "cancel")), **SLOW)
    assert (trial.status.outcome, trial.states) == ("cancelled", ["missed", "pending"])
    assert not trial.sent(Goto, cancel + 0.05)


def test_a_pause_meanwhile_drops_the_answers_so_the_thing_is_confirmed_again():
    pause = round(went_on(Trial(ROOM, TEXT, **SLOW)).time + 4, 1)
    meddle = in_turn(
        at(pause, lambda t: Control(t, "pause")), at(pause + 30, lambda t: Control(t, "resume"))
    )
    trial = Trial(ROOM, TEXT, meddle, **SLOW)
    assert not trial.sent(Goto, pause + 0.05, pause + 29.95)
    assert arrival(trial, 1).time > pause + 30 + 20
    assert trial.states == ["done", "done"]


def test_it_stays_for_the_verdict_before_a_move_that_begins_from_there():
    trial = Trial(ROOM, "Go to the chair, then turn left.", **SLOW)
    assert trial.states == ["done", "done"]
    assert not any("going on" in step.reason for step in trial.steps)
    assert trial.stopped_from(CHAIR) < 0.9


def test_it_does_not_go_back_to_a_thing_that_it_has_passed_unless_it_is_to_end_there():
    def next_move(text):
        ctx = context(text)
        for x in np.arange(0, 4, 0.1):
            ctx.move((x, 0.0))
        show(ctx, seen("chair", 1, 0.8, 0.9))
        now = assess(ctx, 4.0, 0.0)
        goal = goal_of(now, now.best, ThingGoal)
        return type(goal.next_move()), goal.notes()

    assert next_move(TEXT) == (Arrived, ["the robot was beside it earlier in this leg"])
    assert next_move("Go to the chair.") == (Travel, [])


def test_a_wait_keeps_its_end_across_a_bad_pose():
    def jump(trial, event):
        if isinstance(event, Tick) and event.time > 25:
            return [Tick(event.time, event.pose._replace(x=event.pose.x + 2))]
        return [event]

    trial = Trial(room(half=3.0), "Wait 30 seconds.", jump)
    assert trial.states == ["done"] and trial.status.mission_seconds < 32


def test_no_number_of_pauses_makes_a_wait_fail():
    verbs = ((t, "pause" if t % 2 else "resume") for t in range(1, 41))
    pauses = [at(t, lambda t, verb=verb: Control(t, verb)) for t, verb in verbs]
    assert Trial(room(half=3.0), "Wait 30 seconds.", in_turn(*pauses)).states == ["done"]
