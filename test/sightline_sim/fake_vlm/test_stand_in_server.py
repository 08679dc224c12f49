import base64
import json
from collections import Counter
from contextlib import ExitStack

import cv2
import numpy as np
import pytest
from support.sim_worlds import Drive, block, furnished, room, sim_settings

from sightline.events import Capture
from sightline.records import GroundingRequest, ParseRequest, Wanted
from sightline_sim.fake_vlm.stand_in_server import StandInServer
from sightline_sim.running.model_link import ModelLink

WORLD = room(block("crate", 3, 1), block("crate", 3, -1))
BLANK = np.zeros((8, 8, 3), np.uint8)
CRATE = Wanted(name="crate", noun="crate", text="the crate")


def request(pictures):
    words = {"instruction": "Go to the crate.", "step_text": "go to the crate"}
    return GroundingRequest(
        id="r", look="look", pictures=pictures, step=1, candidates=(CRATE,), **words
    )


def ask(pictures, world=WORLD, **sim):
    drive = Drive(world, **sim)
    views = [drive.robot.capture(0.0, Capture("look", n, 0.0))[0] for n in range(pictures)]
    with ExitStack() as stack:
        link = ModelLink(stack, drive.stand_in, sim_settings(**sim))
        return link.ground(100.0, request(pictures), views)


def body(pictures=1, extension=".png", text='TASK: {"candidates": []}', picture=BLANK):
    data = cv2.imencode(extension, picture)[1]
    image = {"url": f"data:image/png;base64,{base64.b64encode(data).decode()}"}
    parts = [{"type": "text", "text": text}] + [
        {"type": "image_url", "image_url": image}
    ] * pictures
    return json.dumps({"messages": [{"role": "user", "content": parts}]}).encode()


def test_the_real_client_gets_boxes_that_lift_to_the_objects():
    answer = ask(1)
    assert (answer.reply.model, answer.reply.error) == ("stand-in", "")
    places = sorted(found.lift.position[:2][::-1] for found in answer.grounding.candidates)
    assert np.array(places) == pytest.approx(np.array([(-1, 3), (1, 3)]), abs=0.3)


@pytest.mark.parametrize("kind", ["rgbd", "panorama"])
def test_it_answers_for_textured_pictures(tmp_path, kind):
    world = furnished(tmp_path, ("crate", block("", 3, 1)), ("bin", block("", 3, -1)))
    (found,) = ask(1, world, kind=kind).grounding.candidates
    assert found.lift.position[:2] == pytest.approx((3, 1), abs=0.3)


def test_it_does_not_guess_at_a_textured_picture_that_it_has_no_ids_for(tmp_path):
    stand_in = Drive(furnished(tmp_path)).stand_in
    with StandInServer(stand_in, sim_settings().sim, lambda _: None) as server:
        status, reply = server.respond(body())
    assert (status, "lately taken" in reply["error"]["message"]) == (400, True)


def crops(image_index=0):
    crop = {"name": "red chair", "noun": "chair", "box_2d": [520, 280, 720, 380], "crop_index": 1}
    return "TASK: " + json.dumps({"crops": [crop | {"image_index": image_index}]})


def test_it_answers_a_question_about_a_crop_and_takes_its_time():
    drive, spent = Drive(WORLD), []
    with StandInServer(drive.stand_in, sim_settings().sim, spent.append) as server:
        _, reply = server.respond(body(2, text=crops(), picture=drive.robot.frame().bgr))
    verdict = {"crop_index": 1, "what": "crate", "fits": False}
    assert json.loads(reply["choices"][0]["message"]["content"]) == {"crops": [verdict]}
    assert spent == [pytest.approx(2 + 2 + 0.1)]


def test_an_answer_is_dated_by_the_time_that_the_call_takes():
    answer = ask(3)
    boxes = answer.reply.text.count("box_2d")
    assert boxes >= 6
    assert answer.time == pytest.approx(100 + 2 + 3 + 0.1 * boxes)
    assert ask(3, call_s=29).time == pytest.approx(129)


def test_it_cannot_parse_a_sentence():
    with ExitStack() as stack:
        link = ModelLink(stack, Drive(WORLD).stand_in, sim_settings())
        parsed = link.parse(0.0, ParseRequest(id="p", text="Mind the gap.", problem="no verb"))
    assert parsed.result.instruction is None
    assert "only boxes objects" in parsed.reply.error


@pytest.mark.parametrize(
    "refused",
    [
        body(7),
        body(0),
        body(extension=".jpg"),
        body(text="Describe this."),
        body(text='TASK: {"candidates": 3}'),
        body(2, text=crops(image_index=2)),
        b"",
        b'{"messages": [3]}',
    ],
    ids=["seven", "none", "jpeg", "no task", "bad task", "bad crop", "empty", "bad messages"],
)
def test_it_refuses_anything_else(refused):
    with StandInServer(Drive(WORLD).stand_in, sim_settings().sim, lambda _: None) as server:
        assert server.respond(body(6))[0] == 200
        assert server.respond(refused)[0] == 400


def kind_of(status, reply):
    if status != 200:
        return status
    choice = reply["choices"][0]
    try:
        json.loads(choice["message"]["content"])
    except ValueError:
        return "cut off" if choice["finish_reason"] == "length" else "not JSON"
    return "good"


@pytest.mark.parametrize(
    ("level", "share", "seconds"), [("none", 0, 3), ("typical", 0.03, 3), ("harsh", 0.1, 6)]
)
def test_a_share_of_replies_is_bad_and_each_takes_its_time(level, share, seconds):
    spent, asked = [], body()
    with StandInServer(
        Drive(WORLD).stand_in, sim_settings(noise=level).sim, spent.append
    ) as server:
        kinds = Counter(kind_of(*server.respond(asked)) for _ in range(2000))
    assert 1 - kinds.pop("good") / 2000 == pytest.approx(share, rel=0.25)
    assert set(kinds) == ({"cut off", "not JSON", 429, 500} if share else set())
    assert set(spent) == {seconds}
