import csv
import re
import shutil

import pytest
from support.model_server import ModelServer, says, status
from support.scoring import write_corpus
from support.sim_worlds import block, room, write_world

from scorer.metrics.costs import TITLES, cost_text
from scorer.reporting.table import render, table_data
from scorer.runs import score_runs
from sightline.settings.model import ModelSettings
from sightline_cli.main import main


def test_run_and_table_give_requests_tokens_and_money_at_the_profiles_prices(tmp_path, capsys):
    scene = write_world(tmp_path / "scene", room(block("sofa", 3, 0)))
    out, profile = str(tmp_path / "run"), tmp_path / "priced.yaml"
    with ModelServer(status(500), says("prose"), says({"here": "a hall"})) as server:
        profile.write_text(
            f"{{base_url: '{server.base_url}', name: m, deadline_s: 10, input_price: 20, "
            "output_price: 100}"
        )
        flags = ["--model-profile", str(profile), "--set", "mission.max_model_calls=1"]
        assert main(["run", str(scene), "Go to the sofa.", "--out", out, *flags]) == 3
    assert len(server.requests) == 3  # the reply in prose is billed too
    assert "Cost: 3 requests, 200 tokens in and 20 out, $0.0060\n" in capsys.readouterr().out

    def table(*more):
        assert main(["table", *more]) == 0
        return capsys.readouterr().out

    (row,) = csv.DictReader(table(out, "--per-run", "--format", "csv").splitlines())
    assert [row[name] for name in TITLES] == ["3", "200", "20", "0.006", "5"]
    bare = shutil.copy(tmp_path / "run/bag/bag_0.mcap", tmp_path / "bare.mcap")
    for shown in (table(out), table(str(bare))):
        assert re.search(r"Requests +3 .*\nTokens in +200 .*\n.* 20 .*\nMoney +\$0\.0060 ", shown)


def test_what_a_run_did_not_record_is_absent_and_not_zero(tmp_path):
    data = table_data(score_runs([write_corpus(tmp_path)])[0])
    assert data["costs"]["cost_usd"] == {"total": None, "runs": 0, "mean": None, "median": None}
    assert "Money" not in render(data, "text")


@pytest.mark.parametrize(
    ("prices", "tokens", "money"),
    [
        ((2, 10), (1_000_000, 500_000), 7),
        ((0, 0), (9, 9), 0),
        ((2, None), (9, 9), None),
        ((2, 10), (0, 0), None),  # a server that sends no `usage` is not free
    ],
)
def test_money_takes_both_prices_and_some_tokens(prices, tokens, money):
    assert ModelSettings(input_price=prices[0], output_price=prices[1]).cost_usd(*tokens) == money


def test_requests_with_no_tokens_say_so():
    assert cost_text(dict(zip(TITLES, (1, 0, 0, None, 3), strict=True))) == (
        "1 request, no tokens reported"
    )
