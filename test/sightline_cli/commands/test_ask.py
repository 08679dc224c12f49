import json
import math
import shutil
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path

import pytest
import shapely
from PIL import Image
from support.places import errand

from sightline.truth.scene import read_boxes
from sightline_cli.main import main

ROOT = Path(__file__).parents[3]
FLAT, EXAMPLE = ROOT / "sightline_sim" / "sample" / "flat", ROOT / "bags" / "example_place"
BOXES = {box.id: box for box in read_boxes(FLAT / "object_list.txt")}


@pytest.fixture
def ask(capsys):
    def call(*words, source=FLAT / "object_list.txt"):
        status = main(["ask", str(source), *map(str, words), "--json"])
        out, err = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()], err

    return call


def test_it_counts_finds_and_denies_from_an_annotation(ask, tmp_path):
    lines = [
        "How many chairs are in the kitchen?",
        "",
        "Find the trash can closest to the desk.",
        "Is there a piano?",
        "Is there a kettle on the counter?",
    ]
    (tmp_path / "all.txt").write_text("\n".join(lines))
    status, (count, find, no, yes), _ = ask("--file", tmp_path / "all.txt", source=FLAT)
    assert status == 0 and all(one["known"] for one in (count, find, no, yes))
    assert count["answer"]["count"] == 1 and count["way_points"] == [] and count["age_s"] is None
    assert count["answer"]["objects"][0]["centre"] == pytest.approx(BOXES[20].center, abs=0.02)
    assert find["answer"]["object"]["size"] == pytest.approx(BOXES[33].size, abs=0.02)
    assert find["legs"][0]["position"] == list(BOXES[33].center)
    assert (no["answer"], yes["answer"]) == ({"yes": False}, {"yes": True})


def test_way_points_are_capped_and_keep_off_all_that_is_solid(ask):
    text = "Go to the bookcase, then go to the bed, and then come back."
    status, (reply,), _ = ask(text, "--from", "1,0.5,0", "--set", "way_max_m=1.5")
    points, line = reply["way_points"], shapely.LineString(reply["way_points"])
    assert status == 0 and points[0] == [1, 0.5] and math.dist(points[-1], points[0]) < 0.4
    assert max(math.dist(*pair) for pair in pairwise(points)) <= 1.5
    assert all(line.distance(shapely.Polygon(BOXES[n].corners)) < 1.0 for n in (32, 23))
    solids = (box for box in read_boxes(FLAT / "world.txt") if box.top > 0.1 and box.bottom < 1)
    assert min(line.distance(shapely.Polygon(box.corners)) for box in solids) > 0.15


@pytest.mark.parametrize(
    ("text", "code", "named"),
    [
        ("Find the piano.", "not_found", ""),
        ("Go to the chair.", "rival", "the one at ("),
        ("How many red chairs are there?", "unjudged_word", '"red"'),
        ("Go to the kettle on the bed.", "false_clause", "the only kettle is"),
    ],
)
def test_it_says_why_it_does_not_know(ask, text, code, named):
    status, (reply,), _ = ask(text)
    assert status == 3 and not reply["known"]
    assert code in reply["legs"][0]["doubts"] and named in reply["reason"]
    assert ask(text, "--no-require-done")[0] == 0


def test_it_does_not_know_a_route_whose_keep_out_is_nowhere(ask):
    status, (reply,), _ = ask("Go to the bed, avoiding the piano.")
    assert status == 3 and not reply["known"] and reply["keep_outs"][0]["state"] == "unseen"


def test_a_refused_line_keeps_its_place_and_spares_the_rest(ask, tmp_path):
    (tmp_path / "all.txt").write_text("Sing me a song!\nStop.\nIs there a bed?\n")
    status, replies, err = ask("--file", tmp_path / "all.txt")
    assert ["refused" in reply for reply in replies] == [True, True, False]
    assert status == 2 and "line 1" in err and "1 more" in err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ((), "either a sentence"),
        (("Go to the bed.", "--from", "-1.9,0"), "not on the map's free floor"),
        (("Go to the bed.", "--from", "500,0"), "not on the map's free floor"),
        (("Go to the bed.", "--from", "here"), "--from"),
        (("Go to the bed.", "--draw", "plan.txt"), "must end in"),
    ],
)
def test_bad_input_names_its_cause(ask, words, cause):
    status, replies, err = ask(*words)
    assert status == 2 and not replies and cause in err


def test_a_folder_with_nothing_to_ask_is_refused_and_left_empty(ask, tmp_path):
    assert "holds no place.sqlite" in ask("Is there a bed?", source=tmp_path)[2]
    (tmp_path / "mm.txt").write_text('0 0 0 400 900 990 800 0 "sofa"')
    assert "lengths are in metres" in ask("Is there a bed?", source=tmp_path / "mm.txt")[2]
    assert [path.name for path in tmp_path.iterdir()] == ["mm.txt"]


def test_it_draws_an_annotation_with_no_world_and_leaves_a_place_as_it_was(ask, tmp_path):
    alone = shutil.copy(FLAT / "object_list.txt", tmp_path)
    text = "Go to the desk, avoiding the stool."
    assert ask(text, "--draw", tmp_path / "plan.png", source=alone)[0] == 0
    assert min(Image.open(tmp_path / "plan.png").size) > 500
    place = shutil.copytree(EXAMPLE, tmp_path / "place")
    before = {path: path.read_bytes() for path in place.iterdir()}
    (reply,) = ask("Go to the dock.", source=place)[1]
    assert reply["known"] and "seen" in reply["reason"] and reply["age_s"] >= 0
    assert {path: path.read_bytes() for path in place.iterdir()} == before


def test_it_starts_with_no_model_and_no_plotting():
    code = (
        "import sys; from sightline_cli.main import main;"
        f"main(['ask', {str(FLAT)!r}, 'How many chairs are there?']);"
        "print(sorted({'torch', 'transformers', 'matplotlib', 'openai'} & set(sys.modules)))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT)
    assert done.stdout.startswith('Answer: {"count":') and done.stdout.endswith("[]\n")


def test_the_pictures_of_an_answer_from_memory_are_saved_and_overwrite_none(tmp_path):
    errand(tmp_path / "home", "Go to the nearest chair.", now=time.time())
    command = ["ask", str(tmp_path / "home"), "Where is a chair?", "--no-require-done"]
    assert main([*command, "--save", str(tmp_path)]) == 0
    assert Image.open(tmp_path / "photos" / "1.jpg").format == "JPEG"
    assert main([*command, "--save", str(tmp_path)]) == 2
