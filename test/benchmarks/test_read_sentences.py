import runpy
import sys
from pathlib import Path

from support.forms import STEERING, STEERING_FORM
from support.model_server import ModelServer, says

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "read_sentences.py"


def test_each_reading_is_shown_and_a_kept_reply_costs_no_call(tmp_path, monkeypatch, capsys):
    (tmp_path / "all.txt").write_text(f"{STEERING}\n\nGo to the bed\nFetch the cup\nScoot along\n")
    monkeypatch.chdir(tmp_path)
    with ModelServer(says(STEERING_FORM)) as server:
        options = ["--base-url", server.base_url, "--model", "m", "--replies", "replies.jsonl"]
        monkeypatch.setattr(sys, "argv", ["", "all.txt", *options])
        for _ in range(2):
            runpy.run_path(str(SCRIPT), run_name="__main__")
            told = capsys.readouterr().out
            assert "read by the model: Go to the sofa. Avoid the stairs." in told
            assert told.endswith("grammar: 1; refused with no call: 1; refused by the checks: 1\n")
    assert len(server.requests) == 2
