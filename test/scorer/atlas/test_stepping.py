"""Stepping through a recording: where the robot is drawn, and which calls each step shows."""

from dataclasses import replace

import pytest
from support.recorded import every_event, small_view

from agent_node.recording.recorder import Recorder
from scorer.atlas.steps import read_steps
from scorer.runs import score_run
from sightline import events, records
from sightline.geometry import Pose
from sightline.model_records import Crop, Verdict
from sightline.settings import Settings

REQUEST, ANSWER = (
    next(event for event in every_event() if isinstance(event, kind))
    for kind in (records.GroundingRequest, events.Answer)
)


def step(time, action, x=1.0, **more):
    return records.Step(
        number=time, time=time, leg=1, pose=Pose(x, 1, 0), action=action, reason="why", **more
    )


def call(name, time, verdicts=(), **asked):
    reply = ANSWER.reply.model_copy(update={"request_id": name})
    told = ANSWER.grounding.model_copy(update={"request_id": name, "verdicts": verdicts})
    answer = replace(ANSWER, time=time, reply=reply, grounding=told)
    return REQUEST.model_copy(update={"id": name, **asked}), answer


@pytest.fixture
def folder(runs):
    """Two looks are answered before one step, a crop is denied, and a leg is confirmed late."""
    crop = Crop(name="chair", noun="chair", image_index=1, box=(2, 2, 10, 6))
    denied = (Verdict(name="chair", fits=False, what="a stool"),)
    with Recorder(runs[0].path / "bag", Settings()) as recorder:
        for event in (
            every_event()[0],
            events.Tick(1.0, Pose(1, 1, 0)),
            step(1, "look"),
            events.Captured(3.0, tuple(small_view(n, stamp=3.0) for n in range(6))),
            *call("first", 4.0, pictures=6),
            *call("second", 5.0, pictures=6),
            events.Tick(6.0, Pose(2, 1, 0)),
            step(6, "approach", x=2.0, request_id="second"),
            step(7, "check", x=2.0, request_id="second"),
            *call("crop", 9.0, denied, crops=(crop,)),
            events.Tick(12.0, Pose(7, 1, 0)),
            step(12, "done", x=2.0, request_id="second"),
            *call("last", 13.0),
        ):
            recorder.write(event)
    return runs[0].path


@pytest.fixture
def stepping(show, folder):
    def stepping(width, height):
        page = show([score_run(folder)] * 3)
        page.set_viewport_size({"width": width, "height": height})
        card = page.locator("#run-1")
        card.locator("summary").click()
        card.locator(".robot").wait_for()
        return page, card

    return stepping


def is_within(inner, outer):
    across = outer["x"] - 1 <= inner["x"] <= outer["x"] + outer["width"] + 1 - inner["width"]
    down = outer["y"] - 1 <= inner["y"] <= outer["y"] + outer["height"] + 1 - inner["height"]
    return across and down


def test_a_leg_that_is_confirmed_late_does_not_take_the_robot_back(folder):
    steps = read_steps(folder / "bag", pictures=False)["steps"]
    assert [next(s.x for s in one["shapes"] if s.style == "robot") for one in steps] == [1, 2, 2, 7]


def test_every_call_is_on_a_step(folder):
    steps = read_steps(folder / "bag", pictures=False)["steps"]
    assert [[*one["asks"], *one["looks"]] for one in steps] == [
        [],
        ["first", "second"],
        ["crop", "second"],
        ["second", "last"],
    ]


def test_a_check_shows_its_crop_its_answer_and_when_each_picture_was_taken(stepping):
    _, card = stepping(1360, 900)
    card.get_by_label("Step", exact=True).fill("2")
    check = card.locator(".call").first
    assert "m denied the chair, and saw \u201ca stool\u201d." in check.inner_text()
    assert "Answered after this step, at 8 s." in check.inner_text()
    captions = ["Crop of the chair, at 2 s", "Picture 1, at 2 s: chair"]
    assert check.locator("small").all_inner_texts() == captions
    assert check.locator(".picture").first.get_attribute("viewBox") == "0 0 200 100"
    assert check.locator("image").count() == 2


@pytest.mark.parametrize("size", [(390, 720), (1366, 657)])
def test_plan_and_controls_stay_put_on_the_screen_and_an_enlarged_picture_is_whole(stepping, size):
    _, card = stepping(*size)
    screen = {"x": 0, "y": 0, "width": size[0], "height": size[1]}
    plan, button = card.locator("figure svg"), card.get_by_role("button", name="Next")
    places = [plan.bounding_box(), button.bounding_box()]
    assert all(is_within(place, screen) for place in places)
    assert plan.locator(".label text").first.bounding_box()["height"] >= 11
    for _ in range(3):
        button.click()
        assert [plan.bounding_box(), button.bounding_box()] == places
    lowest = card.locator(".step .shot").last
    small = lowest.bounding_box()["width"]
    lowest.locator("button").click()
    large, frame = lowest.bounding_box(), card.locator(".step").bounding_box()
    assert large["width"] > 1.5 * small and is_within(large, frame) and is_within(large, screen)


def test_a_crop_is_drawn_from_its_own_look(tmp_path):
    earlier = replace(small_view(0, stamp=2.0), look="earlier")
    crop = Crop(name="chair", noun="chair", image_index=0, box=(2, 2, 10, 6), look="earlier")
    with Recorder(tmp_path / "bag", Settings()) as recorder:
        views = events.Captured(2.0, (earlier,))
        for event in (every_event()[0], views, step(3, "check"), *call("c", 4.0, crops=(crop,))):
            recorder.write(event)
    assert len(read_steps(tmp_path / "bag", pictures=True)["calls"]["c"]["pictures"]) == 2
