"""Only pictures that show something new are sent."""

import math
from dataclasses import replace

import pytest
from support.beliefs import assess, context, floor_seen, searched, seen, show
from support.looks import wall_view
from support.missions import Trial
from support.sim_worlds import block, room

from agent_node.mapping.depth_frame import DepthFrame
from agent_node.policy.exploration.novelty import worth_sending
from agent_node.policy.looks import all_doubts
from agent_node.policy.needs import needs_of
from sightline.geometry import Pose
from sightline.records import GroundingRequest


def frame(x, yaw=0.0, depth_mm=4500):
    view = wall_view(yaw=yaw, depth_mm=depth_mm)
    view.map_from_camera[0, 3] = x
    return DepthFrame(replace(view, base=Pose(x, 0.0, yaw)))


def doubts(ctx):
    now = assess(ctx)
    return all_doubts(now, needs_of(now), None)


def test_a_repeat_and_a_bare_corner_are_left_out():
    field = doubts(floor_seen(context("Go to the chair.")))
    ahead, again, behind, corner = frame(0), frame(0.1), frame(0, math.pi), frame(0, 1.6, 400)
    assert worth_sending(field, [ahead, behind, corner], [again]) == [behind, again]
    assert worth_sending(field, [corner]) == []
    assert worth_sending(field, [], [corner]) == [corner]


def test_a_thing_in_doubt_is_worth_each_new_spot():
    ctx = searched(context("Go to the chair."))
    show(ctx, seen("chair", 3, 0, size=0.8, origin=(-2.0, 0.0)))
    snaps = [frame(0.8), frame(1.5)]
    assert worth_sending(doubts(ctx), snaps) == snaps


@pytest.mark.parametrize(
    ("text", "settings", "spares"),
    [
        ("How many chairs are there?", {}, True),
        ("Go to the chair, avoiding the rug.", {}, False),
        ("Find the chair.", {}, False),
        ("Explore the building.", {}, False),
        ("Go to the chair.", {"model.backend": "local"}, False),
    ],
)
def test_which_missions_leave_pictures_out(text, settings, spares):
    assert context(text, **settings).uses.spares_calls == spares


def test_a_mission_places_things_rightly_with_pictures_left_out():
    trial = Trial(room(block("chair", 7, 0, (0.5, 0.5, 0.9)), half=8), "Go to the chair.")
    assert any(one.left_out for one in trial.sent(GroundingRequest))
    assert trial.states == ["done"] and trial.stopped_from(0) < 1
