"""Whole missions in a flat of four rooms, with a faultless stand-in that knows no room's name."""

import pytest
import shapely
from support.missions import Trial
from support.sim_worlds import block, room, wall

from agent_node.place.keeper import Keeper
from agent_node.place.store import Store

# The robot starts in the living room, which opens into the kitchen and the bedroom. Both of those
# open into the office.
LIVING, KITCHEN = shapely.box(-2, -2, 2, 2), shapely.box(2, -2, 6, 2)
BEDROOM, OFFICE = shapely.box(-2, 2, 2, 6), shapely.box(2, 2, 6, 6)
WALLS = [(-2, -2, 6, -2), (-2, 6, 6, 6), (-2, -2, -2, 6), (6, -2, 6, 6)]
WALLS += [(2, -2, 2, -1.5), (2, -0.4, 2, 3), (2, 4.1, 2, 6)]
WALLS += [(-2, 2, -0.2, 2), (0.9, 2, 4.4, 2), (5.5, 2, 6, 2)]
FLAT = room(
    block("chair", -1.4, -1.4),
    block("chair", 3.0, 5.4),
    block("sofa", -1.5, 0.4, (0.8, 1.8, 0.8)),
    block("coffee table", 0.2, -1.6, (1.0, 0.5, 0.4)),
    block("refrigerator", 5.5, -1.5, (0.7, 0.7, 1.8)),
    block("stove", 5.6, -0.5, (0.6, 0.6, 0.9)),
    block("bed", -0.3, 5.0, (1.6, 1.8, 0.6)),
    block("nightstand", 0.9, 5.6, (0.45, 0.45, 0.5)),
    block("desk", 4.8, 5.5, (1.6, 0.7, 0.75)),
    block("monitor", 4.8, 5.5, (0.55, 0.1, 0.4), bottom=0.75),
    *(wall(*ends) for ends in WALLS),
    half=6.5,
)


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


@pytest.fixture(scope="module")
def learnt(tmp_path_factory):
    folder = tmp_path_factory.mktemp("flat")
    keeper = Keeper(str(folder), pytest.fail, lambda: 0.0)
    Trial(FLAT, "How many chairs are there?", keeper=keeper)
    keeper.close()
    return Store(folder).read()


def asked(place, folder, text):
    Store(folder).update(lambda _: place)
    keeper = Keeper(str(folder), pytest.fail, lambda: 0.0)
    try:
        return Trial(FLAT, text, keeper=keeper)
    finally:
        keeper.close()


def test_a_question_about_a_known_room_searches_that_room_alone(learnt, tmp_path):
    trial = asked(learnt, tmp_path, "Is there anyone in the kitchen?")
    assert trial.states == ["done"] and not trial.status.answer.yes
    assert trial.track.intersects(KITCHEN)
    assert not trial.track.intersects((BEDROOM | OFFICE).buffer(-0.3))


def test_rooms_that_are_known_to_be_something_else_are_not_toured_for_one(learnt, tmp_path):
    trial = asked(learnt, tmp_path, "Is there anyone in the bathroom?")
    assert trial.doubts == ["unknown_room"] and trial.status.answer is None
    assert trial.status.path_m < 5
