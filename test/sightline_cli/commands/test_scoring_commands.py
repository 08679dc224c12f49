"""`score`, `table` and `atlas`, as typed."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import cv2
import pytest
from support.foreign_bags import cut, pose, text, write_mcap
from support.scoring import TOUR, WRONG_PLANT, write_corpus

from scorer.rules.referents import STRICT_LIMITS
from sightline.formats.trajectory import read_trajectory
from sightline_cli.main import main


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    write_corpus(tmp_path)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "path.csv").write_text("x,y\n" + "".join(f"{x},{y}\n" for x, y in WRONG_PLANT))

    def cli(line, *more):
        status = main([*line.split(), *more])
        return status, *capsys.readouterr()

    return cli


def test_score_as_json(cli):
    line = "score path.csv --scene set/room --json --instruction"
    loose = json.loads(cli(line, TOUR)[1])
    assert (loose["score"], loose["score_strict"]) == (6, None)
    assert loose["constraints"][0]["ok_strict"] is None
    both = json.loads(cli(line, TOUR, "--reference", "set/room/trajectory_q2.ply")[1])
    first = both["constraints"][0]
    assert (both["score_strict"], both["strict_by"]) == (4, "reference")
    assert (first["ok"], first["ok_strict"], first["distance"]) == (True, False, 0.75)
    assert [box["role"] for box in first["boxes"]] == ["pinned", "rival"]


def test_score_as_text_with_a_tum_export(cli, tmp_path):
    status, out, _ = cli("score path.csv --scene set/room --question q2 --model mine --tum a.tum")
    assert status == 0 and "4.00 / 6 (by pins from the reference path)" in out
    assert all(words in out for words in ("mine", "from potted plant #1", *STRICT_LIMITS))
    assert read_trajectory(tmp_path / "a.tum").points[:, :2].tolist() == [*map(list, WRONG_PLANT)]


def test_a_score_from_a_cut_off_bag_says_so(cli, tmp_path):
    records = [r for n in range(50) for r in (("/pose", pose(n, 9, 0)), ("/x", text("x" * 999)))]
    cut(write_mcap(tmp_path / "bag" / "bag_0.mcap", records, chunk_size=4096), 0.7)
    status, out, _ = cli("score bag --scene set/room --question q3")
    assert status == 0 and "6.00 / 6" in out and "The bag is incomplete" in out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("score absent.ply", "absent.ply: no such file"),
        ("score path.csv", "Give --scene"),
        ("score path.csv --scene set/room", "Give --instruction or --question"),
        ("score path.csv --scene nowhere --question q2", "nowhere: no such scene"),
        ("score path.csv --scene set/room --question q9", "it has q1, q2, q3"),
        ("score runs", "use `table`"),
        ("score runs/a1 --tau nan", "--tau nan"),
        ("score runs/a1 --tum path.csv", "already exists"),
        ("table absent", "absent: no such file"),
        ("table runs --format xml", "choose from text"),
        ("table runs/a1 --against runs/b", "no question in common"),
        ("atlas runs --out path.csv", "must end in .html"),
    ],
)
def test_bad_input_is_one_line_and_status_2(cli, line, cause):
    status, out, err = cli(line)
    assert (status, out, err.count("\n")) == (2, "", 1) and cause in err


def test_a_table_goes_on_past_an_empty_file(cli, tmp_path):
    (tmp_path / "runs" / "empty.mcap").touch()
    status, out, err = cli("table runs --json --strict-instance --tau 1.75")
    assert (status, err) == (0, "sightline: skipped runs/empty.mcap: the file is empty\n")
    table = json.loads(out)
    assert table["strict"]["mean"] == pytest.approx(16 / 3) and "any_instance" not in table


def test_the_atlas_exports_its_data_and_its_plans(cli, tmp_path):
    assert cli("atlas runs/a2 --out out/a.html --json out/a.json --svg out --png out")[0] == 0
    (run,) = json.loads((tmp_path / "out" / "a.json").read_text())["per_run"]
    assert run.items() <= json.loads(cli("score runs/a2 --json")[1]).items()
    words = " ".join(ElementTree.parse(tmp_path / "out" / "001_room_q2.svg").getroot().itertext())
    assert all(w in words for w in ("potted plant 2 \u00b7 rival", "Strict 4.00", "stand-in"))
    picture = cv2.imread(str(tmp_path / "out" / "001_room_q2.png"))
    assert (picture == (0xB2, 0x72, 0x00)).all(axis=2).sum() > 1000  # the driven path's blue


def test_scoring_loads_no_ros_and_none_of_the_robot():
    code = "import sys; from sightline_cli.commands import score, table; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    heavy = {"rclpy", "agent_node", "grounding_node", "cv2", "scipy", "matplotlib", "rosbags"}
    assert not heavy & set(loaded.stdout.split())


def test_the_atlas_does_not_write_its_data_over_a_runs_record(tmp_path, capsys):
    (record := tmp_path / "run.json").write_text("mine")
    out = ["--out", str(tmp_path / "a.html"), "--json", str(record)]
    assert main(["atlas", str(tmp_path), *out]) == 2
    assert "is an input" in capsys.readouterr().err and record.read_text() == "mine"
