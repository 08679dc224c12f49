import json
import os
import signal
import threading

import numpy as np
import pytest
from support.model_server import ModelServer, hangs, refuses_key, says
from support.sim_worlds import block, room, sim_settings, write_world

from sightline.bags.recording import read_events
from sightline.bags.run_folder import read_run
from sightline.events import Answer, Captured, Scan, Tick
from sightline.formats.trajectory import read_trajectory
from sightline.records import GroundingRequest, Step
from sightline.settings.load import load_settings
from sightline_sim.running.inprocess import run_mission
from sightline_sim.running.runners import for_simulation

TEXT = "Go to the piano."


@pytest.fixture
def scene(tmp_path):
    return write_world(tmp_path / "scene", room(block("piano", -2.8, 2, (1, 1, 1)), half=3.5))


def with_model(server, **more):
    values = {"model.base_url": server.base_url, "model.name": "scripted"} | more
    return for_simulation(load_settings((), values))


@pytest.mark.parametrize("kind", ["rgbd", "panorama"])
def test_a_mission_leaves_a_whole_run_folder(scene, tmp_path, kind):
    out = tmp_path / "run"
    run = run_mission(scene, TEXT, sim_settings(kind), out)
    assert (run.info.outcome, run.info.collisions, run.info.model) == ("completed", 0, "stand-in")
    assert np.linalg.norm(run.path[-1] - (-2.8, 2)) < 2
    assert read_run(out) == run.info
    assert read_trajectory(out / "trajectory.ply").points[:, :2] == pytest.approx(
        run.path, abs=1e-3
    )
    ticks = [event for event in read_events(out / "bag") if isinstance(event, Tick)]
    assert np.diff([tick.time for tick in ticks]) == pytest.approx(0.1)
    assert ticks[-1].pose.xy == pytest.approx(run.path[-1])


def test_ticks_and_scans_go_on_while_the_model_takes_its_time(scene, tmp_path):
    run_mission(scene, TEXT, sim_settings(call_s=29), tmp_path / "run")
    events = list(read_events(tmp_path / "run" / "bag"))
    asked, answered = ([*map(type, events)].index(kind) for kind in (GroundingRequest, Answer))
    captured = [event for event in events[:asked] if isinstance(event, Captured)]
    assert events[answered].time - captured[-1].time == pytest.approx(29, abs=0.2)
    between = [*map(type, events[asked:answered])]
    assert (between.count(Tick), between.count(Scan)) == pytest.approx((290, 58), abs=1)


def test_the_same_seed_gives_the_same_run_and_no_folder_means_no_files(scene):
    def outputs(seed):
        told = []
        run = run_mission(scene, TEXT, sim_settings(noise="harsh", seed=seed), None, told.append)
        return [output for output in told if isinstance(output, Step)], run.path.tolist()

    assert outputs(1) == outputs(1) != outputs(2)
    assert [path.name for path in scene.parent.rglob("*")] == ["scene", "world.txt"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_a_cancelled_run_whose_bag_opens(scene, tmp_path, number):
    before, sent = signal.getsignal(number), []

    def interrupt(output):
        if isinstance(output, GroundingRequest) and not sent:
            sent.append(os.kill(os.getpid(), number))

    run_mission(scene, TEXT, sim_settings(), tmp_path / "run", interrupt)
    assert read_run(tmp_path / "run").outcome == "cancelled"
    assert any(isinstance(event, Captured) for event in read_events(tmp_path / "run" / "bag"))
    assert signal.getsignal(number) == before


def test_a_second_ctrl_c_does_not_wait_for_a_model_that_hangs(scene, tmp_path):
    def first(output):
        if isinstance(output, GroundingRequest):
            signal.raise_signal(signal.SIGINT)

    def second(handler):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        hangs(handler)

    with ModelServer(second) as server:
        run_mission(scene, TEXT, with_model(server), tmp_path / "run", first)
    assert (read_run(tmp_path / "run").outcome, len(server.requests)) == ("cancelled", 1)


def test_a_named_model_takes_the_stand_ins_place(scene):
    nothing = {"here": "a room", "candidates": [], "anchors": [], "way": None, "sightings": []}
    with ModelServer(says(nothing)) as server:
        run = run_mission(scene, TEXT, with_model(server, **{"mission.max_model_calls": 2}), None)
    assert (run.info.model, run.info.model_calls) == ("scripted", len(server.requests))
    assert "piano" in json.dumps(server.requests[0])


def test_a_refused_key_fails_the_mission_where_it_stands(scene):
    with ModelServer(refuses_key) as server:
        run = run_mission(scene, TEXT, with_model(server), None)
    assert (run.info.outcome, len(server.requests), len(run.path)) == ("failed", 1, 1)


def test_a_fixed_call_time_holds_for_a_real_model_too(scene, tmp_path):
    with ModelServer(says({"candidates": []})) as server:
        settings = with_model(server, **{"sim.call_s": 7, "mission.max_model_calls": 2})
        run_mission(scene, TEXT, settings, tmp_path / "run")
    answers = [event for event in read_events(tmp_path / "run" / "bag") if type(event) is Answer]
    assert {answer.reply.latency_s for answer in answers} == {7}
