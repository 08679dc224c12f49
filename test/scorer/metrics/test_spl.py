import pytest
from support.scoring import RIGHT, TOUR, write_corpus, write_run_folder, write_set

from scorer.reporting.corpus import summary
from scorer.reporting.run_report import run_data
from scorer.reporting.table import render, table_data
from scorer.runs import Given, score_run, score_runs

REFERENCE_M = 2 * 13**0.5 + 3
WITH_A_DETOUR = [(0, 0), (-2, 0), *RIGHT]


def spl_of(tmp_path, points, **fields):
    folder = write_run_folder(tmp_path / "run", write_set(tmp_path / "set"), points, **fields)
    return run_data(score_run(folder))["spl_strict"]


def test_a_success_is_weighted_by_the_references_share_of_its_length(tmp_path):
    assert spl_of(tmp_path, WITH_A_DETOUR) == pytest.approx(REFERENCE_M / (REFERENCE_M + 4))


def test_a_path_shorter_than_the_reference_earns_no_more_than_one(tmp_path):
    assert spl_of(tmp_path, [(0, 0), (3, 1.8), (6, 0), (8.8, 0)]) == 1


@pytest.mark.parametrize("outcome", ["timed_out", "cancelled", "gave_up", "failed"])
def test_full_marks_are_no_success_unless_the_robot_ended_the_mission(tmp_path, outcome):
    assert spl_of(tmp_path, RIGHT, outcome=outcome) == 0


def test_a_bare_path_is_judged_by_its_marks(tmp_path):
    scene = write_set(tmp_path)
    path = scene / "trajectory_q2.ply"
    assert run_data(score_run(path, Given(scene, TOUR, path)))["spl_strict"] == 1


def test_the_mean_counts_failures_as_zero_and_leaves_out_runs_with_no_reference(tmp_path):
    runs = score_runs([write_corpus(tmp_path)])[0]
    figures = summary(runs)
    assert [run_data(run)["spl"] for run in runs] == pytest.approx([1, 1, 0, None])
    assert figures["strict"]["spl"]["mean"] == pytest.approx(1 / 3)
    assert figures["any_instance"]["spl"]["mean"] == pytest.approx(2 / 3)
    assert figures["any_instance"]["spl"]["runs"] == 3
    assert "spl.mean,0.333333,0.666667" in render(table_data(runs), "csv")
    (row,) = (line for line in render(table_data(runs), "text").splitlines() if "SPL [" in line)
    assert row.split()[-2:] == ["0.33", "0.67"]
