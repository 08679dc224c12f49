import json
import math
import shutil

import pytest
from support.sim_worlds import block, room, write_world

from scorer.metrics.answers import iou
from sightline_cli.main import main

CHAIRS = block("chair", 2, 0), block("chair", -2, 1)
WORLD = room(*CHAIRS, block("lamp", 2, 1, (0.3, 0.3, 1.5)), half=3.5)
QUESTIONS = {
    "numerical": ["How many chairs are there?"],
    "object_reference": ["Find the chair near the lamp.", "The chair farthest from the lamp."],
    "instruction_following": ["Go to the lamp.", "Go to the lamp, then stop at a chair."],
}


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    folder = tmp_path_factory.mktemp("set")
    for name in ("world.txt", "object_list.txt"):
        scene = write_world(folder / "den", WORLD, name)
    (folder / "questions.json").write_text(json.dumps([{"scene": "den", "questions": QUESTIONS}]))
    answers = {"q1": {"count": 2}, "q2": {"id": 0}, "q3": {"id": 0}}  # the last is not the far one
    (scene / "answers.json").write_text(json.dumps(answers))
    flags = "--noise", "none", "--jobs", "1", "--no-bags"
    assert main(["bench", str(folder), "--out", str(folder / "runs"), *flags]) == 0
    return folder / "runs"


def test_iou_is_of_volumes_and_follows_the_heading():
    long = block("", 0, 0, (2, 1, 1))
    assert iou(long, block("", 0, 0, (1, 2, 1), yaw=math.pi / 2)) == pytest.approx(1)
    assert iou(long, block("", 0, 0, (1, 2, 1))) == pytest.approx(1 / 3)
    assert iou(long, block("", 0, 0, (2, 1, 1), bottom=0.5)) == pytest.approx(1 / 3)
    assert iou(long, block("", 5, 0)) == iou(block("", 0, 0, (0, 0, 0)), long) == 0


def test_a_scene_of_the_challenges_layout_is_out_of_17(bench, capsys):
    capsys.readouterr()
    assert main(["table", str(bench), "--json"]) == 0
    data = json.loads(capsys.readouterr().out)
    assert data["scenes"]["den"] == {
        "count": 1,
        "find": 2,
        "instruction": 12,
        "total": 15,
        "out_of": 17,
    }
    assert data["any_instance"]["runs"] == 2  # answers are in no mean of 6
    assert data["answers"]["finds_on_object"] == 1
    assert "on chair #1, and not chair #0" in data["answers"]["wrong_runs"][0]


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_the_table_says_that_the_overlap_rule_is_assumed(bench, capsys, form):
    assert main(["table", str(bench), "--format", form, "--per-run"]) == 0
    out = capsys.readouterr().out
    assert "15.00 of 17" in out and "That is an assumption" in out and "right: 2" in out


def test_run_json_has_the_answer_and_the_atlas_draws_it(bench, tmp_path):
    run = bench / "pass1" / "den_q2"
    box = json.loads((run / "run.json").read_text())["answer"]["object"]
    assert sorted(box) == ["centre", "heading", "size"]
    assert (
        main(["atlas", str(bench), "--out", str(tmp_path / "a.html"), "--svg", str(tmp_path)]) == 0
    )
    assert "its answer" in (tmp_path / "a.html").read_text()
    assert json.loads((bench / "pass1" / "den_q4" / "run.json").read_text())["answer"] is None


def test_a_guess_is_marked_where_there_is_no_answer(bench, tmp_path, capsys):
    runs = shutil.copytree(bench, tmp_path / "runs")
    for path in runs.glob("*/*/run.json"):
        info = json.loads(path.read_text())
        path.write_text(json.dumps(info | {"answer": None, "guess": info["answer"]}))
    capsys.readouterr()
    assert main(["table", str(runs), "--json"]) == 0
    marks = json.loads(capsys.readouterr().out)["scenes"]["den"]
    assert (marks["count"], marks["find"]) == (1, 2)
