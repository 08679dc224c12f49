"""Optional: a real server on this machine. docs/models.md says how to start one.

The first two tests show that the server takes the requests, pictures included. The last two need
right answers, so they are skipped for the default model, which is too small to give any.
"""

import os

import pytest
from support.looks import request
from support.outline import outline

from grounding_node.checks.calibration_card import check_detector, draw_card
from grounding_node.detectors.chat import ChatDetector, ask
from grounding_node.vlm.client import ModelClient
from grounding_node.vlm.sentence import ask_parse, read_parse
from sightline.records import ParseRequest
from sightline.settings.model import ModelSettings

BASE_URL = os.environ.get("SIGHTLINE_TEST_BASE_URL", "")
TINY = "HuggingFaceTB/SmolVLM-256M-Instruct"
MODEL = os.environ.get("SIGHTLINE_TEST_MODEL", TINY)
SENTENCE = ParseRequest(id="p", text="Go to the sofa, steering clear of the stairs.", problem="?")

pytestmark = [
    pytest.mark.skipif(not BASE_URL, reason="set SIGHTLINE_TEST_BASE_URL to a real server"),
    pytest.mark.timeout(900),
]
needs_a_capable_model = pytest.mark.skipif(MODEL == TINY, reason="set SIGHTLINE_TEST_MODEL")


@pytest.fixture(scope="module")
def client():
    settings = ModelSettings(
        base_url=BASE_URL,
        name=MODEL,
        api_key_env="SIGHTLINE_API_KEY",
        max_tokens=48 if MODEL == TINY else 4096,
        max_attempts=1,
        deadline_s=800,
    )
    return ModelClient(settings)


def test_the_server_takes_a_look_and_counts_its_tokens(client):
    reply = ask(client, request(), [draw_card()])
    assert reply.text and not reply.fatal, reply.error
    assert reply.input_tokens > 500 and reply.output_tokens > 0


def test_the_server_takes_a_sentence(client):
    reply = ask_parse(client, SENTENCE)
    assert reply.text and not reply.fatal, reply.error


@needs_a_capable_model
def test_the_model_boxes_the_shapes_on_the_card(client):
    report = check_detector(ChatDetector(client), client.settings, pictures=1, size=None)
    # Another order or scale of the four numbers is only a setting.
    assert report.ok or report.fix.startswith("set model.box_"), report.finding


@needs_a_capable_model
def test_the_model_reads_a_keep_out(client):
    result = read_parse(SENTENCE, ask_parse(client, SENTENCE))
    assert result.error == ""
    assert outline(result.instruction) == "goto sofa; avoid stairs*"
