import dataclasses
import json
from contextlib import closing

import cv2
import numpy as np
import pytest
from support.looks import grounded, request, wall_view
from support.model_server import ModelServer, says

from grounding_node.detectors import open_detector
from grounding_node.grounder import detect
from sightline.records import PhotoQuery
from sightline.settings.load import load_settings

DOOR = PhotoQuery(
    question="is the door open?", about="the door", pictures=(1,), box=(64, 0, 320, 240)
)
VIEWS = [wall_view(index) for index in range(3)]


def judged(query, *script, **values):
    asked = request(pictures=3, query=query)
    with ModelServer(*script) as server:
        settings = load_settings((), {"base_url": server.base_url, "model.name": "m"} | values)
        with closing(open_detector(settings.model, sleep=lambda _: None)) as detector:
            reply = detect(detector, asked, VIEWS, settings)
    return grounded(reply.text, VIEWS, asked).judgement, server.requests


def test_the_model_gets_the_one_picture_and_the_question_as_quoted_text():
    judgement, (body,) = judged(DOOR, says({"seen": "A gap\nshows.", "answer": "yes"}))
    assert (judgement.yes, judgement.seen) == (True, "A gap shows.")
    *pictures, task = body["messages"][1]["content"]
    assert [part["type"] for part in pictures] == ["text", "image_url"]
    assert json.loads(task["text"].removeprefix("\nTASK: ")) == {
        "question": "is the door open?",
        "about": "the door",
        "box_2d": [0, 100, 500, 500],
    }


@pytest.mark.parametrize(
    ("said", "yes"),
    [("No.", False), (True, True), ("cannot tell", None), ("Unknown", None), (None, None)],
)
def test_an_answer_is_a_yes_a_no_or_neither(said, yes):
    assert grounded({"answer": said}, VIEWS, request(query=DOOR)).judgement.yes is yes


@pytest.mark.parametrize("reply", [{"answer": "probably not"}, {"seen": "no"}, [{"a": 1}], "No."])
def test_anything_else_is_a_failed_call_and_never_a_no(reply):
    grounding = grounded(reply, VIEWS, request(query=DOOR))
    assert grounding.error and grounding.judgement is None


def test_a_picture_that_shows_nothing_settles_nothing():
    dark = cv2.imencode(".png", np.zeros((480, 640, 3), np.uint8))[1].tobytes()
    views = [dataclasses.replace(view, picture=dark) for view in VIEWS]
    assert grounded({"answer": "no"}, views, request(query=DOOR)).judgement.yes is None


@pytest.mark.parametrize(("last", "yes"), [("no", False), ("yes", None), ("cannot tell", None)])
def test_pictures_that_go_apart_give_an_answer_only_if_all_agree(last, yes):
    room = PhotoQuery(question="is the hall tidy?", about="the hall", pictures=(0, 1, 2))
    script = [says({"answer": word}) for word in ("no", "no", last)]
    judgement, sent = judged(room, *script, **{"model.pictures_per_request": 1})
    assert (judgement.yes, len(sent)) == (yes, 3)
