"""Whole missions in which the robot's word is put to the test."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from support.missions import Trial
from support.sim_worlds import block, room, wall

import sightline_sim
from sightline.events import Answer
from sightline.geometry import Pose
from sightline.records import Status
from sightline_sim.worlds import visited
from sightline_sim.worlds.loading import load_world
from sightline_sim.worlds.world import World

FLAT = World(load_world(Path(sightline_sim.__file__).parent / "sample" / "flat").boxes)
TOO_NEAR_M = 1.25  # as the scorer has it
PARTITION = wall(2, -4, 2, -0.55), wall(2, 0.55, 2, 4)  # with a doorway straight ahead


def index_of(world, label):
    return next(index for index, box in enumerate(world.boxes) if box.label == label)


def keep_outs(trial):
    return [report.state for report in trial.status.keep_outs]


@pytest.mark.parametrize("seed", [0, 1])
def test_it_looks_before_a_doorway_behind_which_a_keep_out_may_stand(seed):
    text = "Go to the refrigerator, but stay away from the stool."
    trial = Trial(FLAT, text, **{"sim.noise": "typical", "sim.seed": seed})
    assert trial.passed_within(index_of(FLAT, "stool")) > TOO_NEAR_M
    assert keep_outs(trial) == ["kept"]


@pytest.mark.parametrize("rugs", ["the rugs", "any rug"])
def test_a_plural_bars_every_instance(rugs):
    flat = (1.2, 1.2, 0.01)
    things = block("sofa", 6, 0), block("rug", 3, 0.3, flat), block("rug", 3, -3, flat)
    trial = Trial(room(*things, half=7), f"Go to the sofa, avoiding {rugs}.")
    assert min(trial.passed_within(1), trial.passed_within(2)) > TOO_NEAR_M
    assert (trial.states, keep_outs(trial)) == (["done"], ["kept"])


def test_a_keep_out_that_was_found_too_late_is_reported_as_entered():
    def hides_the_stool_at_first(trial, event):
        if isinstance(event, Answer) and not trial.sent(Status)[-1].legs[0].reason:
            hidden = {"anchors": (), "sightings": ()}  # the desk too, so that it looks again
            return [replace(event, grounding=event.grounding.model_copy(update=hidden))]
        return [event]

    alcove = wall(2.5, -0.7, 5, -0.7)  # so that the only way to the sofa is past the stool
    world = room(block("sofa", 4.6, 0), block("stool", 3.6, 0.9), block("desk", 4.2, 4), alcove)
    text = "Go to the sofa, then go to the desk, and avoid the stool."
    trial = Trial(world, text, hides_the_stool_at_first)
    assert trial.passed_within(1) < TOO_NEAR_M
    assert keep_outs(trial) == ["entered"]
    assert "was entered: the robot drove into it" in trial.status.reason


def test_it_does_not_set_off_while_its_first_look_may_yet_show_a_gap():
    answered = []

    def note(trial, event):
        if isinstance(event, Answer):
            answered.append(any(step.route for step in trial.steps))
        return [event]

    world = room(block("sofa", 3, 0), block("stool", -2, 2), block("lamp", -2, 0.5))
    Trial(world, "Go to the sofa, without passing between the stool and the lamp.", note)
    assert answered[:2] == [False, False]  # the look goes in two halves


def test_a_keep_out_that_is_nowhere_is_unseen_and_not_kept():
    trial = Trial(room(block("sofa", 2, 0), half=3), "Go to the sofa, avoiding the piano.")
    assert (trial.states, keep_outs(trial)) == (["done"], ["unseen"])
    assert "never located" in trial.status.reason


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Go to the stool next to the refrigerator.", "m from the refrigerator"),
        ("Go to the potted plant between the sofa and the armchair.", "m from the line between"),
        ("Go to the kettle on the dining table.", "the only kettle is on the kitchen counter"),
    ],
)
def test_a_sentence_that_is_false_of_the_place_is_missed_with_what_was_found(text, found):
    trial = Trial(FLAT, text)
    assert (trial.states, trial.doubts) == (["missed"], ["false_clause"])
    assert found in trial.status.legs[0].reason


def test_a_leg_may_use_the_time_that_the_legs_before_it_left():
    near = block("chair", 1.2, 0), block("plant", -1.2, 0)
    world = room(*near, block("piano", 3.3, 3.3), *PARTITION, half=4)
    there_and_back = ["the chair", "the plant"] * 8
    legs = [*there_and_back[:3], "the piano", *there_and_back[3:]]
    trial = Trial(world, "Go to " + ", then ".join(legs))
    assert trial.states == ["done"] * len(legs)


def test_a_door_that_is_too_narrow_is_named_with_its_width():
    walls = wall(2, -4, 2, -0.33), wall(2, 0.33, 2, 4)
    settings = {"robot.radius_m": 0.35, "mission.time_limit_s": 200}
    trial = Trial(room(block("piano", 3.5, 0), *walls, half=4), "Go to the piano.", **settings)
    assert trial.states != ["done"]
    assert trial.doubts == ["blocked"]
    assert "m wide, too tight for a robot of 0.70 m" in trial.status.reason


def test_before_giving_up_it_waits_and_finds_a_door_that_has_opened(monkeypatch):
    monkeypatch.setattr(visited, "PERSON_SIZE_M", (0.1, 1.2, 2.6))  # that figure is the door
    world = visited.VisitedWorld(room(block("piano", 3.3, 2.5), *PARTITION, half=4))
    world.set_person(Pose(2, 0, 0))

    def opens_once_the_search_is_over(trial, event):
        trial.robot._person = None
        if trial.steps and trial.steps[-1].purpose == "recovery":
            world.set_person(None)
            trial.robot.navigator.costmap.unmark(np.True_)
        return [event]

    assert Trial(world, "Go to the piano.", opens_once_the_search_is_over).states == ["done"]


def test_a_glass_table_with_no_depth_is_placed_all_the_same():
    world = room(block("glass table", 3, 1, (1.0, 1.0, 0.7)), half=4.5)

    class Glass(Trial):
        def _take_views(self, captured):
            (view,) = captured.views
            v, u = np.indices(view.depth_mm.shape)
            points = view.to_map(u, v, view.depth_mm / 1000)
            over_it = (abs(points[..., :2] - (3, 1)) < 0.56).all(axis=-1)
            view.depth_mm[over_it & (points[..., 2] > 0.01)] = 0
            super()._take_views(captured)

    trial = Glass(world, "Go to the glass table.")
    assert trial.states != ["missed"] and trial.stopped_from(0) < TOO_NEAR_M
    assert trial.status.mission_seconds < 120
