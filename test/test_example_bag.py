"""Every release must open, score and show the example. It need not decide as the example did."""

import json
import re
import shutil
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import pytest

from grounding_node.grounder import ground
from sightline.bags.recording import Recording
from sightline.bags.run_folder import read_run
from sightline.events import Answer, Captured
from sightline.records import Step
from sightline_cli.main import main
from sightline_cli.replay.engine import RecordedRequests

EXAMPLE = Path(__file__).parents[1] / "bags" / "example"


@pytest.fixture(scope="module")
def moved(tmp_path_factory):
    return shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("elsewhere") / "example")


def test_it_opens_whole(moved):
    recording, info = Recording(moved), read_run(moved)
    events = list(recording.events())
    assert recording.problems == []
    assert Counter(map(type, events))[Answer] == info.model_calls > 0
    for view in (view for event in events if type(event) is Captured for view in event.views):
        picture = cv2.imdecode(np.frombuffer(view.picture, np.uint8), cv2.IMREAD_COLOR)
        assert picture.shape[:2] == view.depth_mm.shape and view.depth_mm.any()


@pytest.mark.parametrize("part", ["", "bag"])
def test_it_scores(moved, part, capsys):
    assert main(["score", str(moved / part), "--json"]) == 0
    scored = json.loads(capsys.readouterr().out)
    assert (scored["score"], scored["score_strict"]) == (6, 6)


def test_it_shows_its_pictures_and_reasons(moved, tmp_path):
    assert main(["atlas", str(moved), "--out", str(tmp_path / "atlas.html")]) == 0
    page = (tmp_path / "atlas.html").read_text(encoding="utf-8")
    assert "data:image/" in page
    for step in (event for event in Recording(moved).events(depth=False) if type(event) is Step):
        assert max(re.findall(r"[\w ]+", step.reason), key=len) in page


def test_it_replays_to_its_end_or_to_another_decision_and_never_to_a_failure(moved, capsys):
    status, info = main(["replay", str(moved), "--json"]), read_run(moved)
    out, err = capsys.readouterr()
    result = json.loads(out)
    assert (err, result["instruction"], result["problems"]) == ("", info.instruction, [])
    if difference := result["difference"]:
        assert status == 1
        assert not [line for line in difference["replayed"] if line.startswith("failed")]
    else:
        assert (status, result["outcome"], result["replies"]) == (0, info.outcome, info.model_calls)


def test_every_reply_still_reads_and_lifts_even_past_a_difference(moved):
    recording, questions, answers = Recording(moved), RecordedRequests(), 0
    for event in recording.events():
        questions.note(event)
        if isinstance(event, Answer):
            answers += 1
            again = ground(*questions.behind(event), event.reply, recording.settings)
            assert again.error == ""
            assert lifted_names(again) == lifted_names(event.grounding) != set()
    assert answers == read_run(moved).model_calls


def lifted_names(grounding):
    return {one.name for one in (*grounding.candidates, *grounding.anchors) if one.lift}


def test_it_is_small_and_names_no_folder_of_the_machine_that_made_it():
    assert sum(path.stat().st_size for path in EXAMPLE.rglob("*")) < 2_000_000
    assert not re.search(r'_dir": "/', (EXAMPLE / "run.json").read_text(encoding="utf-8"))
