import dataclasses
import json
import shutil

import pytest
from support.gazebo import write_scene
from support.model_server import ModelServer, refuses_key, says, status

from agent_node.recording.recorder import Recorder
from sightline import records, topics
from sightline.bags import cdr
from sightline.bags.bag_writer import BagWriter
from sightline.bags.recording import Recording
from sightline.events import Answer, Captured, Goto, Input
from sightline.records import Step
from sightline.settings.load import load_settings
from sightline_cli.main import main
from sightline_cli.replay.compare_models import match_boxes

TEXT = "Go to the sofa and stop at the lamp."
ROOM = [("sofa", 4.0, 0.5, 0.8, 1.6, 0.8), ("lamp", 3.0, -2.2, 0.3, 0.3, 1.5)]


def drive(folder, *options, text=TEXT):
    scene = write_scene(folder / "room", ROOM)
    flags = "--out", str(folder / "run"), "--no-require-done", *options
    assert main(["run", str(scene), text, *flags]) == 0
    return folder / "run"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return drive(tmp_path_factory.mktemp("recorded"), "--noise", "none")


@pytest.fixture(scope="module")
def events(run):
    return list(Recording(run).events())


@pytest.fixture
def replay(capsys):
    def again(bag, *options, exits=0):
        capsys.readouterr()
        assert main(["replay", str(bag), *options]) == exits
        told = capsys.readouterr()
        return json.loads(told.out) if "--json" in options else told.out + told.err

    return again


@pytest.fixture
def rewrite(run, tmp_path):
    def write(events, **overrides):
        settings = load_settings((), overrides, Recording(run).settings)
        with Recorder(tmp_path / "bag", settings) as recorder:
            for event in events:
                recorder.write(event)
        return tmp_path / "bag"

    return write


def of(kind, events):
    return [event for event in events if isinstance(event, kind)]


def assert_reproduced(result, run):
    events = list(Recording(run).events(depth=False))
    assert result["reproduced"], result["difference"]
    assert result["steps"] == len(of(Step, events)) > 1
    assert result["replies"] == len(of(Answer, events)) > 0
    assert (result["read_differently"], result["told_differently"]) == (0, 0)
    assert result["outcome"] == json.loads((run / "run.json").read_text())["outcome"]


def test_every_decision_is_reproduced(run, replay):
    assert_reproduced(replay(run, "--json"), run)
    assert "Every decision is reproduced" in replay(run / "bag")


@pytest.mark.parametrize(
    "options",
    [
        ("--noise", "harsh", "--policy", "baseline", "--set", "time_limit_s=60"),
        ("--robot", "panorama", "--set", "time_limit_s=60"),
        pytest.param(("--graph", "ros"), marks=pytest.mark.ros),
    ],
    ids=["harsh", "panorama", "graph"],
)
def test_so_are_those_of_other_robots_and_of_the_real_graph(tmp_path, replay, options):
    run = drive(tmp_path, *options, text="Go to the lamp.")
    assert_reproduced(replay(run, "--json"), run)


def test_a_changed_setting_shows_the_first_step_that_differs(run, events, replay):
    result = replay(run, "--set", "WAY_MAX_M=0.6", "--json")
    assert result["changed"] == {"mission.way_max_m": [3.0, 0.6]} and not result["reproduced"]
    first_move = next(e for e in of(Goto, events) if abs(e.pose.x) + abs(e.pose.y) > 0.6)
    assert result["difference"]["step"] == of(Step, events[: events.index(first_move)])[-1].number
    told = replay(run, "--set", "WAY_MAX_M=0.6")
    assert f"first differs at step {result['difference']['step']}" in told
    assert "way point ({:.2f}, {:.2f})".format(*first_move.pose) in told.split("Replayed:")[0]


def test_raw_replies_are_read_again(run, replay):
    result = replay(run, "--set", "box_order=xyxy", "--json")
    assert result["read_differently"] and not result["reproduced"]


