import pytest

from agent_node.deciding.challenge import refusal


@pytest.mark.parametrize(
    "question",
    ["Find the red mug.", " how  many beds are there?", "Count the lamps.", "The mug on the desk."],
)
def test_other_kinds_of_question_are_not_supported(question):
    assert refusal(question).startswith("not supported")


@pytest.mark.parametrize(
    "question", ["Go to the counter.", "Then go to the bed.", "First, find a way."]
)
def test_instructions_are(question):
    assert not refusal(question)


@pytest.mark.parametrize(
    "question", ["Find your way to the sofa.", "Find the sofa, then go to the bed."]
)
def test_what_the_grammar_can_read_is_never_refused(question):
    assert not refusal(question)
