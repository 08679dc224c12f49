"""Optional: a real server on this machine. docs/models.md says how to start one.

A model small enough for a CPU grounds badly. This proves that a real server takes the request,
pictures included, and that whatever it answers is survived. It proves nothing about boxes.
"""

import os

import pytest
from support.looks import request
from support.outline import outline

from grounding_node.checks.calibration_card import draw_card
from grounding_node.grounder import ask, ask_parse, ground, read_parse
from grounding_node.vlm.client import ModelClient
from sightline.records import ParseRequest
from sightline.settings import Settings
from sightline.settings.model import ModelSettings

BASE_URL = os.environ.get("SIGHTLINE_TEST_BASE_URL", "")
MODEL = os.environ.get("SIGHTLINE_TEST_MODEL", "HuggingFaceTB/SmolVLM-256M-Instruct")

pytestmark = [
    pytest.mark.skipif(not BASE_URL, reason="set SIGHTLINE_TEST_BASE_URL to a real server"),
    pytest.mark.timeout(900),
]


@pytest.fixture(scope="module")
def client():
    settings = ModelSettings(
        base_url=BASE_URL,
        name=MODEL,
        api_key_env="SIGHTLINE_API_KEY",
        max_tokens=48,
        max_attempts=1,
        deadline_s=800,
    )
    return ModelClient(settings)


def test_a_look_is_answered_and_the_answer_is_survived(client):
    views = [draw_card()]
    reply = ask(client, request(), views)
    grounding = ground(request(), views, reply, Settings(model=client.settings))
    print(reply, grounding, sep="\n")
    assert reply.text
    assert reply.input_tokens > 500
    assert reply.output_tokens > 0
    assert not reply.fatal
    assert grounding.error == "" or grounding.error.startswith("the reply ")


def test_a_keep_out_is_read_or_the_parse_fails(client):
    asked = ParseRequest(id="p", text="Go to the sofa, steering clear of the stairs.", problem="?")
    reply = ask_parse(client, asked)
    result = read_parse(asked, reply)
    print(reply, result, sep="\n")
    assert reply.text
    assert result.error or outline(result.instruction) == "goto sofa; avoid stairs*"
