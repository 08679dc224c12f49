"""One mission on the real ROS 2 graph, with a simulator as the robot."""

import contextlib
import importlib
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from agent_node.belief.budget import time_limit_s
from sightline.appearance import Like
from sightline.bags.run_folder import RUN_JSON, RunInfo, create_run_folder, read_run
from sightline.errors import SightlineError
from sightline.grammar import ParseError, parse
from sightline.instruction import Constraint
from sightline.records import Status
from sightline.runtime import nodes
from sightline.runtime.installed import why_missing
from sightline.runtime.nodes import NodeSpec
from sightline.runtime.signals import caught_signals
from sightline.settings import Settings
from sightline.settings.load import load_settings
from sightline_sim.running.runs import OnOutput, SimulatedRun, finish_run
from sightline_sim.worlds.loading import load_world

if TYPE_CHECKING:
    from sightline_sim.ros.live_graph import LiveGraph

SLOWEST_CLOCK = 0.05  # simulated seconds in a real one, below which a run counts as hung
_NEEDED = ("rclpy.node", "nav2_msgs.action", "tf2_msgs.msg")


def missing_ros() -> str:
    """Why the graph cannot run here, or nothing."""
    for module in _NEEDED:
        try:
            importlib.import_module(module)
        except ImportError:
            return why_missing(module)
    return ""


def on_the_graph(settings: Settings) -> Settings:
    """The settings, with what the robot's nodes must know of a simulator and its stand-in."""
    changes: dict[str, object] = dict(nodes.simulation_settings(settings.sim.stand_in))
    changes["graph.stale_s"] = max(settings.graph.stale_s, nodes.SIMULATED_STALE_S)
    if settings.sim.stand_in:  # it takes one form of request, whatever profile was chosen
        limits = settings.model.model_dump(include={"deadline_s", "max_attempts"})
        model = type(settings.model)(**limits)
        settings = settings.model_copy(update={"model": model})
    return load_settings((), changes, settings)


def run_mission(
    scene_dir: Path,
    text: str,
    settings: Settings,
    out: Path | None,
    on_output: OnOutput | None = None,
    simulator: NodeSpec = nodes.SIMULATOR,
    sim_name: str = "embedded",
    *,
    like: Like | None = None,
) -> SimulatedRun:
    """Drive an instruction to its outcome. `on_output` is given each step and status.

    `simulator` is a node that takes the settings and `scene`, and is the robot: see `SimHost`.
    """
    load_world(scene_dir).for_robot(settings.robot)  # bad input is refused before anything starts
    if why := missing_ros():
        raise SightlineError(f"the ROS graph cannot run: {why}")
    from sightline_sim.ros.live_graph import running

    settings = on_the_graph(settings)
    with contextlib.ExitStack() as stack:
        signals = stack.enter_context(caught_signals())
        folder = out or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        create_run_folder(folder)
        own = {
            nodes.MISSION: {"run_dir": str(folder.absolute())},
            simulator: {"scene": str(scene_dir.absolute())},
        }
        with running(settings, own, on_output) as live:
            live.wait_until_ready(lambda: signals)
            if signals:
                raise KeyboardInterrupt
            status = _follow(live, text, signals, like)
        written = read_run(folder) if (folder / RUN_JSON).exists() else None
        info = RunInfo.from_status(
            status,
            settings,
            graph="ros",
            sim=sim_name,
            model=settings.model.name,
            collisions=live.collisions,
            scene_dir=str(scene_dir),
            recording_error=written.recording_error if written else "the mission node died",
        )
        return finish_run(out, info, [pose.xy for pose in live.true_poses or live.poses])


def _follow(live: "LiveGraph", text: str, signals: list[int], like: Like | None) -> Status:
    """The mission's last status, once the robot has come to rest."""
    operator = live.operator
    operator.send(text, like=like)
    legs: tuple[Constraint, ...] = ()
    with contextlib.suppress(ParseError):
        legs = parse(text).legs
    limit_s = time_limit_s(live.settings.mission, legs) / SLOWEST_CLOCK
    failure = "the simulated clock has stopped"
    try:
        live.wait(lambda: operator.ended() or signals, limit_s)
        if signals:
            operator.call(nodes.CANCEL)
            live.wait(operator.ended, 10.0)
        live.settle(15.0)  # the challenge's base can roll on after its last way point
    except SightlineError as error:
        failure = str(error)
    assert operator.status is not None
    if operator.ended():
        return operator.status
    ending = {"state": "ended", "outcome": "failed", "reason": failure}
    return operator.status.model_copy(update=ending)
