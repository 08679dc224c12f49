"""A base that will not go everywhere that the robot can see."""

from dataclasses import replace

import pytest
from support.missions import Trial
from support.sim_worlds import block, room, wall

from sightline.events import BaseResult, Start

# The sofa is behind a screen, to the west. To the east is much more floor, and more to see.
SOFA = block("sofa", -4.5, 5.2, (1.8, 0.9, 0.8))
SCREEN, STALLS = wall(-6, 4, -1.5, 4), [wall(3, y, 6, y) for y in (-4, -2, 2, 4)]


def whose_map_ends_at(edge, aborts):
    """As Nav2's does at the edge of its static map, whatever its scanner sees beyond."""

    def meddle(trial, event):
        navigator = trial.robot.navigator
        holds = type(navigator.costmap).holds
        navigator.costmap.holds = lambda xy: xy[0] < edge and holds(navigator.costmap, xy)
        if isinstance(event, BaseResult) and event.error_code:
            aborts.append(event)
        return [event]

    return meddle


def test_goals_beyond_the_bases_map_send_the_search_elsewhere():
    aborts = []
    trial = Trial(
        room(SOFA, SCREEN, *STALLS, half=6), "Go to the sofa.", whose_map_ends_at(0.6, aborts)
    )
    assert aborts and trial.states == ["done"]


def test_a_thing_beyond_it_is_missed_and_the_next_leg_is_still_driven():
    world = room(block("sofa", 4, 0, (0.9, 1.8, 0.8)), block("chair", -3, 1))
    trial = Trial(world, "Go to the sofa, then go to the chair.", whose_map_ends_at(0.6, []))
    assert (trial.states, trial.doubts) == (["missed", "done"], ["blocked"])


def test_a_search_that_has_only_refused_floor_left_gives_up_and_does_not_fail():
    trial = Trial(
        room(*STALLS, half=6), "Go to the sofa.", whose_map_ends_at(0.6, []), time_limit_s=130
    )
    assert (trial.status.outcome, trial.doubts) == ("gave_up", ["not_found"])


def whose_transforms_are_late(since, until):
    """Nav2 then aborts each goal at once, with no recovery."""

    def meddle(trial, event):
        trial.robot.navigator.faults.inactive = since <= event.time < until
        if isinstance(event, BaseResult) and event.status == "rejected":
            return [replace(event, status="aborted", error_code=102)]
        return [event]

    return meddle


@pytest.mark.parametrize("since", [0.0, 14.0], ids=["in a look", "on a drive"])
def test_late_transforms_are_waited_out_and_no_goal_is_blamed(since):
    trial = Trial(room(*STALLS, half=6), "Explore.", whose_transforms_are_late(since, since + 8))
    assert trial.status.success and "did not turn" not in trial.status.reason
    assert not any("gave up" in step.reason for step in trial.steps)


def test_transforms_that_stay_late_fail_the_mission_with_their_cause():
    trial = Trial(room(), "Go forward 2 metres.", whose_transforms_are_late(0.0, 999.0))
    assert trial.status.outcome == "failed" and "is localisation running?" in trial.status.reason


def test_a_turn_that_is_aborted_for_no_cause_is_sent_again():
    def meddle(trial, event):
        trial.robot.navigator.faults.spurious_aborts += isinstance(event, Start)
        return [event]

    trial = Trial(room(block("sofa", -4, 0, (0.9, 1.8, 0.8))), "Go to the sofa.", meddle)
    assert not trial.robot.navigator.faults.spurious_aborts
    assert trial.states == ["done"] and "did not turn" not in trial.status.reason
