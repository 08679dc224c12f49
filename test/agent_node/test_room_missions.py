"""Whole missions in a flat of four rooms, with a faultless stand-in that knows no room's name."""

import shapely
from support.four_rooms import BEDROOM, FLAT, KITCHEN, OFFICE, known_flat
from support.missions import Trial
from support.places import errand


def ended_in(trial, region):
    return region.buffer(-0.4).contains(shapely.Point(trial.path[-1]))


def test_it_goes_well_into_a_room_that_its_things_tell_and_leaves_it():
    trial = Trial(FLAT, "Go to the kitchen, then leave the room")
    assert trial.states == ["done", "done"]
    assert "refrigerator" in trial.status.legs[0].reason
    assert trial.track.intersects(KITCHEN.buffer(-0.7))
    assert not KITCHEN.buffer(0.3).contains(shapely.Point(trial.path[-1]))


def test_the_chair_in_the_office_is_not_the_one_at_hand():
    trial = Trial(FLAT, "Go to the chair in the office")
    assert trial.states == ["done"]
    assert trial.stopped_from(1) < 1.0


def test_a_room_to_keep_out_of_is_driven_round_though_it_is_the_short_way():
    trial = Trial(FLAT, "Go to the desk, and keep out of the bedroom")
    assert trial.states == ["done"]
    assert not trial.track.intersects(BEDROOM)
    assert [report.state for report in trial.status.keep_outs] == ["kept"]


def test_a_room_that_the_place_lacks_is_missed_with_the_rooms_that_it_has():
    trial = Trial(FLAT, "Go to the bathroom", **{"mission.time_limit_s": 150})
    assert trial.states == ["missed"]
    assert "1 kitchen" in trial.status.legs[0].reason


def test_a_question_about_a_known_room_searches_that_room_alone(tmp_path):
    trial = errand(known_flat(tmp_path), "Is there anyone in the kitchen?", FLAT)
    assert trial.states == ["done"] and not trial.status.answer.yes
    assert trial.track.intersects(KITCHEN)
    assert not trial.track.intersects((BEDROOM | OFFICE).buffer(-0.3))


def test_rooms_that_are_known_to_be_something_else_are_not_toured_for_one(tmp_path):
    trial = errand(known_flat(tmp_path), "Is there anyone in the bathroom?", FLAT)
    assert trial.doubts == ["unknown_room"] and trial.status.answer is None
    assert trial.status.path_m < 5
