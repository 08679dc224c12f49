import json

import pytest
from support.model_server import ModelServer, refuses_key, says
from support.sim_worlds import block, room, write_world

from sightline_cli.main import main

TEXT = "Go to the piano."
WORLD = room(block("piano", 2.8, 1, (1, 1, 1)), half=3.5)


@pytest.fixture
def run(tmp_path, capsys):
    scene = write_world(tmp_path / "scene", WORLD)

    def call(*flags, text=TEXT):
        status = main(["run", str(scene), text, "--out", str(tmp_path / "out"), *flags])
        return status, *capsys.readouterr()

    return call


def test_it_needs_only_a_world_and_keeps_its_flags(run, tmp_path):
    status, out, _ = run("--noise", "none", "--seed", "4", "--policy", "baseline")
    assert status == 0
    assert "leg 1" in out and "completed" in out and "Strict" not in out
    settings = json.loads((tmp_path / "out" / "run.json").read_text())["settings"]
    assert (settings["sim"]["noise"], settings["sim"]["seed"]) == ("none", 4)
    assert settings["mission"]["policy"] == "baseline"


def test_stop_is_no_error_and_costs_no_call(run, tmp_path):
    assert run(text="Stop.") == (0, "Stopped: no mission was running.\n", "")
    info = json.loads((tmp_path / "out" / "run.json").read_text())
    assert (info["outcome"], info["model_calls"]) == ("cancelled", 0)


@pytest.mark.parametrize("text", ["pause", "resume"])
def test_pause_and_resume_start_no_mission(run, text):
    assert run(text=text) == (0, "Done: no mission was running.\n", "")


@pytest.mark.parametrize(
    ("flags", "status"), [([], 3), (["--require-done"], 3), (["--no-require-done"], 0)]
)
def test_a_leg_that_is_not_done_gives_status_3_unless_that_is_turned_off(run, flags, status):
    assert run(*flags, "--set", "time_limit_s=2")[0] == status


def test_a_keep_out_that_was_never_seen_is_no_success_and_is_not_called_completed(run, tmp_path):
    status, out, _ = run("--noise", "none", text="Go to the piano, avoiding the rug.")
    assert (status, "not done (keep-out unseen)" in out, "completed" in out) == (3, True, False)
    info = json.loads((tmp_path / "out" / "run.json").read_text())
    assert (info["success"], info["outcome"]) == (False, "completed")


def test_an_annotated_scene_is_scored_and_its_run_is_never_overwritten(run, tmp_path):
    write_world(tmp_path / "scene", WORLD, "object_list.txt")
    status, out, _ = run("--noise", "none")
    assert status == 0
    assert "6.00 / 6" in out and "stand-in" in out
    before = (tmp_path / "out" / "run.json").read_bytes()
    status, _, error = run()
    assert (status, "already holds a run" in error) == (2, True)
    assert (tmp_path / "out" / "run.json").read_bytes() == before


@pytest.mark.parametrize(
    ("flags", "text", "cause"),
    [
        ([], "Avoid the piano.", "destination"),
        (["--sim", "gazebo"], TEXT, "needs --graph ros"),
        (["--model", "big"], TEXT, "both --base-url URL and --model NAME"),
        (["--noise", "loud"], TEXT, "loud"),
        (["--seed", "-1"], TEXT, "seed"),
        (["--set", "sim.colour=red"], TEXT, "sim.colour"),
    ],
)
def test_bad_input_gets_one_line_and_nothing_runs(run, tmp_path, flags, text, cause):
    status, out, error = run(*flags, text=text)
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert cause in error
    assert not (tmp_path / "out").exists()


def test_a_dry_run_stands_still_and_has_status_0(run):
    status, out, _ = run("--set", "dry_run=true", "--robot", "panorama")
    assert (status, " 0.0 m, " in out) == (0, True)


def test_a_failed_mission_has_status_1(run):
    with ModelServer(refuses_key) as server:
        status, _, error = run("--base-url", server.base_url, "--model", "scripted")
    assert (status, error.count("\n")) == (1, 1)
    assert "the mission failed" in error


def test_a_sentence_that_a_real_model_cannot_read_either_is_bad_input(run, tmp_path):
    with ModelServer(says({"legs": []})) as server:
        flags = "--base-url", server.base_url, "--model", "scripted", "--set", "max_attempts=1"
        status, _, error = run(*flags, text="Piano, sharpish, minding the cat")
    assert (status, error.count("\n"), len(server.requests)) == (2, 1, 1)
    assert json.loads((tmp_path / "out" / "run.json").read_text())["path_m"] == 0
