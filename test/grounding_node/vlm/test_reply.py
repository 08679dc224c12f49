"""Three boxes, however they come, give three boxes or a bad reply."""

import json

import pytest
from support.looks import boxed, grounded, request, wall_view
from support.model_server import ModelServer, says

from grounding_node.detectors.chat import ask
from grounding_node.vlm.client import ModelClient
from sightline.settings.model import ModelSettings

BOXES = [[400, left, 600, left + 100] for left in (100, 400, 700)]
A, B, C = (json.dumps(boxed(box=box)) for box in BOXES)


def whole(*entries):
    return f'{{"here": "a hall", "candidates": [{", ".join(entries)}]}}'


def fenced(text):
    return f"```json\n{text}\n```\n"


@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}\n{C}",
        f"{A},{B},{C}",
        f"[{A}]\n[{B}, {C},]",
        f'1. {A}\n2. The 30" one: {B}\n3. {C} That is all.',
        fenced(A) + "And:" + fenced(f"[{B}, {C}]"),
        f"First {A}, then" + fenced(f"{B}\n{C}"),
        whole(A, B, C) + fenced(whole(A, B, C)),
    ],
)
def test_several_values_are_all_read(text):
    answer = grounded(text)
    assert (answer.error, len(answer.candidates)) == ("", 3)


@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}\n{C[:20]}",
        f"{A}\n{B}\n{{",
        f"{whole(A)}\n{whole(B, C)}",
        fenced(whole(A, B)) + fenced(whole(C)),
        whole(A, B) + fenced(whole(C)),
        f"{whole(A)}, {B}, {C}]}}",
        f'{{"candidates": [{A}], "candidates": [{B}, {C}]}}',
        whole(f"{A[:-1]}, {B[1:-1]}, {C[1:]}"),
        whole(json.dumps(boxed(box=BOXES))),
        whole(f"[{A}, {B}, {C}]"),
        f'{{"here": "a hall", "objects": [{A}, {B}, {C}]}}',
        f'{{"candidates": {{"red chair": [{A}, {B}, {C}]}}}}',
    ],
)
def test_a_reply_that_would_lose_a_box_is_bad(text):
    answer = grounded(text)
    assert answer.error and not answer.candidates


def test_bare_boxes_that_stop_at_the_token_limit_are_not_the_whole():
    with ModelServer(says(f"{A}\n{B}\n", "length")) as server:
        client = ModelClient(ModelSettings(base_url=server.base_url, name="m"))
        assert "cut off" in ask(client, request(), [wall_view(size=(64, 48))]).error


@pytest.mark.parametrize(
    ("entry", "is_bad"),
    [
        (boxed(image_index=7), True),
        (boxed(box=(0.4, 0.4, 0.6, 0.6)), True),
        (boxed(box=(1100, 200, 1200, 300)), True),
        (boxed(box=(0, 0, 0, 0), image_index=-1), False),
    ],
)
def test_a_thing_whose_only_box_is_unusable_is_not_taken_for_absent(entry, is_bad):
    assert bool(grounded({"candidates": [entry]}).error) == is_bad
