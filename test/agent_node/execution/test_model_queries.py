"""Asking the model while the robot moves."""

import math
from dataclasses import replace
from itertools import pairwise

import pytest
from support.missions import Trial, at, in_turn
from support.sim_worlds import block, room, wall

from agent_node.place.keeper import Keeper
from sightline.events import Answer, BaseResult, Capture, Captured, Control, Goto, Halt, Tick
from sightline.records import Grounding, GroundingRequest, ModelReply

SOFA = room(block("sofa", 4.4, 0, (0.9, 1.8, 0.8)))
TWO_ROOMS = room(block("sofa", 4.5, 3.5, (0.9, 1.8, 0.8)), wall(2, -3, 2, 6), half=6)
TEXT = "Go to the sofa."


class Timed(Trial):
    """It notes when each call was sent and answered."""

    def __init__(self, *arguments, **settings):
        self.answered = {}
        super().__init__(*arguments, **settings)

    def _deliver(self, event):
        if isinstance(event, Answer):
            self.answered[event.reply.request_id] = event.time
        super()._deliver(event)

    @property
    def calls(self):
        asked = ((t, out) for t, out in self.outputs if isinstance(out, GroundingRequest))
        return [(t, self.answered.get(request.id, math.inf)) for t, request in asked]

    @property
    def most_in_flight(self):
        return max(sum(sent <= t < back for sent, back in self.calls) for t, _ in self.calls)

    def moved_in_a_call(self):
        spans = ((round(10 * a), round(10 * b)) for a, b in self.calls if b < math.inf)
        return max(math.dist(self.path[a + 1], self.path[b - 1]) for a, b in spans)


def test_it_drives_while_it_waits_and_so_is_quicker():
    on, off = (Timed(SOFA, TEXT, ask_while_driving=choice) for choice in (True, False))
    assert on.states == off.states == ["done"]
    assert on.moved_in_a_call() > 1 and off.moved_in_a_call() < 0.1
    assert on.most_in_flight > 1 and off.most_in_flight == 1
    assert on.status.mission_seconds < 0.8 * off.status.mission_seconds


def test_the_first_pictures_are_sent_while_it_turns_on():
    trial = Timed(SOFA, TEXT)
    assert trial.calls[0][0] < trial.steps[1].time - 2


@pytest.mark.parametrize("limit", [1, 2])
def test_no_more_calls_are_in_flight_than_the_server_takes(limit):
    trial = Timed(TWO_ROOMS, TEXT, concurrent_calls=limit, call_s=12)
    assert (trial.states, trial.most_in_flight) == (["done"], limit)


def test_after_a_time_out_calls_go_one_at_a_time():
    def time_out(trial, event):
        if not (isinstance(event, Answer) and event.reply.request_id.endswith("/call-1")):
            return [event]
        late = {"error": "no reply in time", "latency_s": 50.0, "attempts": 2}
        return [replace(event, reply=event.reply.model_copy(update=late))]

    trial = Timed(TWO_ROOMS, TEXT, time_out)
    assert any("one at a time" in step.reason for step in trial.steps)
    later = [call for call in trial.calls if call[0] > trial.calls[0][1]]
    assert all(sent >= back for (_, back), (sent, _) in pairwise(later))
    assert len(later) > 1 and trial.states == ["done"]


@pytest.mark.parametrize(("wait_s", "at_once"), [(0.1, True), (5.0, False)])
def test_a_rate_limit_ends_the_overlap_and_a_look_in_parts_does_not(wait_s, at_once):
    def put_off(trial, event):
        if not (isinstance(event, Answer) and event.reply.request_id.endswith("/call-1")):
            return [event]
        part = {"error": "one part is answered", "retry_after_s": wait_s}
        return [replace(event, reply=event.reply.model_copy(update=part))]

    trial = Timed(TWO_ROOMS, TEXT, put_off, call_s=12)
    _, again, *later = (call for call in trial.calls if call[0] >= trial.calls[0][1])
    assert any(sent < back for (_, back), (sent, _) in pairwise([again, *later])) == at_once
    assert later and trial.states == ["done"]


