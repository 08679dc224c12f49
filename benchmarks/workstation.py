"""A mission with the grounding node on another computer, across a poor link.

    python benchmarks/workstation.py SET [--only SCENE/qN] [--delay-ms 50] [--loss 0.03] [--cut 30]

The robot and the workstation are network namespaces, which nothing else can reach. The simulator
keeps real time. The stand-in is the workstation's model, so its calls do not cross the link.
"""

import argparse
import contextlib
import math
import os
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch
from urllib.parse import urlsplit

import numpy as np
from bad_link import FarSide, Link
from places import marks

from sightline.bags.run_folder import RunInfo
from sightline.events import Output
from sightline.records import Status, Step
from sightline.ros.operator import joined
from sightline.runtime import nodes
from sightline.settings.load import load_settings
from sightline.truth.questions import SceneQuestion
from sightline_sim.processes import LOOPBACK, Processes
from sightline_sim.ros.live_graph import LiveGraph, as_parameters
from sightline_sim.running.bench import pick_questions
from sightline_sim.running.on_ros import on_the_graph
from sightline_sim.running.runners import for_simulation
from sightline_sim.running.runs import finish_run

PROFILE = Path(__file__).resolve().parents[1] / "config" / nodes.WIFI_PROFILE
ROBOT, DOMAIN = "r1", 42
CUT_AFTER_M, IDLE_S, LIMIT_S = 1.5, 5.0, 900.0


def drivers_profile(folder: Path) -> str:
    """Stock datagrams, but enough shared memory for the simulator's pictures not to be dropped."""
    path = folder / "driver.xml"
    path.write_text(PROFILE.read_text("utf-8").replace(">1400<", ">65500<"), "utf-8")
    return str(path)


def show(output: Output) -> None:
    if isinstance(output, Step):
        print(f"  {output.time:.1f} s: {output.action}: {output.reason}", flush=True)
    elif isinstance(output, Status) and output.state == "waiting":
        print(f"  waiting: {output.reason}", flush=True)


def cut(live: LiveGraph, link: Link, seconds: float) -> None:
    """Once the robot is well under way."""
    poses, operator = live.true_poses, live.operator
    live.wait(lambda: math.hypot(*poses[-1].xy) > CUT_AFTER_M or operator.ended(), LIMIT_S)
    link.is_cut, began, first = True, time.monotonic(), len(poses)
    live.wait(lambda: operator.status and operator.status.state == "waiting", seconds)
    noticed_s, reason = time.monotonic() - began, operator.status and operator.status.reason
    live.wait(lambda: False, 1.0)
    stood = len(poses)
    live.wait(lambda: False, began + seconds - time.monotonic())
    link.is_cut, began = False, time.monotonic()
    rolled, crept = (
        sum(map(math.dist, (p.xy for p in part), (p.xy for p in part[1:])))
        for part in (poses[first:stood], poses[stood:])
    )
    live.wait(lambda: operator.status and operator.status.state != "waiting", LIMIT_S)
    print(
        f"  cut: stopped after {noticed_s:.1f} s and {rolled:.2f} m ({reason}), then moved "
        f"{crept:.2f} m; went on {time.monotonic() - began:.1f} s after the link came back"
    )


def drive(question: SceneQuestion, given: argparse.Namespace, far: FarSide, link: Link) -> None:
    settings = on_the_graph(for_simulation(load_settings((), {"sim.seed": given.seed})))
    settings = load_settings((), {"graph.stale_s": given.stale_s}, settings)
    far.reach_back(urlsplit(settings.model.base_url).port or 0)
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        stack.enter_context(patch.dict(LOOPBACK, clear=True))  # the namespaces keep them private
        stack.enter_context(patch.dict(os.environ, ROS_LOG_DIR=str(folder)))
        client = stack.enter_context(joined("bench", ROBOT, DOMAIN))
        # Only Sightline's own nodes have the profile. A driver, Nav2 and a sender do not.
        with patch.dict(os.environ, {nodes.DDS_PROFILE_VARIABLES[0]: drivers_profile(folder)}):
            body = stack.enter_context(contextlib.closing(Processes(folder, DOMAIN)))
        profile = {} if given.stock else {nodes.DDS_PROFILE_VARIABLES[0]: str(PROFILE)}
        with patch.dict(os.environ, profile):
            onboard, workstation = Processes(folder, DOMAIN), Processes(folder, DOMAIN)
        stack.callback(workstation.close)
        values = as_parameters(settings) | {nodes.ROBOTS: f"{ROBOT},r2"}
        far.run(lambda: workstation.start(nodes.GROUNDING, values))
        own: dict[nodes.NodeSpec, dict[str, object]] = {spec: {} for spec in nodes.ONBOARD_NODES}
        own[nodes.MISSION] = {"run_dir": str(folder / "run")}
        scene = {"scene": str(question.scene_dir.absolute()), "drive": "real_time"}
        body.start(nodes.SIMULATOR, as_parameters(settings) | scene, ROBOT)
        live = LiveGraph(client, onboard, settings, own, show if given.steps else None)
        stack.callback(live.close)
        live.start(*own)
        live.wait_until_ready()
        live.wait(lambda: False, IDLE_S)  # for discovery to end
        idle = np.array(link.sent)
        live.wait(lambda: False, IDLE_S)
        before, began = np.array(link.sent), time.monotonic()
        live.operator.send(question.text)
        if given.cut:
            cut(live, link, given.cut)
        live.wait(live.operator.ended, LIMIT_S)
        sent, wall_s = np.array(link.sent) - before, time.monotonic() - began
        status = live.operator.status
    assert status is not None
    info = RunInfo.from_status(status, settings, graph="ros", sim="embedded", model="")
    run = finish_run(None, info, [pose.xy for pose in live.true_poses])
    up, down, idle_up, idle_down = *(sent * 8e-6 / wall_s), *((before - idle) * 8e-3 / IDLE_S)
    print(
        f"{question.scene}/{question.id}: {marks(question, run):.2f} marks, {status.outcome} in "
        f"{status.mission_seconds:.0f} s ({wall_s:.0f} s of wall time), {status.path_m:.1f} m, "
        f"{status.model_calls} calls; {sent[0] / 1e6:.1f} MB from the robot, at {up:.2f} Mbit/s, "
        f"and {down:.2f} Mbit/s to it; idle, {idle_up:.0f} and {idle_down:.0f} kbit/s"
        f"{'' if status.outcome == 'completed' else ': ' + status.reason}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("set_dir", type=Path, metavar="SET")
    parser.add_argument("--only", nargs="+", default=[], metavar="SCENE[/qN]")
    parser.add_argument("--delay-ms", type=float, default=50.0, help="in each direction")
    parser.add_argument("--loss", type=float, default=0.03, help="of packets, in each direction")
    parser.add_argument("--cut", type=float, default=0.0, metavar="SECONDS")
    parser.add_argument("--stale-s", type=float, default=load_settings().graph.stale_s)
    parser.add_argument("--stock", action="store_true", help=f"without {PROFILE.name}")
    parser.add_argument("--steps", action="store_true", help="print each one")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    given = parser.parse_args()
    if not given.isolated:
        unshare = ["unshare", "--map-root-user", "--net"]
        os.execvp(unshare[0], [*unshare, sys.executable, *sys.argv, "--isolated"])
    far = FarSide()
    link = Link(far, given.delay_ms / 1000, given.loss, given.seed)
    for question in pick_questions(given.set_dir, given.only):
        if question.type == "instruction":
            drive(question, given, far, link)


if __name__ == "__main__":
    main()
