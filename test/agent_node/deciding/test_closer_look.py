"""Whole missions in which a thing keeps needing one more look."""

from itertools import pairwise

import pytest
from support.missions import Trial
from support.sim_worlds import block, room

from agent_node.deciding.view_gain import Interests
from agent_node.objects.evidence import Evidence
from agent_node.place.keeper import Keeper

WORLD = room(block("chair", 3, 0, (0.5, 0.5, 0.9)), half=6)


def actions_after_drives(trial, purpose):
    return [
        after.action
        for step, after in pairwise(trial.steps)
        if step.action == "explore" and purpose in step.reason
    ]


@pytest.fixture
def never_clear(monkeypatch):
    monkeypatch.setattr(Evidence, "lead", 0.0)


def test_each_drive_for_a_second_look_ends_in_one(never_clear):
    trial = Trial(WORLD, "Go to the chair.", ask_while_driving=False)
    assert actions_after_drives(trial, "second clear look") == ["look"] * 8


def test_each_drive_to_measure_a_thing_ends_in_a_look(monkeypatch):
    monkeypatch.setattr("agent_node.deciding.moment.ENOUGH_SIDES", 99)
    trial = Trial(WORLD, "Find the chair.")
    assert actions_after_drives(trial, "another side") == ["look"] * 3


def test_from_a_viewpoint_that_shows_nothing_it_tries_the_next_before_it_goes_back(
    never_clear, monkeypatch
):
    def only_further_off(interests, origins, shares):
        elsewhere = (origins != interests._terrain.start).any(axis=1)
        return shares * (elsewhere & (origins[:, 0] < 1.5))[:, None]

    monkeypatch.setattr(Interests, "fresh_gain", only_further_off)
    monkeypatch.setattr(Interests, "gain_of", lambda *_: 0.0)
    trial = Trial(WORLD, "Go to the chair.", ask_while_driving=False)
    after = actions_after_drives(trial, "second clear look")
    assert after == ["explore"] * 7 + ["approach"]


@pytest.mark.parametrize(("done_belief", "looks_again"), [(0.8, False), (0.995, True)])
def test_a_remembered_thing_gets_another_look_before_it_is_called_unsure(done_belief, looks_again):
    keeper = Keeper("", pytest.fail)
    Trial(WORLD, "Go to the chair.", keeper=keeper)
    again = Trial(WORLD, "Go to the chair.", keeper=keeper, done_belief=done_belief)
    assert any("second clear look" in step.reason for step in again.steps) == looks_again
