import pytest

from sightline.errors import InputError
from sightline.grammar import parse
from sightline.grammar.photo_sentence import sentence_for


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Go to this.", ["chair in the photo"]),
        ("Find it", ["chair in the photo"]),
        ("Find the thing in this picture.", ["chair in the photo"]),
        ("How many of these are there?", ["chair in the photo"]),
        ("Go to the stool like this one.", ["stool in the photo"]),
        ("Go to the chair by the door, then the sofa.", ["chair in the photo", "sofa"]),
        ("Go to the bed, then the sofa.", ["bed", "sofa in the photo"]),
        ("Go to the bed, avoiding this.", ["bed", "chair in the photo"]),
    ],
)
def test_one_phrase_of_the_sentence_is_the_photos(text, names):
    constraints = parse(sentence_for(text, "chair")).constraints
    assert [phrase.name for one in constraints for phrase in one.phrases] == names


def test_a_sentence_with_no_thing_is_refused():
    with pytest.raises(InputError, match="say which thing it shows"):
        sentence_for("Go to the kitchen.", "chair")
