"""Stopping. The nodes are real processes; Nav2 is a fake that holds each goal."""

import math
import signal
import time
from pathlib import Path

import pytest
from diagnostic_msgs.msg import DiagnosticArray
from nav2_msgs.action import NavigateToPose
from nav_msgs.msg import OccupancyGrid
from rclpy.action import ActionClient
from sensor_msgs.msg import Image
from std_msgs.msg import String
from support.live import (
    FakeNav2,
    command,
    finished,
    outcome_of,
    python,
    room_graph,
    run_folder,
    until,
)
from visualization_msgs.msg import MarkerArray

from sightline.bags.recording import read_events
from sightline.bags.run_folder import read_run
from sightline.events import BaseResult, Control, Halt, Health, Map, Tick
from sightline.records import Step
from sightline.ros.convert import planar_pose
from sightline.ros.qos import latched
from sightline.runtime import nodes

TEXT = "Go to the chair."
# On SIGUSR1 it hangs with the interpreter's lock held, and is as silent as on a lost network.
# SIGSTOP would also freeze Fast DDS, at times with a lock that the other nodes need.
COMMANDER = f"""
import ctypes, signal
from sightline.ros.commander import Commander
signal.signal(signal.SIGUSR1, lambda *_: ctypes.PyDLL(None).sleep(1000))
with Commander("robot1") as robot:
    robot.run("{TEXT}")
"""


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with room_graph(tmp_path_factory.mktemp("stopping"), "cmd_vel", namespace="robot1") as live:
        live.nav2 = FakeNav2(live.client.node)
        yield live


@pytest.fixture
def live(shared):
    """A mission whose goal Nav2 is holding."""
    shared.start(*(spec for spec in nodes.ROBOT_NODES if spec not in shared.processes.running))
    shared.wait_until_ready()
    until(shared, lambda: not shared.operator.mission_node.last.driving)
    shared.nav2.cancels, shared.nav2.succeeds = 0, False
    shared.operator.send(TEXT)
    until(shared, lambda: shared.nav2.held)
    yield shared
    if nodes.MISSION in shared.processes.running:
        shared.operator.call(nodes.CANCEL)


def test_cancel_reaches_nav2_while_poses_keep_coming(live):
    seen = len(live.poses)
    until(live, lambda: len(live.poses) > seen + 10)
    assert live.operator.call(nodes.CANCEL)
    until(live, lambda: live.nav2.cancels)
    info, events = finished(live)
    assert (info.outcome, info.graph, info.instruction) == ("cancelled", "ros", TEXT)
    cancel = next(n for n, event in enumerate(events) if isinstance(event, Control))
    assert isinstance(events[cancel + 1], Halt)
    assert sum(isinstance(event, Tick) for event in events[:cancel]) >= 5
    assert not live.operator.call(nodes.CANCEL)


def test_the_map_reaches_the_mission_and_the_mask_is_on_its_grid(live):
    node, masks = live.client.node, []
    node.create_subscription(OccupancyGrid, nodes.KEEPOUT_MASK, masks.append, latched())
    until(live, lambda: masks)
    live.operator.send(TEXT)
    live.operator.call(nodes.CANCEL)
    grid = next(event for event in finished(live)[1] if isinstance(event, Map))
    assert (masks[0].info.height, masks[0].info.width) == grid.cells.shape
    assert set(masks[0].data) == {-1}


def test_pause_cancels_the_goal_and_resume_sends_another(live):
    assert live.operator.call(nodes.PAUSE)
    until(live, lambda: live.operator.status.state == "paused" and live.nav2.cancels)
    assert not live.wait(lambda: live.nav2.held, 0.5)
    assert live.operator.call(nodes.RESUME)
    until(live, lambda: live.nav2.held and live.operator.status.state == "running")


def test_a_new_instruction_replaces_the_old(live):
    old = run_folder(live)
    live.operator.send("Go to the potted plant.")
    until(live, lambda: live.nav2.cancels and live.nav2.held and (old / "run.json").exists())
    assert run_folder(live) != old
    assert (read_run(old).outcome, read_run(old).reason) == (
        "cancelled",
        "a new instruction replaced it",
    )


