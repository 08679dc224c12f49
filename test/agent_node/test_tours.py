"""Exploring and patrolling a small flat, with a faultless stand-in."""

import math

import pytest
import shapely
from support.missions import Trial
from support.sim_worlds import block, room, wall

from agent_node.place.keeper import Keeper
from sightline.records import Status

# The robot starts in the middle room, which has a door to each of the other two.
WEST, MIDDLE, EAST = (shapely.box(x, -2, x + 4, 2) for x in (-6, -2, 2))
THINGS = [
    block("bed", -5.0, 1.0, (1.6, 1.8, 0.6)),
    block("wardrobe", -2.5, 1.4, (0.6, 1.0, 1.8)),  # behind the wall, from the door
    block("sofa", 0.0, 1.5, (1.8, 0.8, 0.8)),
    block("refrigerator", 2.5, -1.5, (0.7, 0.7, 1.8)),
]
OUTER = [(-6, -2, 6, -2), (-6, 2, 6, 2), (-6, -2, -6, 2), (6, -2, 6, 2)]
WEST_WALL = [(-2, -2, -2, -1.4), (-2, -0.4, -2, 2)]


def flat(east_door_m=1.0):
    walls = [*OUTER, *WEST_WALL, (2, -2, 2, 0.0), (2, east_door_m, 2, 2)]
    return room(*THINGS, *(wall(*ends) for ends in walls), half=6.5)


def entered(trial, region):
    return trial.track.intersects(region.buffer(-0.3))


def nouns(keeper):
    return {thing.noun for thing in keeper.recall().places[0].things}


@pytest.fixture(scope="module")
def explored():
    keeper = Keeper("", pytest.fail)
    return Trial(flat(), "Explore the flat", keeper=keeper), keeper


def test_exploring_looks_into_each_room_learns_its_things_and_comes_back(explored):
    trial, keeper = explored
    assert trial.status.success
    assert entered(trial, WEST)
    assert entered(trial, EAST)
    assert nouns(keeper) == {"bed", "wardrobe", "sofa", "refrigerator"}
    assert math.dist(trial.path[-1], (0, 0)) < 0.45


def test_the_status_tells_its_progress_while_it_runs(explored):
    running = [status for status in explored[0].sent(Status) if status.state == "running"]
    told = {leg.reason for status in running for leg in status.legs if "% of" in leg.reason}
    assert len(told) > 1


def test_exploring_again_adds_nothing_but_a_patrol_looks_afresh(explored):
    again = Trial(flat(), "Explore", keeper=explored[1])
    assert again.status.success
    assert again.status.path_m < 1
    patrol = Trial(flat(), "Visit every room", keeper=explored[1])
    assert patrol.status.success
    assert entered(patrol, WEST)
    assert entered(patrol, EAST)


def test_a_tour_that_runs_out_of_its_own_time_comes_back_and_the_next_goes_on(explored):
    keeper = Keeper("", pytest.fail)
    limits = {"mission.tour_limit_s": 50, "mission.time_limit_s": 5, "mission.max_model_calls": 1}
    first = Trial(flat(), "Explore", keeper=keeper, **limits)
    assert (first.states, first.doubts) == (["unsure"], ["cut_short"])
    assert math.dist(first.path[-1], (0, 0)) < 0.45
    second = Trial(flat(), "Keep exploring", keeper=keeper)
    assert second.status.success
    assert nouns(keeper) == nouns(explored[1])
    assert second.status.mission_seconds < explored[0].status.mission_seconds


def test_a_tour_for_a_given_time_is_done_when_that_is_up():
    trial = Trial(flat(), "Explore for 50 seconds")
    assert trial.status.success
    assert trial.status.mission_seconds < 50


def test_looking_round_this_room_stays_in_it():
    trial = Trial(flat(), "Look round this room")
    assert trial.status.success
    assert MIDDLE.contains(trial.track)


def test_it_names_the_floor_that_it_could_not_reach():
    trial = Trial(flat(east_door_m=0.45), "Explore", **{"sim.give_map": True})
    assert trial.states == ["done"]
    assert not entered(trial, EAST)
    assert "could not reach" in trial.status.reason


def test_it_keeps_a_keep_out_and_goes_on_to_a_later_leg_without_coming_back():
    trial = Trial(flat(), "Explore the flat, avoiding the bed, then go to the refrigerator")
    assert trial.status.success
    assert trial.passed_within(0) > 1.0
    assert trial.stopped_from(3) < 1.0
