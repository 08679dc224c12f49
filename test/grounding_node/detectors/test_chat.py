import json

import pytest
from support.looks import request, wall_view
from support.model_server import ModelServer, says

from grounding_node.detectors import open_detector
from grounding_node.grounder import ground
from sightline.records import Crop
from sightline.settings.load import load_settings

CHAIR = Crop(name="red chair", noun="chair", image_index=1, box=(64, 48, 320, 240))
STOOL = {"crops": [{"crop_index": 1, "what": "a stool", "fits": False}]}


def check(*script, crop=CHAIR, more=(), **model):
    asked, views = request(pictures=2, crops=[crop, *more]), [wall_view(0), wall_view(1)]
    with ModelServer(*script) as server:
        values = {"model.base_url": server.base_url, "model.name": "m", "model.deadline_s": 5}
        values |= {f"model.{name}": value for name, value in model.items()}
        settings = load_settings((), values | {"model.max_attempts": 2})
        reply = open_detector(settings.model).detect(asked, views)
    return ground(asked, views, reply, settings), server.requests


def test_a_crop_goes_with_its_whole_view_and_comes_back_as_a_verdict():
    answer, (sent,) = check(says(STOOL))
    parts = sent["messages"][1]["content"]
    assert [part["type"] for part in parts].count("image_url") == 2
    (task,) = json.loads(parts[-1]["text"].partition("TASK: ")[2])["crops"]
    assert (task["name"], task["box_2d"]) == ("red chair", [100, 100, 500, 500])
    (verdict,) = answer.verdicts
    assert (verdict.name, verdict.fits, verdict.what) == ("red chair", False, "a stool")


@pytest.mark.parametrize("bad", [{"crops": []}, {"candidates": []}, {"crops": [{"what": "x"}]}])
def test_a_reply_with_no_verdict_is_asked_again_and_is_never_a_yes(bad):
    assert check(says(bad), says(STOOL))[0].verdicts[0].fits is False
    answer, _ = check(says(bad))
    assert "whether each crop fits" in answer.error and not answer.verdicts


def test_two_crops_of_one_view_send_it_once():
    other = CHAIR.model_copy(update={"box": (400, 48, 600, 240)})
    said = [{"crop_index": 2, "fits": True}, {"crop_index": 1, "fits": False}]
    answer, (sent,) = check(says({"crops": said}), more=[other])
    parts = sent["messages"][1]["content"]
    tasks = json.loads(parts[-1]["text"].partition("TASK: ")[2])["crops"]
    assert [(task["image_index"], task["crop_index"]) for task in tasks] == [(0, 1), (0, 2)]
    assert [part["type"] for part in parts].count("image_url") == 3
    assert [verdict.fits for verdict in answer.verdicts] == [False, True]


def test_a_crop_is_placed_as_the_model_would_write_it_in_the_picture_as_sent():
    form = {"box_key": "bbox_2d", "box_order": "xyxy", "box_scale": "pixels"}
    _, (sent,) = check(says(STOOL), picture_max_pixels=320 * 240, **form)
    system, user = (message["content"] for message in sent["messages"])
    (task,) = json.loads(user[-1]["text"].partition("TASK: ")[2])["crops"]
    assert task["bbox_2d"] == [32, 24, 160, 120]
    assert '"bbox_2d" is [xmin' in system and "box_2d" not in task


def test_more_verdicts_than_crops_are_refused():
    assert "2 crops" in check(says({"crops": 2 * STOOL["crops"]}))[0].error


@pytest.mark.parametrize("change", [{"image_index": 7}, {"box": (900, 900, 950, 950)}])
def test_a_crop_of_nothing_is_an_error_and_no_request(change):
    answer, sent = check(says(STOOL), crop=CHAIR.model_copy(update=change))
    assert "picture" in answer.error and not sent