def test_it_does_not_set_off_past_a_possible_keep_out_before_it_is_answered():
    world = room(block("sofa", 4.4, 0, (0.9, 1.8, 0.8)), block("potted plant", 2, 0))
    trial = Timed(world, "Go to the sofa, avoiding the potted plant.", call_s=20)
    assert math.dist(trial.path[0], trial.path[round(10 * trial.calls[0][1]) - 1]) < 0.1
    assert [one.state for one in trial.status.keep_outs] == ["kept"]


def test_with_a_keep_out_it_drives_on_pictured_floor_while_it_waits():
    world = room(block("sofa", 4.4, 0, (0.9, 1.8, 0.8)), block("potted plant", 2, 0))
    trial = Timed(world, "Go to the sofa, avoiding the potted plant.", call_s=20)
    assert trial.moved_in_a_call() > 1 and trial.passed_within(1) > 1.25


def test_an_answer_that_comes_in_a_pause_moves_nothing():
    pause = in_turn(at(7.0, lambda t: Control(t, "pause")), at(30, lambda t: Control(t, "resume")))
    trial = Timed(TWO_ROOMS, TEXT, pause)
    assert any(sent < 7 < back < 30 for sent, back in trial.calls)
    assert trial.sent(Halt, 7, 7) and not trial.sent(Goto, 7.05, 29.95)
    assert trial.states == ["done"]


def test_an_answer_that_comes_during_a_panorama_does_not_break_it_off():
    held = []

    def with_the_next_panorama(trial, event):
        if isinstance(event, Answer) and event.reply.request_id.endswith("/call-1"):
            return []
        if isinstance(event, Captured) and len(trial.sent(Capture)) == 2:
            reply = ModelReply(request_id="sim/call-1", model="m")
            held.append(Answer(event.time, reply, Grounding(request_id="sim/call-1")))
            return [*held, event]
        return [event]

    robot = {"robot.kind": "panorama", "mission.way_max_m": 6, "robot.radius_m": 0.3}
    nook = room(wall(-1.5, 1, 1.5, 1), wall(-1.5, -1, 1.5, -1), wall(-1.5, -1, -1.5, 1), half=7)
    trial = Trial(nook, TEXT, with_the_next_panorama, time_limit_s=20, **robot)
    assert trial.sent(GroundingRequest, held[0].time, held[0].time)
    assert all(capture.image_index == 0 for capture in trial.sent(Capture))


def test_a_success_that_was_meant_for_the_replaced_goal_is_no_failure():
    def stale(trial, event):
        goals = [(t, out) for t, out in trial.outputs if isinstance(out, Goto)]
        drives = [(t, out) for t, out in goals if math.hypot(*out.pose.xy) > 1]
        if isinstance(event, Tick) and drives and abs(event.time - drives[0][0] - 0.3) < 0.01:
            trial.robot.halt(event.time)
            return [event, BaseResult(event.time, drives[0][1].goal, "succeeded")]
        return [event]

    trial = Trial(SOFA, TEXT, stale, ask_while_driving=False)
    first, again = [out.pose.xy for out in trial.sent(Goto) if math.hypot(*out.pose.xy) > 1][:2]
    assert again == first and trial.states == ["done"]
    assert not any("reported success" in step.reason for step in trial.steps)


def test_being_sent_to_where_it_is_parked_takes_one_call():
    keeper, near = Keeper("", pytest.fail), room(block("sofa", 1.3, 0, (0.9, 1.8, 0.8)), half=3)
    Trial(near, TEXT, keeper=keeper)
    again = Trial(near, TEXT, keeper=keeper)
    assert (again.states, again.status.model_calls) == (["done"], 1)
