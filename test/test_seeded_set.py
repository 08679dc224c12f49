"""A floor under the score, so that a change to the policy cannot cost marks unnoticed."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from sightline_cli.main import main

MAKE_FLATS = Path(__file__).parents[1] / "benchmarks" / "make_flats.py"
FULL_MARKS = 6
# The floor is this far under full marks, so a fall of this much fails whatever the mean was before.
FALL = 0.3


@pytest.mark.timeout(900)  # twenty missions, beside the other tests
def test_a_generated_set_keeps_its_marks_under_typical_errors(tmp_path, capsys):
    flats, runs = str(tmp_path / "flats"), str(tmp_path / "runs")
    size = ["--seed", "12", "--scenes", "4", "--questions", "5"]
    subprocess.run([sys.executable, MAKE_FLATS, flats, *size], check=True, capture_output=True)
    assert main(["bench", flats, "--no-bags", "--out", runs]) == 0
    capsys.readouterr()
    assert main(["table", runs, "--json"]) == 0
    table = json.loads(capsys.readouterr().out)
    assert round(FULL_MARKS - table["strict"]["mean"], 6) < FALL
    assert table["objects"]["right_object_share"] >= 0.9
    assert table["objects"]["wrongly_done_share"] <= 0.05
