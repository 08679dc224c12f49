"""Several missions on one place."""

import math
from dataclasses import replace

import pytest
import shapely
from support.places import CHAIRS, HOME, PIANO, SOFA, WALLS, errand, first_errand, known_home
from support.sim_worlds import block, room

from agent_node.place.editing import with_names
from agent_node.place.store import Store
from sightline.place import Name

YEAR_S = 365 * 24 * 3600


@pytest.fixture
def known(tmp_path):
    return known_home(tmp_path)


def nouns(folder):
    return [thing.noun for thing in Store(folder).read().things]


def test_the_second_time_it_drives_straight_there_under_another_name(known):
    again = errand(known, "Go to the couch.")
    assert again.states == ["done"] and again.stopped_from(0) < 1
    assert again.steps[0].action == "approach"
    assert again.status.model_calls <= 2
    assert again.status.mission_seconds < 0.6 * first_errand()[0].status.mission_seconds
    assert nouns(known).count("sofa") == 1


def test_a_new_errand_profits_from_what_was_seen_in_passing(known):
    trial = errand(known, "Go to the nearest chair.")
    assert trial.steps[0].action == "approach" and trial.states == ["done"]


def test_a_thing_that_has_moved_is_looked_for_where_it_was_and_then_elsewhere(known):
    world = room(replace(SOFA, center=(-3.4, 3, 0.4)), PIANO, *CHAIRS, *WALLS, half=4)
    trial = errand(known, "Go to the sofa.", world)
    assert max(x for x, _ in trial.path) > 2
    assert trial.states == ["done"] and trial.stopped_from(0) < 1
    assert "is gone from there" in trial.status.legs[0].reason
    (sofa,) = [thing for thing in Store(known).read().things if thing.noun == "sofa"]
    assert sofa.position[0] < -2.5


def test_a_thing_that_was_removed_is_reported_gone_and_forgotten(known):
    world = room(PIANO, *CHAIRS, *WALLS, half=4)
    trial = errand(known, "Go to the sofa.", world, **{"mission.time_limit_s": 120})
    assert trial.states == ["missed"] and "is gone from there" in trial.status.reason
    assert "sofa" not in nouns(known)


def test_old_readings_fade(known):
    trial = errand(known, "Go to the sofa.", now=YEAR_S)
    assert "no sofa seen yet" in trial.steps[0].reason


def test_people_are_not_furniture(tmp_path):
    world = room(block("person", 2, 0, (0.3, 0.5, 1.7)), block("desk", 2, 2), half=3)
    assert errand(tmp_path, "Go to the person.", world).states == ["done"]
    assert "desk" in nouns(tmp_path) and "person" not in nouns(tmp_path)


def test_in_another_building_the_place_is_neither_trusted_nor_overwritten(known):
    before = Store(known).path.read_bytes()
    trial = errand(known, "Go to the sofa.", room(block("sofa", -2, 1), half=2.7))
    assert trial.states == ["done"] and trial.steps[0].reason == "a first look all round"
    assert "does not fit what the robot sees" in trial.status.reason
    assert Store(known).path.read_bytes() == before


def test_not_that_one_goes_on_to_the_next_best(known):
    assert errand(known, "Go to the nearest chair.").stopped_from(2) < 1
    other = errand(known, "Not that one.")
    assert other.stopped_from(3) < 1 and "but not the one at" in other.status.understood


def test_a_named_pose_or_region_takes_no_model_call(known):
    lab = ((2.3, -2), (3.8, -2), (3.8, 1), (2.3, 1))
    names = Name(name="the dock", position=(-2, 2), yaw=1.5), Name(name="R and D", region=lab)
    Store(known).update(lambda place: with_names(place, names))
    trial = errand(known, "Go to R and D, then go to the dock.")
    assert (trial.states, trial.status.model_calls) == (["done", "done"], 0)
    assert trial.track.intersects(shapely.Polygon(lab))
    pose = trial.robot.body.pose
    assert math.dist(pose.xy, (-2, 2)) < 0.45 and abs(pose.yaw - 1.5) < 0.3


