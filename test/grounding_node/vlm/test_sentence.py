"""The model's reading of a sentence is trusted no further than the sentence bears it out."""

import json

import pytest
from support.model_server import ModelServer, says
from support.outline import outline

from grounding_node.vlm.client import ModelClient
from grounding_node.vlm.sentence import ask_parse, read_parse
from sightline.records import ModelReply, ParseRequest
from sightline.settings.model import ModelSettings

STEERING = "Go to the sofa, steering clear of the stairs."
SOFA = "Go to the sofa."


def rewritten(english):
    return {"english": english, "problem": ""}


def asked(text):
    return ParseRequest(id="p-1", text=text, problem="the grammar is stuck")


def read(text, content):
    return read_parse(
        asked(text), ModelReply(request_id="p-1", model="m", text=json.dumps(content))
    )


def through_a_server(text, *script):
    with ModelServer(*script) as server:
        model = ModelSettings(base_url=server.base_url, name="m")
        reply = ask_parse(ModelClient(model, sleep=lambda _: None), asked(text))
    return read_parse(asked(text), reply), server.requests


def test_a_sentence_goes_to_the_model_and_comes_back_as_an_instruction():
    good = says(rewritten(f"{SOFA} Avoid the stairs."))
    result, requests = through_a_server(STEERING, says({"here": "a hall"}), good)
    assert STEERING in requests[0]["messages"][1]["content"]
    assert outline(result.instruction) == "goto sofa; avoid stairs*"
    assert result.instruction.text == f"{SOFA} Avoid the stairs."


@pytest.mark.parametrize("text", ["go " * 1000, ""])
def test_what_no_reading_could_rescue_costs_no_call(text):
    result, requests = through_a_server(text, says(rewritten(SOFA)))
    assert (result.instruction, requests) == (None, [])


@pytest.mark.parametrize(
    ("text", "reading", "meant"),
    [
        (
            "Scoot over to the red sofa near the TV",
            "Go to the red sofa near the TV.",
            "goto [red]sofa(near tv)",
        ),
        ("Make a beeline for the sofa, please", "Go to sofa.", "goto sofa"),
        (
            "Give the rug a wide berth, then trundle to the sofa",
            f"{SOFA} Avoid the rug.",
            "goto sofa; avoid rug",
        ),
        (
            "The rug is wet, so stay off it. Go to the sofa.",
            f"{SOFA} Avoid the rug.",
            "goto sofa; avoid rug",
        ),
        (
            "Go to the sofa, dodging the toys and the cat",
            f"{SOFA} Avoid the toys. Avoid the cat.",
            "goto sofa; avoid toy*; avoid cat",
        ),
        (
            "Slip between the two beds and amble to the sofa",
            f"Go between the two beds. {SOFA}",
            "pass bed* & bed*; goto sofa",
        ),
        (
            "Go to the sofa, shunning the gap between the bed and the desk",
            f"{SOFA} Avoid the path between the bed and the desk.",
            "goto sofa; avoid bed & desk",
        ),
        (
            "Wander to the sofa, then to the lamp near the sofa",
            f"{SOFA} Go to the lamp near the sofa.",
            "goto sofa; goto lamp(near sofa)",
        ),
        ("Steer toward the sofa", SOFA, "goto sofa"),
        ("First the sofa, then the bed", f"{SOFA} Go to the bed.", "goto sofa; goto bed"),
    ],
)
def test_a_faithful_reading_is_taken(text, reading, meant):
    result = read(text, rewritten(reading))
    assert result.error == ""
    assert outline(result.instruction) == meant