def test_recorded_depth_is_lifted_again_and_a_mismatch_fails(tmp_path, rewrite, replay):
    """The robot waits for its first answer, or the changed map would turn it before any lift."""
    waits = {"mission.ask_while_driving": False}
    run = drive(tmp_path, "--noise", "none", "--set", "mission.ask_while_driving=false")
    events = list(Recording(run).events())
    assert replay(rewrite(events, **waits), "--json")["reproduced"]
    shutil.rmtree(tmp_path / "bag")

    def nearer(event):
        views = [dataclasses.replace(view, depth_mm=view.depth_mm // 2) for view in event.views]
        return Captured(event.time, tuple(views))

    bag = rewrite((nearer(e) if isinstance(e, Captured) else e for e in events), **waits)
    assert "lifted differently" in replay(bag, exits=1)


def test_other_words_for_the_same_decision_are_no_difference(events, rewrite, replay):
    reworded = [e.model_copy(update={"reason": "?"}) if type(e) is Step else e for e in events]
    result = replay(rewrite(reworded), "--json")
    assert result["reproduced"] and result["told_differently"]


def test_a_cut_off_bag_replays_as_far_as_it_goes(events, rewrite, replay):
    cut = events.index(of(Goto, events)[-1])  # between an input and its outputs
    assert not isinstance(events[cut], Input)
    bag = rewrite(events[:cut])
    (bag / "metadata.yaml").unlink()
    file = bag / "bag_0.mcap"
    whole = file.read_bytes()
    file.write_bytes(whole[: whole.rindex(b"\x0f\x04" + bytes(7))])  # from the end of its data
    result = replay(bag, "--json")
    assert result["reproduced"] and result["steps"] == len(of(Step, events[:cut]))
    assert result["outcome"] is None and "cut off" in " ".join(result["problems"])
    assert "incomplete" in replay(bag)


def test_a_run_that_was_killed_still_scores(run, tmp_path, capsys):
    killed = shutil.copytree(run / "bag", tmp_path / "killed" / "bag")
    (killed / "metadata.yaml").unlink()
    file = killed / "bag_0.mcap"
    whole = file.read_bytes()
    file.write_bytes(whole[: whole.rindex(b"\x0f\x04" + bytes(7))] + b"\x06\xff\xff")
    capsys.readouterr()
    assert main(["score", str(killed.parent), "--scene", str(run.parent / "room"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["score"] == 6


def test_a_newer_format_is_refused(run, replay, monkeypatch):
    monkeypatch.setattr(records, "FORMAT_VERSION", 0)
    told = replay(run, exits=2)
    assert told.count("\n") == 1 and str(run) in told and "upgrade Sightline" in told


def test_a_bag_without_depth_or_from_elsewhere_is_refused(events, rewrite, replay, tmp_path):
    assert "has no depth" in replay(rewrite(events[:9], **{"recording.depth": False}), exits=2)
    other = BagWriter(tmp_path / "other", {"/chatter": topics.STRING}, ())
    other.write("/chatter", cdr.string("hello"), 1)
    other.close()
    assert "not a Sightline recording" in replay(tmp_path / "other", exits=2)


def test_another_model_is_asked_about_the_recorded_pictures(run, events, replay):
    answers = [answer for answer in of(Answer, events) if not answer.grounding.verdicts]
    blind = {"here": "a room", "candidates": [], "anchors": [], "way": None, "sightings": []}
    with ModelServer(says(answers[0].reply.text), says(blind)) as server:
        result = replay(run, "--base-url", server.base_url, "--model", "other", "--json")
        assert len(server.requests) == len(answers) > 1
        assert "data:image/png" in json.dumps(server.requests[0])
        told = replay(run, "--base-url", server.base_url, "--model", "other")
    assert result["agreeing"] == result["calls"][0]["recorded"]["boxes"] > 0
    assert result["iou"] == 1.0
    assert result["other"]["boxes"] < result["recorded"]["boxes"]
    assert result["other"]["input_tokens"] == 100 * len(answers)
    assert (result["recorded"]["model"], result["other"]["model"]) == ("stand-in", "other")
    assert "Call 2, leg" in told and "median_latency_s" in told and "or more): 0" in told


def test_a_model_that_does_not_answer_ends_the_comparison(events, rewrite, replay):
    bag = rewrite([*events, *of(Answer, events)[-1:] * 5])
    for fault, requests in ((refuses_key, 1), (status(500), 3)):
        with ModelServer(fault) as server:
            options = ("--base-url", server.base_url, "--model", "m", "--set", "max_attempts=1")
            assert "m does not answer" in replay(bag, *options, exits=1)
        assert len(server.requests) == requests


def test_a_bag_chooses_neither_the_server_nor_the_key(events, rewrite, replay, monkeypatch):
    monkeypatch.setenv("PRIVATE", "hunter2")
    with ModelServer(says({"here": "a room"})) as server:
        bag = rewrite(events, base_url=server.base_url, api_key_env="PRIVATE")
        replay(bag, "--model", "other", exits=2)
        assert not server.requests
        replay(bag, "--model", "other", "--base-url", server.base_url)
    assert server.keys and "hunter2" not in server.keys


def test_boxes_agree_by_name_picture_and_overlap_and_each_pairs_once():
    def box(left, name="cup", image_index=0):
        place = {"box": (left, 0, left + 10, 10), "origin": (0, 0), "bearing": 0}
        return records.Detection(role="candidate", name=name, image_index=image_index, **place)

    assert match_boxes([box(0)], [box(2), box(1)]) == (pytest.approx(9 / 11),)
    assert match_boxes([box(0)], [box(4), box(0, "mug"), box(0, image_index=1)]) == ()
