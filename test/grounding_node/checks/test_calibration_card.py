"""The card check, against scripted models that find the shapes by their colours."""

import base64
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from support.model_server import ModelServer, answers, says

from grounding_node.checks.calibration_card import check_detector
from grounding_node.detectors.chat import ChatDetector
from grounding_node.vlm.client import ModelClient
from sightline.settings.model import ModelSettings


def model_that_answers_in(order, scale):
    def look(body):
        data = base64.b64decode(body["messages"][1]["content"][1]["image_url"]["url"].split(",")[1])
        card = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
        height, width, _ = card.shape
        factor = {"thousandths": 1000, "unit": 1, "resized": 300}.get(scale)
        sx, sy = (factor / width, factor / height) if factor else (1, 1)
        found = []
        for channel, name in enumerate(("blue circle", "green triangle", "red rectangle")):
            mask = (card.argmax(axis=2) == channel) & (card.min(axis=2) < 100)
            x, y, w, h = cv2.boundingRect(mask.astype(np.uint8))
            box = [x * sx, y * sy, (x + w) * sx, (y + h) * sy]
            box = box if order == "xyxy" else [box[1], box[0], box[3], box[2]]
            found.append({"name": name, "image_index": 0, "box_2d": box})
        return {"candidates": found}

    return answers(look)


def check(behaviour, **settings):
    """As a detector of the user's own, which gets the one card and not a chat model's rehearsal."""
    with ModelServer(behaviour) as server:
        model = ModelSettings(base_url=server.base_url, name="m", **settings)
        detector = SimpleNamespace(detect=ChatDetector(ModelClient(model)).detect)
        return check_detector(detector, model, pictures=1, size=None)


@pytest.mark.parametrize(
    ("order", "scale", "fix"),
    [
        ("yxyx", "thousandths", ""),
        ("xyxy", "thousandths", "set model.box_order=xyxy"),
        ("yxyx", "pixels", "set model.box_scale=pixels"),
        ("xyxy", "pixels", "set model.box_order=xyxy and model.box_scale=pixels"),
        ("yxyx", "unit", "set model.box_scale=unit"),
    ],
)
def test_the_real_convention_is_found_with_the_setting_to_change(order, scale, fix):
    report = check(model_that_answers_in(order, scale))
    assert f"{order} in {scale}" in report.finding
    assert (report.ok, report.fix) == (not fix, fix)


def test_pixels_are_judged_at_the_size_that_was_sent():
    settings = {"box_order": "xyxy", "box_scale": "pixels", "picture_max_pixels": 50_000}
    assert check(model_that_answers_in("xyxy", "pixels"), **settings).ok


@pytest.mark.parametrize(
    ("behaviour", "finding"),
    [
        (model_that_answers_in("xyxy", "resized"), "no convention"),
        (says({"candidates": [7, {"name": "red rectangle", "box_2d": "?"}]}), "boxed 0"),
    ],
)
def test_a_model_that_cannot_be_used_is_reported_with_a_fix(behaviour, finding):
    report = check(behaviour)
    assert finding in report.finding
    assert report.fix
    assert not report.ok
