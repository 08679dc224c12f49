import csv
import math

import numpy as np
import pytest
from support.scoring import RIGHT, write_corpus, write_run_folder

from agent_node.recording.recorder import Recorder
from scorer.atlas.figure import write_plans
from scorer.atlas.own_map import own_plan
from scorer.reporting.table import render, table_data
from scorer.reporting.unmarked_runs import sort_runs
from scorer.runs import Given
from sightline import events
from sightline.formats.trajectory import write_ply
from sightline.geometry import Pose
from sightline.records import KeepOutReport
from sightline.settings import Settings


def test_runs_with_no_scene_give_outcomes_and_costs_and_move_no_mean(tmp_path):
    folder = write_corpus(tmp_path)
    said = [KeepOutReport(text="the rug", state="entered")]
    write_run_folder(folder / "c", "", RIGHT, None, "Fly!", input_tokens=300, keep_outs=said)
    write_run_folder(folder / "d", "", RIGHT, None, outcome="gave_up", input_tokens=100)
    write_ply(folder / "foreign.ply", RIGHT)
    runs, unmarked, (problem,) = sort_runs([folder], Given(), 1.25)
    assert "foreign.ply: which scene" in problem
    data = table_data(runs, unmarked=unmarked, per_run=True)
    assert data["strict"] == table_data(runs)["strict"]
    assert data["unmarked"]["outcomes"] == {"completed": 1, "gave_up": 1}
    assert data["unmarked"]["diagnostics"]["input_tokens"]["mean"] == 200
    row = list(csv.DictReader(render(data, "csv").splitlines()))[4]
    assert [row[name] for name in ("instruction", "score", "keep_outs")] == [
        "Fly!",
        "",
        "said entered",
    ]
    alone = render(table_data([], unmarked=unmarked, per_run=True, sweep=True), "text")
    assert "Outcome: not done (keep-out entered)" in alone and "completed" not in alone
    assert "Outcome: gave_up" in alone and "strict" not in alone.lower()


def test_the_own_map_is_where_the_scan_and_the_given_map_put_things(tmp_path):
    folder = write_run_folder(tmp_path / "run", "", RIGHT, None)
    ranges = np.array([2, np.inf, np.nan], np.float32)
    with Recorder(folder / "bag", Settings()) as recorder:
        recorder.write(events.Scan(0, Pose(1, 0, math.pi / 2), 0, 0.1, 10, ranges))
        cells = np.array([[0, 30, 100], [-1, 0, 0]], np.int8)
        recorder.write(events.Map(0, Pose(5, 0, math.pi / 2), 1.0, cells))
    unmarked = sort_runs([folder], Given(), 1.25)[1]
    solid = own_plan(unmarked[0])[1][0].points
    assert np.array(solid) == pytest.approx(np.array([(1, 2), (4.5, 2.5)]), abs=0.07)
    write_plans([], tmp_path / "plans", "svg", unmarked)
    assert "no marks" in (tmp_path / "plans" / "001_unmarked.svg").read_text()
