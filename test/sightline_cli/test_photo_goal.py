from pathlib import Path

import pytest
from PIL import Image

from sightline.errors import InputError
from sightline.grammar import parse
from sightline.grammar.photo_sentence import sentence_for
from sightline_cli.main import main

ROOT = Path(__file__).parents[2]
FLAT, EXAMPLE = ROOT / "sightline_sim" / "sample" / "flat", ROOT / "bags" / "example_place"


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


@pytest.mark.parametrize(
    ("words", "photo", "cause"),
    [
        (["run", FLAT], "photo.jpg", "gives no embedding"),
        (["send", "--model-profile", "gemini"], "photo.jpg", "gives no embedding"),
        (["ask", EXAMPLE], "photo.jpg", "gives no embedding"),
        (["ask", FLAT], "photo.jpg", "gives no embedding"),
        (["send"], "none.jpg", "no such photo"),
        (["send"], "notes.txt", "is no JPEG"),
        pytest.param(
            ["run", FLAT, "--model-profile", "local"],
            "dot.png",
            "pixels on a side",
            marks=pytest.mark.local,
        ),
    ],
)
def test_a_photo_that_cannot_be_matched_is_refused(words, photo, cause, tmp_path, capsys):
    Image.new("RGB", (64, 64)).save(tmp_path / "photo.jpg")
    Image.new("RGB", (64, 2)).save(tmp_path / "dot.png")
    (tmp_path / "notes.txt").write_text("a chair")
    assert main([*map(str, words), "--like", str(tmp_path / photo)]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("words", [["run", str(FLAT)], ["send"]])
def test_with_no_photo_a_sentence_is_still_needed(words, capsys):
    assert main(words) == 2 and "give a sentence" in capsys.readouterr().err
