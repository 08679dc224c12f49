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


def check(*script, crop=CHAIR):
    asked, views = request(pictures=2, crops=[crop]), [wall_view(0), wall_view(1)]
    with ModelServer(*script) as server:
        values = {"model.base_url": server.base_url, "model.name": "m", "model.deadline_s": 5}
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


def test_more_verdicts_than_crops_are_refused():
    assert "2 crops" in check(says({"crops": 2 * STOOL["crops"]}))[0].error


@pytest.mark.parametrize("change", [{"image_index": 7}, {"box": (900, 900, 950, 950)}])
def test_a_crop_of_nothing_is_an_error_and_no_request(change):
    answer, sent = check(says(STOOL), crop=CHAIR.model_copy(update=change))
    assert "picture" in answer.error and not sent
