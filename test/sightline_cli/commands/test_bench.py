import json
import os
import signal
import subprocess
import sys

import pytest
from support.sim_worlds import block, room, write_world

from sightline.bags.run_folder import read_run
from sightline_cli.main import main

WORLD = room(block("piano", 2.8, 1, (1, 1, 1)), block("drum", 2.5, -2), half=3.5)


@pytest.fixture
def command(tmp_path):
    for name in ("world.txt", "object_list.txt"):
        write_world(tmp_path / "set" / "hall", WORLD, name)
    write_world(tmp_path / "set" / "attic", WORLD, "object_list.txt")
    texts = ["Go to the piano.", "Go to the drum.", "Avoid the drum."]
    scenes = [
        {"scene": s, "questions": {"instruction_following": texts}} for s in ("hall", "attic")
    ]
    (tmp_path / "set" / "questions.json").write_text(json.dumps(scenes))
    return ["bench", str(tmp_path / "set"), "--out", str(tmp_path / "out"), "--noise", "none"]


def runs(tmp_path):
    out = tmp_path / "out"
    return {str(p.parent.relative_to(out)): read_run(p.parent) for p in out.rglob("run.json")}


def test_it_runs_resumes_and_refuses_other_settings(command, tmp_path, capsys):
    assert main([*command, "--only", "hall/q1", "--jobs", "1"]) == 0
    first = tmp_path / "out" / "pass1" / "hall_q1"
    written = (first / "run.json").stat().st_mtime_ns
    assert (first / "bag" / "metadata.yaml").exists()

    assert main([*command, "--only", "*/q[12]", "--passes", "2", "--jobs", "2", "--no-bags"]) == 0
    out = capsys.readouterr().out
    assert "3 missions to run, and 1 already" in out
    assert "6.00" in out and "stand-in" in out
    assert (first / "run.json").stat().st_mtime_ns == written
    assert not (tmp_path / "out" / "pass2" / "hall_q1" / "bag").exists()
    found = runs(tmp_path)
    assert {name: (info.pass_number, info.question) for name, info in found.items()} == {
        f"pass{n}/hall_{q}": (n, q) for n in (1, 2) for q in ("q1", "q2")
    }
    assert len({info.settings.sim.seed for info in found.values()}) == 4

    assert main([*command, "--policy", "baseline"]) == 2
    assert "mission.policy = 'full', not 'baseline'" in capsys.readouterr().err


def test_a_failed_mission_does_not_stop_the_others(command, tmp_path, capsys):
    assert main([*command, "--no-bags", "--jobs", "1"]) == 1
    assert "1 of 3 missions failed" in capsys.readouterr().err
    assert [info.outcome for _, info in sorted(runs(tmp_path).items())] == [
        "completed",
        "completed",
        "failed",
    ]


def test_ctrl_c_leaves_only_whole_runs(command, tmp_path):
    arguments = [sys.executable, "-m", "sightline_cli", *command, "--only", "hall/q1"]
    with subprocess.Popen(
        [*arguments, "--passes", "500", "--jobs", "1"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        next(line for line in process.stdout if "pass1/" in line)
        second = main([*command, "--only", "hall/q1"])
        os.killpg(process.pid, signal.SIGINT)
        _, error = process.communicate(timeout=60)
    assert (second, process.returncode, error) == (2, 130, "")
    assert {info.outcome for info in runs(tmp_path).values()} == {"completed"}
    assert not list((tmp_path / "out").glob(".*"))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [(["--only", "attic"], "no question that can be driven matches"), (["--jobs", "0"], "--jobs")],
)
def test_bad_input_gets_one_line(command, tmp_path, capsys, flags, cause):
    assert main([*command, *flags]) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_bench_of_another_release_is_not_resumed(command, tmp_path, capsys):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "bench.json").write_text('{"graph": "inprocess"}')
    assert main(command) == 2
    assert "another release made these runs" in capsys.readouterr().err


def test_a_folder_of_other_runs_is_left_alone(command, tmp_path, capsys):
    (tmp_path / "out" / "pass1").mkdir(parents=True)
    assert main(command) == 2
    assert "already holds runs" in capsys.readouterr().err


def test_each_run_starts_from_a_copy_of_its_scenes_place(command, tmp_path, capsys):
    place = tmp_path / "places" / "hall"
    with_places = [*command, "--only", "hall/q1", "--jobs", "1", "--places", str(place.parent)]
    assert main(with_places) == 2
    assert "holds no place" in capsys.readouterr().err

    first = ["run", str(tmp_path / "set" / "hall"), "Go to the piano.", "--noise", "none"]
    assert main([*first, "--place", str(place), "--out", str(tmp_path / "first")]) == 0
    stored = (place / "place.sqlite").read_bytes()
    assert main(with_places) == 0
    (again,) = runs(tmp_path).values()
    assert again.mission_seconds < read_run(tmp_path / "first").mission_seconds - 3
    assert (place / "place.sqlite").read_bytes() == stored
