import json

import pytest
from support.outline import outline
from support.scoring import SHARED

from sightline.grammar import ParseError, UnsupportedError, parse


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("How many mugs are on the desk by the door?", "count mug*(on desk(near door))"),
        ("how many red chairs are there in the office", "count [red]chair*@office"),
        ("Can you tell me how many chairs there are in total?", "count chair*"),
        ("How many chairs are red?", "count [red]chair*"),
        ("How many stools have a box on them?", "count stool*(supports box)"),
        ("How many lamps that are near the bed are there?", "count lamp*(near bed)"),
        ("Count all the cups on the table, please", "count cup*(on table)"),
        ("Is there a cat on the sofa?", "exists cat(on sofa)"),
        ("Can you see a printer?", "exists printer"),
        ("Is there anyone here?", "exists person*"),
        ("Where's my mug?", "find mug"),
        ("Find me a chair", "find chair"),
        ("Please find the mug, avoiding the rug", "find mug; avoid rug"),
        ("The green vase closest to the radio.", "find [green]vase(closest radio)"),
        ("Find the kettle and go to it", "goto kettle"),
        ("The sofa, please", "goto sofa"),
    ],
)
def test_a_question_is_read(text, meaning):
    assert outline(parse(text)) == meaning


@pytest.mark.parametrize(
    "text",
    [
        "How many chairs and tables are there?",
        "How many chairs near the table are broken?",
        "How many chairs are not near the table?",
        "How many things are on the table?",
        "Is there a chair or a stool?",
        "Count the chairs and the tables, and go to the sofa",
        "Where are you going?",
    ],
)
def test_half_a_question_is_never_read(text):
    with pytest.raises(ParseError):
        parse(text)


@pytest.mark.parametrize("text", ["How many bedrooms are there?", "Why is the door open?"])
def test_what_no_model_could_help_with_is_refused_at_once(text):
    with pytest.raises(UnsupportedError):
        parse(text)


def test_the_challenges_questions_are_read_as_their_types():
    if not (path := SHARED / "challenge" / "questions.json").exists():
        pytest.skip("the challenge's questions are not here")
    kinds = {"numerical": "count", "object_reference": "find"}
    for scene in json.loads(path.read_text()):
        for name, kind in kinds.items():
            assert {parse(text).legs[0].kind for text in scene["questions"][name]} == {kind}