@pytest.mark.parametrize(
    ("text", "reading", "cause"),
    [
        (STEERING, SOFA, "leaves out"),
        (STEERING, f"{SOFA} Go to the stairs.", "may be a keep-out"),
        (STEERING, f"Go past the stairs. {SOFA}", "may be a keep-out"),
        (STEERING, "Go to the sofa, steering clear of the stairs.", "cannot read"),
        (STEERING, f"{SOFA} Avoid the rug.", "not in the sentence"),
        (STEERING, f"{SOFA} Avoid the stairs. Go to the door.", "not in the sentence"),
        ("Scoot to the sofa, then to the bed", "Go to the bed. Avoid the sofa.", "forbids nothing"),
        (
            STEERING,
            f"{SOFA} Avoid the path between the sofa and the stairs.",
            "not in the sentence",
        ),
        (STEERING, "Avoid the stairs.", "no destination"),
        ("go to sofa dodging puddles", "Go to sofa.", "may be a keep-out"),
        ("go to sofa fleeing wasps", "Go to sofa.", "leaves out"),
        ("Flee wasps and go to the sofa", SOFA, "leaves out"),
        ("Go to the sofa and give the rug a miss", f"{SOFA} Go to the rug.", "does not say to go"),
        (
            "Go to the sofa, refuse to go near the rug",
            f"{SOFA} Go to the rug.",
            "may be a keep-out",
        ),
        ("Go to the sofa, aviod going near the rug", f"{SOFA} Go to the rug.", "may be a keep-out"),
        (
            "Go to the sofa, dodging the toys and the cat",
            f"{SOFA} Avoid the toys.",
            "leaves out",
        ),
        ("Go to the sofa, dodging toys and puddles", f"{SOFA} Avoid toys.", "leaves out"),
        (
            "Go to the sofa, dodging the toys and the cat",
            f"{SOFA} Go to the cat. Avoid the toys.",
            "one more keep-out",
        ),
        ("Don't scoot to the bed or to the sofa", f"{SOFA} Avoid the bed.", "choice"),
        (
            "Scoot to the sofa. Do not:\n- pass the rug\n- go to the bed",
            f"{SOFA} Go to the bed. Avoid the rug.",
            "leaves out",
        ),
        ("Scoot to the sofa near the TV", SOFA, "leaves out"),
        ("Scoot to the red sofa", "Go to sofa.", "leaves out"),
        ("Scoot to the sofa if you like", SOFA, "condition"),
        ("Go to the sofa and dance", SOFA, "leaves out"),
        (
            "Go to the sofa, shunning the gap between the beds",
            f"{SOFA} Avoid the beds.",
            "gap",
        ),
    ],
)
def test_a_reading_that_loses_or_invents_something_is_a_failed_parse(text, reading, cause):
    result = read(text, rewritten(reading))
    assert result.instruction is None
    assert result.error.startswith("the grammar is stuck; ")
    assert cause in result.error


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (rewritten(SOFA) | {"problem": "it asks for a dance"}, "it asks for a dance"),
        (rewritten("Teleport to the sofa."), "cannot read"),
        (rewritten(""), "has no sentence"),
        ([1, 2], "has no sentence"),
    ],
)
def test_an_unusable_answer_is_a_failed_parse(content, cause):
    assert cause in read("Scoot to the sofa", content).error


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("Scoot to the sofa, then the bed", f"{SOFA} Go to the bed.", f"Go to the bed. {SOFA}"),
        (
            "Scoot to the sofa after ambling to the bed",
            f"Go to the bed. {SOFA}",
            f"{SOFA} Go to the bed.",
        ),
        (
            "Scoot to the sofa via the bed",
            f"Go past the bed. {SOFA}",
            f"{SOFA} Go past the bed.",
        ),
    ],
)
def test_the_legs_must_be_in_the_order_that_the_sentence_gives(text, right, wrong):
    assert read(text, rewritten(right)).error == ""
    assert "same order" in read(text, rewritten(wrong)).error


def test_every_instance_is_barred_if_the_sentence_says_so():
    result = read("Scoot to the sofa, dodging every rug", rewritten(f"{SOFA} Avoid every rug."))
    assert outline(result.instruction) == "goto sofa; avoid rug*"


@pytest.mark.parametrize("form", [rewritten, str])
def test_another_language_is_read_through_its_english(form):
    english = "Go forward 1.5 m, then go to the sofa. Avoid the stairs."
    result, _ = through_a_server(
        "Fahr 1,5 m vor, dann zum Sofa, nicht zur Treppe", says(form(english))
    )
    assert outline(result.instruction) == "move 1.5; goto sofa; avoid stairs*"
    assert result.instruction.text == english


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("\u53bb\u6c99\u53d1", "Go to the sofa."),
        ("Ve a la cocina y espera 10 segundos", "Go to the kitchen, then wait ten seconds."),
        ("1. zum Sofa 2. zum Bett", "Go to the sofa, then go to the bed."),
        ("Arr\u00eate !", "Stop."),
        ("Ve al sof\u00e1, no a la escalera", "Go to the sofa. Avoid the stairs."),
        ("Va au canap\u00e9 sans passer par la cuisine", "Go to the sofa. Avoid the kitchen."),
        ("Fahr zur Treppe", "Go to the stairs."),
        ("Sofa please, no stairs", "Go to the sofa. Avoid the stairs."),
        ("Go to the sofa. Wet floor.", "Go to the sofa. Avoid the wet floor."),
        ("Linger by the door", "Go to the door."),
        (STEERING, "Go to the sofa. Avoid the stairs."),
        ("Scoot to the sofa and swivel left", "Go to the sofa, then turn left."),
        ("Inch forward 2 m, then linger for 5 seconds", "Go forward 2 m, then wait 5 seconds."),
        ("Pop over to every chair and trundle back", "Visit every chair, then come back."),
    ],
)
def test_a_faithful_rewriting_is_taken(text, english):
    result = read(text, {"english": english})
    assert (result.error, result.instruction.text) == ("", english)


