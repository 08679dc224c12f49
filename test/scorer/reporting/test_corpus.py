import pytest
from support.scoring import RIGHT, write_corpus, write_run_folder

from scorer.reporting import corpus
from scorer.runs import score_runs


@pytest.fixture
def runs(tmp_path):
    return score_runs([write_corpus(tmp_path)])[0]


def test_the_strict_figures_leave_out_what_has_no_reference(runs):
    assert corpus.summary(runs)["strict"] == {
        "runs": 3,
        "mean": pytest.approx(14 / 3),
        "low": None,  # one question gives no interval
        "high": None,
        "full_marks": 1,
        "pass_means": {"1": 6, "2": 4, "3": 4},
        "repeated_questions": 1,
        "identical_questions": 0,
        "destinations": 6,
        "missed_destinations": 2,
        "near_misses": 1,
        "near_miss_share": 0.5,
        "worst_miss_m": pytest.approx(2.56, abs=0.01),
        "worst_miss_run": str(runs[1].path),
        "unscored_constraints": 0,
        "spl": {"runs": 3, "mean": pytest.approx(1 / 3), "low": None, "high": None},
    }
    assert corpus.summary(runs[3:])["strict"] is None


def test_the_figures_between_and_beside_the_readings(runs):
    figures = corpus.summary(runs)
    assert (figures["any_instance"]["mean"], figures["any_instance"]["full_marks"]) == (5.5, 3)
    assert figures["ambiguity"] == {
        "runs_that_differ": 1,
        "credited_on_rival": 1,
        "destinations": 7,
        "ambiguous_destinations": 3,
        "ambiguous_share": pytest.approx(3 / 7),
    }
    assert figures["diagnostics"]["model_calls"] == {"runs": 4, "mean": 3, "median": 3}
    assert figures["models"] == {"stand-in": 4}


def test_repeats_with_no_pass_numbers_and_unscored_constraints(tmp_path, runs):
    text = "Go to the harp and stop at the sofa."
    for name in "ab":
        write_run_folder(tmp_path / "more" / name, tmp_path / "set" / "room", RIGHT, None, text)
    figures = corpus.summary(score_runs([tmp_path / "more"])[0])
    loose = figures["any_instance"]
    assert (loose["pass_means"], loose["identical_questions"]) == ({"1": 3, "2": 3}, 1)
    assert (loose["unscored_constraints"], loose["missed_destinations"]) == (2, 0)
    assert figures["unscored"] == ['room: Go to the harp: no label matches "harp"']


def test_the_interval_is_as_wide_as_theory_says_and_passes_do_not_narrow_it():
    once = corpus.mean_with_interval([[0.0], [6.0]] * 200)
    half = 1.96 * 3 / 20
    assert once == pytest.approx({"mean": 3, "low": 3 - half, "high": 3 + half}, abs=0.03)
    assert corpus.mean_with_interval([[0.0] * 5, [6.0] * 5] * 200) == once


def test_the_sweep_moves_where_a_tolerance_is_passed(runs):
    means = {step["tau"]: step["any_instance"]["mean"] for step in corpus.sweep(runs)}
    assert (means[0.5], means[1.5], means[1.75]) == (1.5, 5.5, 6)


def test_a_comparison_pairs_by_question(runs):
    figures = corpus.compare([runs[0], runs[3]], runs[1:3])
    strict = figures["strict"]
    assert (strict["these"], strict["others"], strict["difference"]["mean"]) == (6, 4, 2)
    assert (strict["better"], strict["same"], strict["worse"]) == (1, 0, 0)
    assert figures["any_instance"]["difference"]["mean"] == 1
    assert figures["unpaired_questions"] == 1
