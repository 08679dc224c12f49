"""Everyday instructions, driven in small rooms and judged from where the robot really went."""

import math
from itertools import pairwise

import pytest
from support.missions import Trial, at, in_turn
from support.sim_worlds import block, room, wall

from sightline.events import Control, Tick
from sightline.geometry import Pose, wrap

EMPTY = room(half=3.0)
# A doorway ahead, and another on the right.
DOORS = (wall(2, -4, 2, 0), wall(2, 0.9, 2, 4), wall(-4, -2, -1, -2), wall(0, -2, 2, -2))


def end(trial):
    return trial.robot.body.pose


@pytest.mark.parametrize(
    ("text", "x", "y", "degrees"),
    [
        ("Turn right.", 0, 0, -90),
        ("Turn left 20 degrees.", 0, 0, 20),
        ("Go back 1 m.", -1, 0, 0),
        ("Go forward 20 cm, turn left, and go forward 1.5 m.", 0.2, 1.5, 90),
    ],
)
def test_a_move_is_exact_and_asks_the_model_nothing(text, x, y, degrees):
    trial = Trial(EMPTY, text)
    assert (set(trial.states), trial.status.model_calls) == ({"done"}, 0)
    assert math.dist(end(trial).xy, (x, y)) < 0.15
    assert abs(wrap(end(trial).yaw - math.radians(degrees))) < 0.15


def test_a_full_turn_is_made_and_not_skipped():
    yaws = []

    def watch(trial, event):
        yaws.append(end(trial).yaw)
        return [event]

    assert Trial(EMPTY, "Turn right 360 degrees.", watch).states == ["done"]
    turned = sum(wrap(after - before) for before, after in pairwise(yaws))
    assert turned == pytest.approx(-math.tau, abs=0.15)


def test_a_move_that_a_wall_cuts_short_is_missed_and_takes_no_way_round():
    trial = Trial(room(wall(2, -1, 2, 1), half=4.0), "Go forward 3 m.")
    assert trial.states == ["missed"]
    assert 1.0 < end(trial).x < 1.8 and abs(end(trial).y) < 0.2
    assert trial.robot.body.collisions == 0


def test_a_move_goes_round_a_keep_out_and_counts_from_before_the_look():
    world = room(block("stool", 0, 2.2), half=5.5)
    trial = Trial(world, "Turn left and go forward 4.5 m, avoiding the stool.")
    assert trial.states == ["done", "done"]
    assert math.dist(end(trial).xy, (0, 4.5)) < 0.35 and trial.passed_within(0) > 1.0


def test_a_pause_neither_shortens_a_wait_nor_lengthens_a_move():
    pauses = [at(t, lambda t, v=v: Control(t, v)) for t, v in ((2, "pause"), (4, "resume"))]
    assert Trial(EMPTY, "Wait 5 s.", in_turn(*pauses)).status.mission_seconds == pytest.approx(
        5, abs=0.5
    )
    assert end(Trial(EMPTY, "Go forward 2 m.", in_turn(*pauses))).x == pytest.approx(2, abs=0.15)


def test_a_move_is_not_claimed_across_a_jump_in_localisation():
    def jump(trial, event):
        if isinstance(event, Tick) and event.time > 1.5:
            return [Tick(event.time, Pose(event.pose.x - 1.5, event.pose.y, event.pose.yaw))]
        return [event]

    assert Trial(EMPTY, "Go forward 2 m.", jump).states == ["missed"]


@pytest.mark.parametrize(
    ("back", "spot"), [("come back", (0, 0)), ("go back to where you were", (1.5, 0))]
)
def test_the_way_back(back, spot):
    trial = Trial(EMPTY, f"Go forward 1.5 m, go left 1.5 m, wait 1 s, and {back}.")
    assert set(trial.states) == {"done"}
    assert math.dist(end(trial).xy, spot) < 0.4


def test_with_no_earlier_errand_coming_back_is_in_doubt():
    trial = Trial(EMPTY, "Come back.")
    assert (trial.states, trial.doubts) == (["unsure"], ["unknown_start"])


def test_a_base_that_cannot_turn_on_the_spot_says_so_and_still_sets_off_that_way():
    alone = Trial(EMPTY, "Turn left.", **{"robot.kind": "panorama"})
    assert (alone.states, alone.doubts) == (["missed"], ["cannot_turn"])
    trial = Trial(EMPTY, "Turn left and go forward 1.5 m.", **{"robot.kind": "panorama"})
    assert (trial.states, trial.doubts) == (["unsure", "done"], ["cannot_turn"])
    assert math.dist(end(trial).xy, (0, 1.5)) < 0.25


def test_it_stops_between_two_things():
    trial = Trial(
        room(block("chair", 2, 1.3), block("bin", 2, -1.3), half=3.5),
        "Stop between the chair and the bin.",
    )
    assert trial.states == ["done"]
    assert math.dist(end(trial).xy, (2, 0)) < 0.6


@pytest.mark.parametrize(
    ("text", "spot"),
    [
        ("Go through the doorway.", (3, 0.45)),
        ("Go through the door on the right.", (-0.5, -3)),
        ("Turn right and stop in the doorway.", (-0.5, -2)),
    ],
)
def test_a_doorway_is_found_in_the_map(text, spot):
    trial = Trial(room(*DOORS, half=4.0), text)
    assert set(trial.states) == {"done"}
    assert math.dist(end(trial).xy, spot) < 0.5


def test_a_room_with_no_doorway_has_none_to_go_through():
    trial = Trial(room(half=2.0), "Go through the doorway.", **{"mission.time_limit_s": 90})
    assert trial.states == ["missed"]


def test_a_pass_that_ends_the_instruction_goes_beyond_the_thing():
    trial = Trial(room(block("sofa", 2, 1), half=4.0), "Walk past the sofa.")
    assert trial.states == ["done"]
    assert end(trial).x > 2.0 and trial.passed_within(0) < 1.0


@pytest.mark.parametrize(
    ("which", "state"), [("every chair", "done"), ("all four chairs", "missed")]
)
def test_every_instance_is_visited_and_counted(which, state):
    chairs = [block("chair", x, y) for x, y in ((2, 2), (-2, 2), (2, -2))]
    trial = Trial(room(*chairs, half=3.0), f"Visit {which}.")
    assert trial.states == [state]
    assert "visited 3 of the 3" in trial.status.legs[0].reason
    assert max(map(trial.passed_within, range(3))) < 1.0
