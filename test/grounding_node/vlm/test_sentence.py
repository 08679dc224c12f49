"""Asking a model to read a sentence. What a reading must bear out is in `test_reading.py`."""

import json
from pathlib import Path

import pytest
from support.forms import STEERING, STEERING_FORM, TO_THE_SOFA, form
from support.model_server import ModelServer, says
from support.outline import outline

from grounding_node.vlm.client import ModelClient
from grounding_node.vlm.sentence import SYSTEM, ask_parse, holds_a_form, read_parse
from sightline.grammar.reading import Form
from sightline.records import ModelReply, ParseRequest
from sightline.settings.model import ModelSettings


def asked(text):
    return ParseRequest(id="p-1", text=text, problem="the grammar is stuck")


def reply(content):
    text = content if isinstance(content, str) else json.dumps(content)
    return ModelReply(request_id="p-1", model="m", text=text)


def through_a_server(text, *script):
    with ModelServer(*script) as server:
        model = ModelSettings(base_url=server.base_url, name="m")
        answer = ask_parse(ModelClient(model, sleep=lambda _: None), asked(text))
    return read_parse(asked(text), answer), server.requests


def test_a_sentence_goes_to_the_model_and_comes_back_as_an_instruction():
    result, requests = through_a_server(STEERING, says({"here": "a hall"}), says(STEERING_FORM))
    assert STEERING in requests[0]["messages"][1]["content"]
    assert outline(result.instruction) == "goto sofa; avoid stairs*"
    assert result.instruction.text == "Go to the sofa. Avoid the stairs."


@pytest.mark.parametrize("text", ["go " * 1000, "", "Fetch me the cup", "Go to the sofa at 3pm"])
def test_what_no_reading_could_rescue_costs_no_call(text):
    result, requests = through_a_server(text, says(STEERING_FORM))
    assert (result.instruction, requests) == (None, [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"problem": "it asks for a dance"}, "the model says: it asks for a dance"),
        (form(TO_THE_SOFA), 'leaves out "steering clear of the stairs"'),
        (form(TO_THE_SOFA | {"kind": "teleport"}), "not the form: clauses.0.kind"),
        (form(TO_THE_SOFA | {"kind": "resume"}), "not the form"),
        ({"english": "Go to the sofa."}, "not the form"),
        (form(), "no clauses"),
        ([1, 2], "not the form"),
        ("Sorry, I cannot help with that.", "was refused"),
    ],
)
def test_an_unusable_answer_is_a_failed_parse(content, cause):
    result = read_parse(asked(STEERING), reply(content))
    assert result.instruction is None
    assert result.error.startswith("the grammar is stuck; ") and cause in result.error


def test_null_says_nothing():
    nulls = {"looks": None, "detail": None, "rank": None, "which": None}
    things = [one | nulls for one in STEERING_FORM["things"]]
    filled = STEERING_FORM | {"things": things, "problem": None}
    assert read_parse(asked(STEERING), reply(filled)).error == ""


def test_the_prompts_example_is_a_reading_that_would_be_taken():
    text, _, example = SYSTEM.rpartition('For "')[2].partition('":\n')
    result = read_parse(asked(text), reply(example))
    assert outline(result.instruction) == "goto [red]cup(on table); avoid ladder"


def test_the_prompt_names_every_choice_that_the_form_has():
    schema = json.dumps(Form.model_json_schema())
    choices = []
    json.loads(schema, object_hook=lambda node: choices.extend(node.get("enum", ())))
    assert len(choices) > 70 and [one for one in choices if one not in SYSTEM] == []


def test_a_reply_of_an_earlier_release_is_told_from_a_form():
    assert holds_a_form(reply(STEERING_FORM))
    assert not holds_a_form(reply({"english": "Go to the sofa.", "problem": ""}))


# What a large model replied, through a relay. The reading is null where it must be refused.
REAL = Path(__file__).with_name("real_readings.jsonl").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("real", [*map(json.loads, REAL)], ids=lambda real: real["sentence"][:30])
def test_a_large_models_own_replies(real):
    result = read_parse(asked(real["sentence"]), reply(real["reply"]))
    assert (result.instruction and result.instruction.text) == real["reading"]
