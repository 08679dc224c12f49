import pytest

from agent_node.challenge_questions import refusal, response_to
from sightline.records import Counted, Status


def ended(text, answer=None):
    return Status(mission="m", instruction=text, state="ended", outcome="failed", answer=answer)


@pytest.mark.parametrize(
    "question",
    ["Find the red mug.", " how  many beds are there?", "The mug on the desk.", "Zum Sofa!"],
)
def test_what_the_grammar_or_a_model_may_read_is_attempted(question):
    assert not refusal(question)


def test_what_neither_can_is_not():
    assert refusal("What colour is the door?").startswith("not supported")


def test_a_question_always_gets_a_response_and_an_instruction_none():
    assert response_to(ended("How many beds?", Counted(count=2)), (0, 0)).answer.count == 2
    assert response_to(ended("How many beds or cots are there?"), (0, 0)).answer.count == 0
    guess = response_to(ended("Find the red mug."), (1, 2))
    assert (guess.label, guess.answer.object.centre[:2]) == ("mug", (1, 2))
    assert response_to(ended("Go to the bed."), (0, 0)) is None
