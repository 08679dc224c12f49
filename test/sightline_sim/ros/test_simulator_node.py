"""Faults on the whole graph, with the embedded simulator's base and stand-in."""

import math
import signal

import pytest
from support.live import CHAIR, PLANT, command, finished, outcome_of, room_graph, until

from sightline.events import BaseResult, Goto, Halt, Health, Tick
from sightline.runtime import nodes


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with room_graph(tmp_path_factory.mktemp("faults")) as live:
        yield live


@pytest.fixture
def live(shared):
    shared.wait_until_ready()
    return shared


def send_across(live):
    """Start for whichever thing is further, and give its place."""
    noun, place = ("chair", CHAIR) if live.poses[-1].x <= 0 else ("potted plant", PLANT)
    live.operator.send(f"Go to the {noun}.")
    return place


def arrived(live, place):
    info, events = finished(live)
    assert info.outcome == "completed", info.reason
    assert math.dist(live.poses[-1].xy, place) < 1.5
    assert live.collisions == 0
    pose = None
    for event in events:
        pose = event.pose or pose if isinstance(event, Tick) else pose
        if isinstance(event, Goto):
            assert math.dist(pose.xy, event.pose.xy) <= live.settings.mission.way_max_m + 1e-6
    return events


def waits_for(live, words):
    until(
        live,
        lambda: live.operator.status.state == "waiting" and words in live.operator.status.reason,
    )


def test_doctor_passes_a_sound_robot_and_names_the_fix_for_a_wrong_topic(live):
    """It comes first, while the robot still faces clear floor."""
    output = outcome_of(
        live.client, command(live.client, "doctor", "--set", "stale_s=30", "--listen", "60")
    )[1]
    failures = [line for line in output.splitlines() if line.startswith("FAIL")]
    assert [line.split()[1] for line in failures] == ["model:"]  # none was named
    assert "ok    depth alignment" in output and "use_sim_time:=true" in output
    wrong = ["--set", "color_topic=rgb", "--set", "base_frame=base", "--set", "navigate_action=go"]
    status, output = outcome_of(
        live.client, command(live.client, "doctor", "--listen", "3", *wrong)
    )
    assert status == 1, output
    assert "set camera.color_topic to one of /camera/color/image_raw" in output, output
    assert "FAIL  pose" in output and "FAIL  Nav2: nothing serves go" in output


def test_send_follows_a_mission_to_its_outcome(live):
    status, output = outcome_of(live.client, command(live.client, "send", "Go to the chair."))
    assert status == 0
    assert "done: Go to the chair" in output and "completed:" in output


@pytest.mark.parametrize("spec", [nodes.GROUNDING, nodes.CAMERA], ids=lambda spec: spec.name)
def test_the_mission_waits_for_a_killed_node_then_goes_on(live, spec):
    place = send_across(live)
    live.processes.stop(spec, how=signal.SIGKILL)
    waits_for(live, f"the {spec.name.replace('_', ' ')} is not running")
    live.start(spec)
    arrived(live, place)


def test_the_mission_waits_for_nav2_to_come_back_and_be_active(live):
    start, place = live.poses[-1], send_across(live)
    until(live, lambda: math.dist(live.poses[-1], start) > 0.1)
    live.inject("base off")
    waits_for(live, "Nav2 is not running")
    live.inject("base inactive")
    waits_for(live, "not active")
    live.inject("base on")
    events = arrived(live, place)
    assert any(isinstance(event, Health) and event.problems for event in events)


def test_a_spurious_abort_and_a_clock_reset_are_survived(live):
    live.inject("base aborts")
    start, place = live.poses[-1], send_across(live)
    until(live, lambda: math.dist(live.poses[-1].xy, start.xy) > 0.1)
    live.inject("clock reset")
    events = arrived(live, place)
    assert any(isinstance(event, BaseResult) and event.status == "aborted" for event in events)
    times = [event.time for event in events if isinstance(event, Tick)]
    assert min(times) < times[0]
    assert any(isinstance(event, Halt) for event in events)