def test_a_named_region_can_be_kept_out_of(known):
    wet = ((-1.5, 0.8), (0.5, 0.8), (0.5, 1.8), (-1.5, 1.8))
    names = Name(name="the dock", position=(-1, 3)), Name(name="the wet floor", region=wet)
    Store(known).update(lambda place: with_names(place, names))
    trial = errand(known, "Go to the dock, avoiding the wet floor.")
    assert (trial.states, trial.status.model_calls) == (["done"], 0)
    assert not trial.track.intersects(shapely.Polygon(wet))
    assert trial.status.keep_outs[0].state == "kept"


EAST = Name(name="room 204", region=((2.1, -3.9), (3.9, -3.9), (3.9, 3.9), (2.1, 3.9)))
CORNER = Name(name="Caf\u00e9", region=((-3.9, -3.9), (-2, -3.9), (-2, -2), (-3.9, -2)))


@pytest.fixture
def named(known):
    spots = Name(name="dock_1", position=(-2, -2)), Name(name="dock_2", position=(1, -2))
    Store(known).update(lambda place: with_names(place, (EAST, CORNER, *spots)))
    return known


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("How many chairs are in the cafe?", {"count": 1}),
        ("Is there a sofa in the cafe?", {"yes": False}),
        ("Is there a sofa in room 204?", {"yes": True}),
    ],
)
def test_a_question_about_a_named_region_is_about_that_floor_alone(named, text, answer):
    assert errand(named, text).status.answer.model_dump(exclude={"objects"}) == answer


def test_a_named_region_out_of_reach_is_not_said_to_be_empty(known):
    vault = Name(name="the vault", region=((5, 0), (8, 0), (8, 3), (5, 3)))
    Store(known).update(lambda place: with_names(place, [vault]))
    trial = errand(known, "Is there a chair in the vault?")
    assert (trial.states, trial.doubts) == (["unsure"], ["search_incomplete"])


@pytest.mark.parametrize("text", ["the chair nearest dock one", "the chair in the cafe"])
def test_a_name_picks_out_a_thing(named, text):
    trial = errand(named, f"Go to {text}.")
    assert trial.states == ["done"] and trial.stopped_from(3) < 1


def test_a_thing_outside_the_named_region_is_not_gone_to(named):
    trial = errand(named, "Go to the piano in the cafe.", **{"mission.time_limit_s": 90})
    assert trial.states == ["missed"] and trial.passed_within(1) > 1.5


def test_a_named_region_is_entered_and_left_and_two_spots_make_a_gap(named):
    text = "Enter room 204, leave room 204, then stop between dock 1 and dock 2."
    trial = errand(named, text)
    assert (trial.states, trial.status.model_calls) == (["done"] * 3, 0)
    assert trial.track.intersects(shapely.Polygon(EAST.region))
    assert math.dist(trial.path[-1], (-0.5, -2)) < 1.1


def test_a_spot_that_is_named_as_a_room_bars_its_room(known):
    Store(known).update(lambda place: with_names(place, [Name(name="lounge", position=(3, -1))]))
    trial = errand(known, "Go to the sofa, keeping out of the lounge.")
    assert max(x for x, _ in trial.path) < 2 and trial.states != ["done"]


@pytest.mark.parametrize(
    ("text", "world", "cause"),
    [
        ("Go to room 205.", HOME, 'did you mean "room 204"'),
        ("Go to the sofa, avoiding the cafe.", room(block("sofa", -2, 1), half=2.7), "--map"),
    ],
    ids=["unknown", "misfit"],
)
def test_with_a_name_that_cannot_be_placed_the_robot_does_not_drive(named, text, world, cause):
    trial = errand(named, text, world)
    assert (trial.status.outcome, trial.status.path_m) == ("failed", 0)
    assert cause in trial.status.reason
