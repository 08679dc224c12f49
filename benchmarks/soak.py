"""Many short missions in a row on one ROS graph, each with a random fault.

    python benchmarks/soak.py [--missions 50] [--seed 0]

It exits with status 1 for a hang, a failed mission, a robot left moving, a run that does not open,
a traceback, or a node whose memory grows. The model is the stand-in, with `harsh` errors.
"""

import argparse
import math
import random
import signal
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import psutil

from sightline.bags.recording import read_events
from sightline.bags.run_folder import RUN_JSON
from sightline.events import Tick
from sightline.geometry import wrap
from sightline.runtime import nodes
from sightline.settings.load import load_settings
from sightline_sim.ros.live_graph import running
from sightline_sim.running.on_ros import on_the_graph

HANG_S = 300.0
STOPPING = 0.5  # metres or radians, after the mission has ended
MOST_GROWTH_MB = 30.0  # from the first two fifths of the missions to the last fifth
WORLD = """\
0 2.0 0 0.4 0.5 0.5 0.8 0 "chair"
1 -2.0 0 0.6 0.4 0.4 1.2 0 "potted plant"
2 0 -2 1.3 5.1 0.1 2.6 0 "wall"
3 0 2 1.3 5.1 0.1 2.6 0 "wall"
4 -2.5 0 1.3 0.1 4.1 2.6 0 "wall"
5 2.5 0 1.3 0.1 4.1 2.6 0 "wall"
6 0 0 -0.05 5 4 0.1 0 "floor"
"""
# Each fault, and how often it is drawn. A restart costs seconds, so those are the rarest.
FAULTS = {
    "none": 3,
    "cancel": 3,
    "pause": 3,
    "replace": 3,
    "base aborts": 3,
    "clock reset": 3,
    "base off": 3,
    "base inactive": 3,
    "camera off": 2,
    "kill camera_node": 1,
    "kill grounding_node": 1,
}


def strike(live, fault, text):
    operator = live.operator

    def noticed():
        return operator.status.state in ("waiting", "paused", "ended")

    if fault == "cancel":
        operator.call(nodes.CANCEL)
    elif fault == "pause":
        operator.call(nodes.PAUSE)
        live.wait(noticed, HANG_S)
        operator.call(nodes.RESUME)
    elif fault == "replace":
        operator.send(text)
    elif fault.startswith("kill"):
        spec = next(spec for spec in nodes.ROBOT_NODES if spec.name in fault)
        live.processes.stop(spec, how=signal.SIGKILL)
        live.start(spec)
    elif fault != "none":
        live.inject(fault)
        if fault.endswith(("off", "inactive")):
            live.wait(noticed, HANG_S)
            live.inject(f"{fault.split()[0]} on")


def one_mission(live, fault, chance):
    """How it ended. Anything in capitals is a failure of the soak."""
    live.wait_until_ready()
    operator, seen = live.operator, len(live.poses) + chance.randrange(1, 60)
    text = f"Go to the {'chair' if live.poses[-1].x <= 0 else 'potted plant'}."
    operator.send(text)
    live.wait(lambda: len(live.poses) >= seen or operator.ended(), HANG_S)
    strike(live, fault, text)
    folder = Path(live.settings.graph.runs_dir, operator.status.mission)
    if not live.wait(lambda: operator.ended() and (folder / RUN_JSON).exists(), HANG_S):
        return "HUNG"
    events = list(read_events(folder, depth=False))
    ended_at = next(e.pose for e in reversed(events) if isinstance(e, Tick) and e.pose)
    settled, now = live.settle(HANG_S), live.poses[-1]
    if not settled or math.dist(ended_at.xy, now.xy) + abs(wrap(ended_at.yaw - now.yaw)) > STOPPING:
        return "DROVE ON"
    if events[-1].outcome != operator.status.outcome:
        return "BAG INCOMPLETE"
    if operator.status.outcome == "failed":
        return f"FAILED: {operator.status.reason}"
    return operator.status.outcome


def grew(memory):
    """Print each node's memory early and late. A restart's smaller size is not a baseline."""
    growth = 0.0
    for name, sizes in memory.items():
        fifth = max(len(sizes) // 5, 1)
        early, late = max(sizes[: 2 * fifth]), max(sizes[-fifth:])
        print(f"{name:<16} at most {early:4.0f} MB early, {late:4.0f} MB late")
        growth = max(growth, late - early)
    return growth > MOST_GROWTH_MB


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--missions", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chance, counts, memory = random.Random(options.seed), Counter(), defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "world.txt").write_text(WORLD)
        values = {"noise": "harsh", "seed": options.seed, "runs_dir": folder, "call_s": 1.0}
        settings = on_the_graph(load_settings((), values | {"time_limit_s": 120}))
        with running(settings, {nodes.SIMULATOR: {"scene": folder}}) as live:
            for number in range(1, options.missions + 1):
                (fault,) = chance.choices(list(FAULTS), list(FAULTS.values()))
                ending = one_mission(live, fault, chance)
                counts[fault, ending] += 1
                print(f"{number:3} {fault:<20} {ending}", flush=True)
                for spec in nodes.ROBOT_NODES:
                    process = psutil.Process(live.processes.running[spec].pid)
                    memory[spec.name].append(process.memory_info().rss / 1e6)
            tracebacks = sum(live.processes.log(spec).count("Traceback") for spec in live.own)
    print()
    for (fault, ending), count in sorted(counts.items()):
        print(f"{fault:<20} {ending:<10} {count:3}")
    print(f"{tracebacks} tracebacks, {live.collisions} collisions")
    return grew(memory) or tracebacks or any(ending[0].isupper() for _, ending in counts)


if __name__ == "__main__":
    sys.exit(1 if main() else 0)
