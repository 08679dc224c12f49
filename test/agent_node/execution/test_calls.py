"""Whole missions on servers that are awkward, with the stand-in behind them."""

import json
import time
from pathlib import Path

import pytest
from support import awkward_servers as quirks
from support.missions import Trial, at, in_turn
from support.model_server import ModelServer, raw, status
from support.sim_worlds import block, room, sim_settings, write_world

import sightline_sim
from sightline.events import Control
from sightline.records import GroundingRequest, Status
from sightline_cli.main import main
from sightline_cli.progress import Progress
from sightline_sim.running.inprocess import run_mission
from sightline_sim.worlds.loading import load_world

WORLD = room(block("sofa", -2.0, 0.3), half=3.0)  # behind the robot, so not in the first picture
TEXT = "Go to the sofa."


def mission(monkeypatch, *own, meddle=None, **settings):
    bodies = quirks.put_in_front(monkeypatch, *own)
    return Trial(WORLD, TEXT, meddle, **settings), bodies


def test_a_rate_limit_is_waited_out_and_told_and_the_run_replays(monkeypatch, tmp_path, capsys):
    bodies = quirks.put_in_front(monkeypatch, quirks.limited(41, 14), quirks.calls_itself("lite"))
    scene, out = write_world(tmp_path / "scene", WORLD), tmp_path / "run"
    run_mission(scene, TEXT, sim_settings(), out, Progress())
    info, told = json.loads((out / "run.json").read_text()), capsys.readouterr().out
    assert (info["outcome"], info["model"]) == ("completed", "lite")
    assert info["mission_seconds"] > 55 and info["model_calls"] <= len(bodies) - 2
    assert "waiting: the model's rate limit: asking again in 41 s" in told
    assert told.count("the server answers with lite") == 1
    assert main(["replay", str(out)]) == 0


def test_a_real_servers_wait_is_kept_on_the_wall_though_the_simulators_clock_runs_ahead():
    asked_at = []

    def timed(behaviour):
        return lambda handler: (asked_at.append(time.monotonic()), behaviour(handler))

    with ModelServer(timed(raw(quirks.google_429(2.1), 429)), timed(status(401))) as server:
        Trial(
            WORLD, TEXT, **{"sim.stand_in": False, "base_url": server.base_url, "model.name": "m"}
        )
    assert asked_at[1] - asked_at[0] > 2.0


def test_a_sentence_for_the_model_waits_too(monkeypatch):
    bodies = quirks.put_in_front(monkeypatch, quirks.limited(20))
    trial = Trial(WORLD, "Zum Sofa, bitte, und zwar schnell!")
    assert len(bodies) == 2
    assert "waiting" in [told.state for told in trial.sent(Status)]


def test_a_cancel_ends_the_wait_at_once(monkeypatch):
    cancel = at(30.0, lambda t: Control(t, "cancel"))
    trial, bodies = mission(monkeypatch, quirks.limited(100), meddle=cancel)
    assert trial.sent(Status)[-2].state == "waiting"
    assert (trial.status.outcome, len(bodies)) == ("cancelled", 1)
    assert trial.status.mission_seconds == pytest.approx(30, abs=0.2)


def test_a_pause_holds_through_the_wait_and_the_mission_goes_on_after(monkeypatch):
    pause, resume = (lambda t: Control(t, "pause")), (lambda t: Control(t, "resume"))
    trial, _ = mission(
        monkeypatch, quirks.limited(40), meddle=in_turn(at(30.0, pause), at(70.0, resume))
    )
    assert not trial.sent(GroundingRequest, 30, 70)
    assert "waiting" not in [told.state for told in trial.sent(Status, 30)]
    assert trial.states == ["done"]


@pytest.mark.parametrize(
    ("quirk", "reason", "requests"),
    [
        (quirks.limited(*[41] * 9), "still held after 123 s", 4),
        (quirks.limited(3600), "a wait of 3600 s, which is more than the mission has left", 1),
        (lambda *_: (429, quirks.google_429(19, "RequestsPerDay")), "daily quota", 1),
    ],
)
def test_a_limit_that_is_not_worth_waiting_for_is_named(monkeypatch, quirk, reason, requests):
    trial, bodies = mission(monkeypatch, quirk)
    assert (trial.status.outcome, len(bodies)) == ("failed", requests)
    assert reason in trial.status.reason


@pytest.mark.parametrize(
    "own",
    [
        [quirks.takes(1)],
        [quirks.COUNTS_FROM_ONE],
        [quirks.keeps_last(1), quirks.counts_tokens()],
        [quirks.takes(1), quirks.limited(*[None, 50] * 4)],
    ],
    ids=["one picture", "counts from one", "drops pictures", "one picture a minute"],
)
def test_the_robot_arrives_all_the_same(monkeypatch, own):
    trial, _ = mission(monkeypatch, *own)
    assert (trial.states, trial.stopped_from(0) < 1.0) == (["done"], True)


def test_a_crop_is_checked_on_a_server_that_takes_one_picture(monkeypatch):
    bodies = quirks.put_in_front(monkeypatch, quirks.takes(1))
    trial = Trial(load_world(Path(sightline_sim.__file__).parent / "sample" / "flat"), TEXT)
    checks = [body for body in bodies if '"crops"' in body["messages"][0]["content"]]
    assert {len(quirks.pictures(body)) for body in checks} == {1}
    assert trial.states == ["done"]
    assert not any("call failed" in step.reason for step in trial.steps)
