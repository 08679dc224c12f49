from pathlib import Path

import pytest
from PIL import Image

from sightline_cli.main import main

ROOT = Path(__file__).parents[2]
FLAT, EXAMPLE = ROOT / "sightline_sim" / "sample" / "flat", ROOT / "bags" / "example_place"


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
