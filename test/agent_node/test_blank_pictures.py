"""Missions with a camera that shows nothing, all the time or in one direction."""

import dataclasses
import math

import cv2
import numpy as np
import pytest
from support.missions import Trial
from support.sim_worlds import block, room

from sightline.events import Answer
from sightline_sim.bodies.panorama_robot import PanoramaRobot
from sightline_sim.bodies.rgbd_robot import RgbdRobot

WORLD = room(block("crate", 2.5, 0.0), block("barrel", -2.5, 1.0))


def spoil(monkeypatch, level, when=lambda view: True):
    for robot in (RgbdRobot, PanoramaRobot):

        def capture(*arguments, real=robot.capture):
            return tuple(blank(view) if when(view) else view for view in real(*arguments))

        monkeypatch.setattr(robot, "capture", capture)

    def blank(view):
        picture = np.full((view.camera.height, view.camera.width, 3), level, np.uint8)
        return dataclasses.replace(view, picture=cv2.imencode(".png", picture)[1].tobytes())


def run(text, **settings):
    answers = []

    def watch(_, event):
        answers.extend([event] * isinstance(event, Answer))
        return [event]

    return Trial(WORLD, text, watch, **settings), answers


@pytest.mark.parametrize(
    ("level", "why", "text", "kind"),
    [
        (254, "blown out", "Is there a crate?", "rgbd"),
        (3, "dark", "How many crates are there?", "panorama"),
        (128, "covered", "Go to the crate.", "rgbd"),
    ],
)
def test_a_camera_that_shows_nothing_gives_no_answer(monkeypatch, level, why, text, kind):
    spoil(monkeypatch, level)
    trial, answers = run(text, **{"robot.kind": kind})
    assert (trial.status.outcome, trial.status.answer) == ("failed", None)
    assert "shows nothing" in trial.status.reason and why in trial.status.reason
    assert answers and not any(answer.reply.attempts for answer in answers)
    assert trial.status.path_m < 0.1


def test_a_thing_in_the_glare_is_not_denied(monkeypatch):
    spoil(monkeypatch, 254, lambda view: math.cos(view.heading) > -0.2)
    trial, _ = run("Is there a crate?")
    assert trial.status.answer is None or trial.status.answer.yes


def test_glare_from_one_spot_does_not_stop_a_mission(monkeypatch):
    spoil(monkeypatch, 254, lambda v: math.cos(v.heading) > 0.2 and math.hypot(*v.origin) < 0.5)
    trial, answers = run("Go to the crate.")
    assert any(answer.grounding.blank for answer in answers)
    assert trial.states == ["done"] and trial.stopped_from(0) < 1.25
