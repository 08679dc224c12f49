import csv
import io
import re

import pytest
from markdown_it import MarkdownIt
from support.scoring import RIGHT, write_corpus, write_run_folder

from scorer.reporting.table import render, table_data
from scorer.rules.referents import STRICT_LIMITS
from scorer.runs import score_runs


@pytest.fixture
def runs(tmp_path):
    return score_runs([write_corpus(tmp_path)])[0]


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize("form", ["text", "markdown", "csv", "json"])
@pytest.mark.parametrize("more", [{}, {"per_run": True}, {"strict_only": True, "sweep": True}])
def test_every_form_names_the_model_and_the_limits(runs, form, more):
    shown = render(table_data(runs, **more), form)
    assert all(words in shown for words in ("stand-in", *STRICT_LIMITS))


def test_the_readings_stand_side_by_side_unless_strict_is_asked_for_alone(runs):
    assert re.search(r"Mean of 6.* 4\.67 +5\.50 \[", render(table_data(runs), "text"))
    alone = render(table_data(runs, strict_only=True, sweep=True, against=runs), "text")
    assert "4.67" in alone and "5.50" not in alone and "Any instance" not in alone


def test_csv_holds_plain_numbers(runs):
    table = rows(render(table_data(runs, sweep=True, against=runs[:1]), "csv"))
    figures = {row["figure"]: (row["strict"], row["any_instance"]) for row in table}
    assert figures["mean"] == ("4.666667", "5.5")
    assert figures["sweep.1.75.mean"][1] == "6.0"
    assert figures["comparison.difference.mean"][0] == "-1.333333"
    each = rows(render(table_data(runs, per_run=True), "csv"))
    assert [row["score_strict"] for row in each] == ["6.0", "4.0", "4.0", ""]


def test_text_stays_text(tmp_path, runs):
    model, text = "=HYPERLINK(1);@A1|<b>[x](y)\x1b[2J", "- Go to the sofa."
    write_run_folder(tmp_path / "odd", tmp_path / "set" / "room", RIGHT, None, text, model=model)
    data = table_data(score_runs([tmp_path / "odd"])[0], per_run=True)
    (row,) = rows(render(data, "csv"))
    assert row["model"].startswith("'=HYPERLINK(1);'@A1") and row["instruction"] == f"'{text}"
    html = MarkdownIt("js-default", {"html": True}).render(render(data, "markdown"))
    assert "<td>=HYPERLINK(1);@A1|&lt;b&gt;[x](y) [2J</td>" in html
    assert "\x1b" not in render(data, "text")