@pytest.mark.parametrize(
    ("text", "english", "cause"),
    [
        ("Hol mir die Tasse", "Fetch me the cup.", 'cannot "Fetch me the cup"'),
        ("Sofa please, no stairs", "Go to the stairs.", "leaves out"),
        ("Sofa, not table", "Go to table. Avoid sofa.", "forbids nothing"),
        ("sofa pls, dodge toys", "Go to sofa.", "may be a keep-out"),
        ("Trundle bedward", "Go to the stairs.", "may have been a warning"),
        ("Lovely weather", "Not that one.", "wrong one"),
        ("Weiter so", "Resume.", "itself"),
        ("Geh zum Sofa, nicht zur Treppe", "Go to the sofa.", 'no keep-out for "nicht"'),
        (
            "Geh zum Bett, nicht zum Sofa",
            "Go to the sofa. Avoid the bed.",
            "what the sentence forbids",
        ),
        ("Geh zum Sofa, nicht zum Bett", "Go to the bed. Avoid the sofa.", "not what the sentence"),
        ("Geh zum Sofa. Treppe links.", "Go to the sofa, then the stairs.", "a warning"),
        ("\u53bb\u6c99\u53d1\uff0c\u522b\u53bb\u53a8\u623f", "Go to the kitchen.", "no keep-out"),
        ("Fahr 3 m vor", "Go forward 2 m.", "the number 3"),
        ("Geh zum Sofa", "Sorry, I cannot help with that.", "cannot read"),
        (STEERING, "Go to the sofa.", "leaves out"),
        (STEERING, "Go to the sofa, then go to the stairs.", "may be a keep-out"),
        ("Scoot to the sofa, then the bed", "Go to the bed, then the sofa.", "same order"),
        ("Scoot to the sofa and swivel left", "Go to the sofa, then turn right.", "same order"),
        ("Scoot to the sofa and swivel left", "Go to the sofa.", "same order"),
        ("Scoot to the sofa", "Go to the sofa, then turn left.", "same order"),
        ("Scoot to the sofa and never swivel left", "Go to the sofa, turn left.", "leaves out"),
        ("Scoot past the sofa", "Go to the sofa.", "stopping there"),
        ("Stop on the left side of the bed", "Go to the bed.", "leaves out"),
        ("Scoot behind the bed", "Go to the bed.", "a side or a number"),
        ("Scoot to every chair", "Go to chair.", "how many"),
        ("Scoot to the sofa, dodging any rug", "Go to the sofa, avoid rug.", "bars them all"),
        ("Scoot to the table and nab the cup", "Go to the table, then the cup.", "does not say"),
    ],
)
def test_a_rewriting_that_the_robot_cannot_do_or_that_differs_is_refused(text, english, cause):
    result = read(text, {"english": english})
    assert result.instruction is None
    assert cause in result.error and english in result.error


@pytest.mark.parametrize("order", ["Go to the sofa", "Scoot to the sofa"])
@pytest.mark.parametrize(
    ("remark", "leg"),
    [
        (". Stairs on the left.", "go to the stairs on the left"),
        (" (the table ahead)", "go to the table ahead"),
        (". Wet floor.", "go to the wet floor"),
        (". You will pass the stairs.", "pass the stairs"),
        (". You are near the stairs.", "go to the stairs"),
        (". At the stairs.", "go to the stairs"),
        (" and go slowly near the stairs", "go to the stairs"),
        (" and remember the stairs", "go to the stairs"),
        (". It gets slippery by the sink.", "go to the sink"),
        (". Children playing near the door.", "go to the door"),
    ],
)
def test_a_model_cannot_make_a_leg_of_a_remark(order, remark, leg):
    result = read(order + remark, {"english": f"Go to the sofa, then {leg}."})
    assert result.instruction is None and "was refused" in result.error


def test_a_question_in_another_language_is_read():
    result = read("Wie viele Tische gibt es?", {"english": "How many tables are there?"})
    assert [(leg.kind, leg.nouns) for leg in result.instruction.legs] == [("count", ("table",))]