def test_send_is_told_of_a_refusal_and_of_a_stop_and_only_the_stop_ends_the_mission(live):
    def send(text):
        return outcome_of(live.client, command(live.client, "send", text, "--namespace", "robot1"))

    status, output = send("Blorp the wug sideways")
    assert (status, "refused" in output, live.operator.ended()) == (2, True, False)
    assert send("Stop.") == (0, f'Stopped: cancelled "{TEXT}".\n')
    assert finished(live)[0].reason == "told to stop"
    until(live, lambda: not live.nav2.held)


def test_a_stale_camera_halts_the_robot_as_soon_as_it_is_noticed(live):
    live.inject("camera off")
    until(live, lambda: "camera is stale" in live.operator.status.reason and not live.nav2.held)
    live.inject("camera on")
    until(live, lambda: live.nav2.held)
    live.operator.call(nodes.CANCEL)
    events = finished(live)[1]
    noticed = next(n for n, e in enumerate(events) if isinstance(e, Health) and e.problems)
    assert isinstance(events[noticed + 1], Halt)


def test_success_from_nav2_is_not_arrival_and_people_can_see_it_all(live):
    node, shown = live.client.node, {}
    for kind, topic, qos in (
        (MarkerArray, nodes.MARKERS, latched()),
        (Image, nodes.ANNOTATED, latched()),
        (DiagnosticArray, nodes.DIAGNOSTICS, 10),
    ):
        node.create_subscription(
            kind, topic, lambda m: shown.setdefault(type(m), []).append(m), qos
        )

    def drawn():
        return {marker.ns for array in shown.get(MarkerArray, ()) for marker in array.markers}

    live.nav2.succeeds = True  # while the robot stands where it is
    live.nav2.end("succeed")
    until(live, lambda: math.hypot(*planar_pose(live.nav2.goals[-1].pose).xy) > 0.7)
    count = len(live.nav2.goals)
    until(live, lambda: len(live.nav2.goals) > count or live.operator.ended())
    until(live, lambda: len(shown) == 3 and {"way_point", "route"} <= drawn())
    live.operator.call(nodes.CANCEL)
    info, events = finished(live)
    assert info.outcome != "completed"
    assert "succeeded" in {event.status for event in events if isinstance(event, BaseResult)}
    assert "arrive" not in {event.action for event in events if isinstance(event, Step)}
    assert drawn() & {"candidate", "binding"}
    assert shown[Image][-1].encoding == "bgr8"
    assert "sightline: mission_node" in {a.status[0].name for a in shown[DiagnosticArray]}


def test_ctrl_c_on_send_cancels_the_mission(live):
    first = live.operator.status.mission
    process = command(live.client, "send", "Go to the potted plant.", "--namespace", "robot1")
    until(live, lambda: live.operator.ended() and live.nav2.cancels and live.nav2.held)
    process.send_signal(signal.SIGINT)
    status, output = outcome_of(live.client, process)
    assert (status, "cancelled" in output, "Run folder" in output) == (130, True, True)
    assert first not in output
    until(live, lambda: not live.nav2.held)


@pytest.mark.parametrize(
    ("program", "number", "reason"),
    [
        ("send", signal.SIGHUP, "asked by its sender"),
        ("send", signal.SIGKILL, "its sender has gone"),
        ("commander", signal.SIGTERM, "asked by its sender"),
        ("commander", signal.SIGUSR1, "its sender has gone"),
    ],
)
def test_a_mission_does_not_outlive_the_program_that_waits_on_it(live, program, number, reason):
    if program == "send":
        process = command(live.client, "send", TEXT, "--namespace", "robot1")
    else:
        process = python(live.client, "-c", COMMANDER)
    try:
        until(live, lambda: live.operator.ended() and live.nav2.cancels and live.nav2.held)
        old = str(run_folder(live))
        until(live, lambda: live.operator.mission_node.last.run_dir != old)
        folder = Path(live.operator.mission_node.last.run_dir)
        process.send_signal(number)
        until(live, lambda: not live.nav2.held and (folder / "run.json").exists())
        if number == signal.SIGTERM:
            assert outcome_of(live.client, process)[0] == -number  # it dies as it would have
    finally:
        process.kill()
        process.wait()
    assert (read_run(folder).outcome, read_run(folder).reason) == ("cancelled", reason)


