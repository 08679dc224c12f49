import pytest

from sightline.grammar import parse
from sightline.grammar.names import Names


@pytest.mark.parametrize(
    ("text", "question", "each"),
    [
        ("Is the front door still locked?", "is the front door locked?", None),
        ("Is the printer out of paper", "is the printer out of paper?", None),
        ("Are the stairs clear?", "are the stairs clear?", None),
        ("Check whether the windows are all closed", "is this window closed?", "all"),
        ("Are any of the lights on?", "is this light on?", "any"),
        ("Visit every bin and see if it is full", "is this bin full?", "all"),
        ("See if the plant needs water", "is it true that the plant needs water?", None),
        ("Take a photo of the stairs", "", None),
        ("Visit every plant and take a photo of each", "", "all"),
    ],
)
def test_the_question_for_the_model_and_how_many_it_is_put_of(text, question, each):
    (leg,) = parse(text).legs
    assert (leg.question, leg.each) == (question, each)


def test_a_question_at_a_named_place_is_about_that_place():
    _, count = parse("Go to bay 7 and count the boxes", Names(["bay 7"])).legs
    ((relation,),) = [phrase.relations for phrase in count.phrases]
    assert (relation.kind, relation.anchors[0].is_named, count.there) == ("in", True, True)


def test_a_check_is_never_answered_from_memory():
    texts = ["Check if there is a mug", "Is anyone in the lab?", "Is the mug in the lab?"]
    assert [parse(text).legs[0].afresh for text in texts] == [True, True, False]
