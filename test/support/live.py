"""A real graph in a small room, and a Nav2 that does only what a test tells it to."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path

from action_msgs.srv import CancelGoal
from nav2_msgs.action import NavigateToPose
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.task import Future
from support.sim_worlds import block, room, write_world

from sightline.bags.recording import read_events
from sightline.bags.run_folder import RUN_JSON, read_run
from sightline.runtime import nodes
from sightline.settings.load import load_settings
from sightline_sim.processes import LOOPBACK
from sightline_sim.ros.live_graph import running
from sightline_sim.running.on_ros import on_the_graph

PATIENCE_S = 90.0  # only a failing test waits this long
CHAIR, PLANT = (2.4, 0.0), (-2.4, 0.0)


@contextlib.contextmanager
def room_graph(folder, drive="base", namespace="", more=(), **values):
    things = block("chair", *CHAIR), block("potted plant", *PLANT)
    scene = write_world(folder / "room", room(*things, *more, half=3.0))
    values |= {"noise": "none", "runs_dir": str(folder / "runs")}
    settings = on_the_graph(load_settings((), values))
    own = {nodes.SIMULATOR: {"scene": str(scene), "drive": drive}}
    with running(settings, own, namespace=namespace) as live:
        yield live
        logs = [live.processes.log(spec) for spec in live.own]
    assert not [log for log in logs if "Traceback" in log]


def until(live, condition):
    assert live.wait(condition, PATIENCE_S), getattr(live, "operator", live).__dict__.get("status")


def run_folder(live):
    return Path(live.settings.graph.runs_dir, live.operator.status.mission)


def finished(live):
    """The run that the operator started, once it is on disk: its summary and its events."""
    until(live, live.operator.ended)
    folder = run_folder(live)
    assert live.settle(PATIENCE_S)
    until(live, (folder / RUN_JSON).exists)
    return read_run(folder), list(read_events(folder, depth=False))


def command(client, *arguments):
    """`sightline ...` as a process in the client's domain."""
    return python(client, "-m", "sightline_cli", *arguments)


def python(client, *arguments):
    domain = str(client.node.context.get_domain_id())
    return subprocess.Popen(
        [sys.executable, *arguments],
        env={**os.environ, **LOOPBACK, "ROS_DOMAIN_ID": domain},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def outcome_of(client, process):
    """Its exit status and its output. The client spins meanwhile."""
    try:
        client.wait(lambda: process.poll() is not None, PATIENCE_S)
    finally:
        process.kill()
    output = process.communicate()[0]
    assert "Traceback" not in output
    return process.returncode, output


class FakeNav2:
    """It holds each goal, with no feedback, until `end` or a cancel. A new goal aborts the old."""

    def __init__(self, node):
        self.node, self.active, self.succeeds = node, True, False
        self.goals, self.cancels, self.controller_cancels = [], 0, 0
        self.held = None
        self._server = ActionServer(
            node,
            NavigateToPose,
            "navigate_to_pose",
            self._execute,
            goal_callback=lambda _: GoalResponse.ACCEPT if self.active else GoalResponse.REJECT,
            cancel_callback=self._cancel,
        )
        name = "follow_path/_action/cancel_goal"
        self._controller = node.create_service(CancelGoal, name, self._cancel_controller)

    def feedback(self, **fields):
        self.held[0].publish_feedback(NavigateToPose.Feedback(**fields))

    def end(self, how, error_code=0):
        if self.held:
            self.held[1].set_result((how, error_code))
        self.held = None

    def die(self):
        self._server.destroy()
        self.node.destroy_service(self._controller)

    async def _execute(self, handle):
        self.end("abort")
        self.goals.append(handle.request.pose)
        ended = Future(executor=self.node.executor)
        self.held = handle, ended
        if self.succeeds:
            self.end("succeed")
        how, error_code = await ended
        getattr(handle, how)()
        return NavigateToPose.Result(error_code=error_code)

    def _cancel(self, _handle):
        self.cancels += 1
        self.end("canceled")
        return CancelResponse.ACCEPT

    def _cancel_controller(self, _request, response):
        self.controller_cancels += 1
        return response