@pytest.mark.parametrize("how", [nodes.CANCEL, nodes.PAUSE, nodes.INSTRUCTION, nodes.COMMAND])
def test_a_stop_cancels_a_goal_that_no_mission_knows_of(live, how):
    node = live.client.node
    live.operator.call(nodes.CANCEL)
    until(live, lambda: not (live.nav2.held or live.operator.mission_node.last.driving))
    navigator = ActionClient(node, NavigateToPose, "navigate_to_pose")
    until(live, navigator.server_is_ready)
    navigator.send_goal_async(NavigateToPose.Goal())
    until(live, lambda: live.nav2.held)
    if how in (nodes.CANCEL, nodes.PAUSE):
        live.operator.call(how)
    else:
        topic = node.create_publisher(String, how, 1)
        until(live, topic.get_subscription_count)
        topic.publish(String(data="E-stop"))  # which is no command's JSON, either
    until(live, lambda: not live.nav2.held)
    live.operator.call(nodes.RESUME)
    navigator.destroy()


def test_a_mission_waits_for_a_dead_watchdog(live):
    live.processes.stop(nodes.WATCHDOG, how=signal.SIGKILL)
    until(
        live, lambda: "watchdog node is not" in live.operator.status.reason and not live.nav2.held
    )
    live.start(nodes.WATCHDOG)
    until(live, lambda: live.nav2.held)


@pytest.mark.parametrize("first", [nodes.MISSION, nodes.WATCHDOG], ids=lambda spec: spec.name)
def test_when_both_nodes_are_killed_the_first_to_return_cancels_the_goal(live, first):
    live.processes.stop(nodes.MISSION, nodes.WATCHDOG, how=signal.SIGKILL)
    live.start(first)
    assert live.nav2.held
    until(live, lambda: not live.nav2.held)


def test_a_pause_outlives_both_nodes(live):
    live.operator.send("pause")
    until(live, lambda: not live.nav2.held)
    live.processes.stop(nodes.MISSION, nodes.WATCHDOG, how=signal.SIGKILL)
    live.start(nodes.MISSION, nodes.WATCHDOG)
    live.wait_until_ready()
    live.operator.send(TEXT)
    assert live.operator.status.state == "paused" and not live.wait(lambda: live.nav2.held, 1.0)
    assert live.operator.call(nodes.RESUME)
    until(live, lambda: live.nav2.held)


def signalled(live, number):
    """The mission node's exit status, and the seconds that it took. Nav2 answers meanwhile."""
    process, started = live.processes.running.pop(nodes.MISSION), time.monotonic()
    process.send_signal(number)
    try:
        until(live, lambda: process.poll() is not None)
    finally:
        process.kill()
    return process.returncode, time.monotonic() - started


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_cancels_the_goal_before_the_node_exits(live, number):
    assert signalled(live, number)[0] == 0
    assert (live.nav2.cancels, live.nav2.held) == (1, None)
    assert read_run(run_folder(live)).outcome == "cancelled"


def test_the_watchdog_cancels_a_killed_nodes_goal_and_the_bag_survives(live):
    seen = len(live.poses)
    until(live, lambda: len(live.poses) > seen + 30)
    last = live.operator.mission_node.last.time
    signalled(live, signal.SIGKILL)
    until(live, lambda: live.nav2.cancels)
    until(live, lambda: "fell silent" in live.processes.log(nodes.WATCHDOG))
    ticks = [event.time for event in read_events(run_folder(live)) if isinstance(event, Tick)]
    assert last - ticks[-1] < 2.0


def test_with_nav2_gone_it_still_exits_and_says_that_the_cancel_was_not_confirmed(live):
    live.nav2.die()
    try:
        status, seconds = signalled(live, signal.SIGINT)
    finally:
        live.nav2 = FakeNav2(live.client.node)
    assert (status, seconds < 15) == (0, True)  # 3 s, and room for a busy machine
    assert "The cancel was not confirmed" in live.processes.log(nodes.MISSION)
