"""Whole missions that end in an answer."""

import re

import pytest
from support.missions import Trial, at
from support.sim_worlds import block, room, wall

from scorer.metrics.answers import iou
from sightline.events import Control
from sightline.truth.scene import Box

CUP = (0.12, 0.12, 0.14)
TABLE = block("table", 2.2, 0, (0.9, 1.6, 0.75))
CUPS = [block("cup", 2.2, y, CUP, bottom=0.75) for y in (-0.5, 0.0, 0.5)]
DESK, DESK_CUP = block("desk", -2.5, 2, (1.2, 0.6, 0.75)), block("cup", -2.5, 2, CUP, bottom=0.75)
ROOM = room(TABLE, *CUPS, DESK, DESK_CUP, half=4)
CHALLENGE = {"robot.kind": "panorama", "mission.way_max_m": 6, "robot.radius_m": 0.3}


def answer(trial):
    return trial.status.answer.model_dump(exclude={"objects"})


@pytest.mark.parametrize("robot", [{}, CHALLENGE], ids=["rgbd", "panorama"])
def test_a_count_takes_only_those_that_suit_the_clause(robot):
    trial = Trial(ROOM, "How many cups are on the table?", **robot)
    assert (answer(trial), trial.states) == ({"count": 3}, ["done"])
    assert trial.status.reason.startswith("3 found for")


def test_a_chair_behind_a_screen_is_counted():
    chairs = block("chair", -1, 1), block("chair", 3, 0)
    trial = Trial(room(*chairs, wall(2, -1.5, 2, 1.5), half=4), "How many chairs are there?")
    assert answer(trial) == {"count": 2} and len(trial.status.answer.objects) == 2


def test_zero_is_an_answer():
    trial = Trial(room(TABLE, half=3.5), "How many cups are on the table?")
    assert (answer(trial), trial.status.outcome) == ({"count": 0}, "completed")


def test_a_large_count_has_no_cap():
    spots = [(x, y) for x in range(-4, 5) for y in (-4.2, -2.8, -1.4, 1.4, 2.8)]
    cones = [block("traffic cone", x, y, (0.25, 0.25, 0.5)) for x, y in spots]
    trial = Trial(room(*cones, half=5), "How many traffic cones are there?")
    assert answer(trial) == {"count": 45}


@pytest.mark.parametrize(
    ("text", "yes"),
    [
        ("Is there a cup on the desk?", True),
        ("Are there two cups on the desk?", False),
        ("Is there a piano?", False),
    ],
)
def test_is_there(text, yes):
    trial = Trial(ROOM, text)
    assert answer(trial) == {"yes": yes}
    assert ("was searched" in trial.status.reason) != yes


@pytest.mark.parametrize(
    "cut", [{"mission.time_limit_s": 40}, {"meddle": at(25, lambda t: Control(t, "cancel"))}]
)
def test_a_count_that_is_cut_short_says_how_much_was_searched(cut):
    trial = Trial(room(block("chair", 2, 0), half=9), "How many chairs are there?", **cut)
    assert trial.states != ["done"] and "1 " in trial.status.reason
    assert trial.doubts == ["cut_short"]
    assert "of what is in reach was searched" in trial.status.reason


def test_a_find_is_seen_from_several_sides_and_the_robot_ends_beside_it():
    crate = block("crate", 2, 1, (1.0, 0.6, 0.7), yaw=0.5)
    trial = Trial(room(crate, half=4.5), "Where is the crate?")
    box = trial.status.answer.object
    assert iou(Box(0, box.centre, box.size, box.heading, ""), crate) > 0.6
    assert trial.stopped_from(0) < 1
    assert any("another side" in step.reason for step in trial.steps)
    assert re.search(r"on the floor, 2\.[12] m from where the robot started", trial.status.reason)


def test_a_superlative_on_the_landmark_also_picks_among_the_things_on_it():
    world = room(TABLE, *CUPS, block("lamp", 2.2, 2.5, (0.3, 0.3, 1.5)), half=4)
    trial = Trial(world, "Find the cup on the table closest to the lamp.")
    assert trial.status.answer.object.centre[1] == pytest.approx(0.5, abs=0.1)


def test_furthest_from_the_floor_is_the_highest():
    low, high = (block("picture", 2.9, 0, (0.04, 0.6, 0.4), bottom=z) for z in (0.9, 1.7))
    trial = Trial(room(low, high, half=3), "Find the picture furthest from the floor.")
    assert trial.status.answer.object.centre[2] == pytest.approx(1.9, abs=0.1)
