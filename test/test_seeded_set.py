"""A floor under the score, so that a change to a tuned number cannot cost marks unnoticed."""

import json
import subprocess
import sys
from pathlib import Path

from sightline_cli.main import main

MAKE_FLATS = Path(__file__).parents[1] / "benchmarks" / "make_flats.py"


def test_a_small_generated_set_keeps_its_marks_under_field_errors(tmp_path, capsys):
    flats, runs = str(tmp_path / "flats"), str(tmp_path / "runs")
    size = ["--seed", "12", "--scenes", "4", "--questions", "3"]
    subprocess.run([sys.executable, MAKE_FLATS, flats, *size], check=True, capture_output=True)
    assert main(["bench", flats, "--noise", "field", "--no-bags", "--out", runs]) == 0
    capsys.readouterr()
    assert main(["table", runs, "--json"]) == 0
    table = json.loads(capsys.readouterr().out)
    assert table["strict"]["mean"] >= 4.8
    assert table["objects"]["right_object_share"] >= 0.75
    assert table["objects"]["wrongly_done_share"] <= 0.15
