"""The scorer's speed: many trajectories, a large atlas, and long bags beside evo.

    python benchmarks/score_speed.py trajectories [--set SET_DIR]
    python benchmarks/score_speed.py atlas [RUN_DIR...]         # needs playwright and Chromium
    python benchmarks/score_speed.py bag [--evo PATH] [--storage sqlite3]     # writes 11 GB

Each figure is the best of three runs of the whole command, start-up included, with the files in
the page cache. The exit status is 1 if a target is missed.
"""

import argparse
import itertools
import math
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rosbags.rosbag2 import StoragePlugin, Writer

from scorer.io.discovery import find_runs
from sightline.bags import cdr
from sightline.formats.trajectory import read_trajectory, write_ply
from sightline.geometry import Pose
from sightline.spatial.rotations import quaternion_from_yaw
from sightline.truth.questions import read_questions

SAMPLE = Path(__file__).parents[1] / "sightline_sim" / "sample"
SIGHTLINE = (sys.executable, "-m", "sightline_cli")
ODOMETRY_HZ, PICTURE_HZ, PICTURE_BYTES = 200, 10, 166_667  # 1 GB of pictures in ten minutes
ODOMETRY = struct.Struct("<iII8sI16s7d624x")  # the twist and both covariances are zero


class CommandCost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.2f} s of CPU), {self.megabytes:.0f} MB"


def measure(scratch: Path, *command: object) -> CommandCost:
    """Bytecode is cached, as it is in an installed package; evo's settings go to `scratch`."""
    environment = os.environ | {"HOME": str(scratch), "PYTHONDONTWRITEBYTECODE": ""}
    costs = []
    for _ in range(3):
        start = time.perf_counter()
        child = subprocess.Popen(map(str, command), stdout=subprocess.DEVNULL, env=environment)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            sys.exit(f"failed: {command}")
        cpu = usage.ru_utime + usage.ru_stime
        costs.append(CommandCost(time.perf_counter() - start, cpu, usage.ru_maxrss / 1024))
    return min(costs)


def write_trajectories(set_dir: Path, folder: Path, count: int) -> None:
    """The set's references, each bent by its own random drift, at 1,000 poses."""
    random = np.random.default_rng(0)
    questions = [question for question in read_questions(set_dir) if question.reference]
    for number, question in zip(range(count), itertools.cycle(questions)):
        points = read_trajectory(question.reference).points
        at = np.linspace(0, len(points) - 1, 1000)
        path = np.column_stack([np.interp(at, range(len(points)), axis) for axis in points.T])
        path[:, :2] += random.normal(0, 0.02, (len(path), 2)).cumsum(axis=0)
        write_ply(folder / f"{number}_{question.scene}_{question.id}.ply", path)


def trajectories(arguments: argparse.Namespace, scratch: Path) -> bool:
    write_trajectories(arguments.set, scratch, 1000)
    cost = measure(scratch, *SIGHTLINE, "table", scratch, "--questions", arguments.set)
    print(f"1,000 trajectories read, scored on both readings and tabled: {cost}; target 10 s")
    return cost.seconds <= 10


def atlas(arguments: argparse.Namespace, scratch: Path) -> bool:
    from playwright.sync_api import sync_playwright

    if arguments.runs:
        for number, run in zip(range(200), itertools.cycle(find_runs(arguments.runs))):
            shutil.copytree(run, scratch / f"run{number}")
    else:
        write_trajectories(arguments.set, scratch, 200)
    page_file, start = scratch / "atlas.html", time.perf_counter()
    options = [] if arguments.runs else ["--questions", arguments.set]
    subprocess.run([*SIGHTLINE, "atlas", scratch, "--out", page_file, *options], check=True)
    print(
        f"written in {time.perf_counter() - start:.1f} s, {page_file.stat().st_size / 1e6:.1f} MB"
    )
    times = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(3):
            page = browser.new_page()
            tools = page.context.new_cdp_session(page)
            tools.send("Performance.enable")
            start = time.perf_counter()
            page.goto(page_file.as_uri())
            page.wait_for_selector("article svg")
            seconds = time.perf_counter() - start
            metrics = {
                m["name"]: m["value"] for m in tools.send("Performance.getMetrics")["metrics"]
            }
            times.append((seconds, metrics["ProcessTime"]))
            page.close()
    seconds, cpu = min(times)
    print(f"200 runs loaded and drawn in {seconds:.2f} s ({cpu:.2f} s of CPU); target 2 s")
    return seconds <= 2


def odometry(nanoseconds: int, pose: Pose) -> bytes:
    """CDR, packed directly: a serialiser would take minutes over the long bag."""
    stamp, turn = divmod(nanoseconds, 10**9), quaternion_from_yaw(pose.yaw)
    names = (5, b"odom", 10, b"base_link")
    return b"\0\1\0\0" + ODOMETRY.pack(*stamp, *names, pose.x, pose.y, 0.0, *turn)


def write_bag(folder: Path, minutes: int, storage: str) -> None:
    """Laps of a circle. The odometry reaches `map` only through a drifting transform."""
    kinds = {
        "/odom": "nav_msgs/msg/Odometry",
        "/tf": "tf2_msgs/msg/TFMessage",
        "/camera/compressed": "sensor_msgs/msg/CompressedImage",
    }
    types = cdr.STORE.types
    header = types["std_msgs/msg/Header"](types["builtin_interfaces/msg/Time"](0, 0), "camera")
    noise = np.random.default_rng(0).integers(0, 256, PICTURE_BYTES, np.uint8)
    kind = kinds["/camera/compressed"]
    picture = bytes(cdr.STORE.serialize_cdr(types[kind](header, "jpeg", noise), kind))
    with Writer(folder, version=8, storage_plugin=StoragePlugin[storage.upper()]) as writer:
        odom, tf, camera = (
            writer.add_connection(*topic, typestore=cdr.STORE) for topic in kinds.items()
        )
        for tick in range(minutes * 60 * ODOMETRY_HZ):
            seconds = 1.7e9 + tick / ODOMETRY_HZ
            turn, logged = tick / ODOMETRY_HZ / 6, round(seconds * 1e9)
            pose = Pose(3 * math.sin(turn), 3 - 3 * math.cos(turn), turn)
            writer.write(odom, logged, odometry(logged, pose))
            if tick % (ODOMETRY_HZ // PICTURE_HZ) == 0:
                drift = Pose(0.2 * math.sin(turn / 9), 0.0, 0.02)
                writer.write(tf, logged, cdr.planar_transform(seconds, "odom", drift))
                writer.write(camera, logged, picture)


def bag(arguments: argparse.Namespace, scratch: Path) -> bool:
    if shutil.which(arguments.evo) is None:
        sys.exit("evo_traj was not found: pip install evo, or give --evo")
    question = read_questions(arguments.set)[0]
    asked = ("--scene", question.scene_dir, "--question", question.id)
    costs = []
    for minutes in (10, 100):
        folder = scratch / f"bag{minutes}"
        write_bag(folder, minutes, arguments.storage)
        os.sync()
        costs.append(measure(scratch, *SIGHTLINE, "score", folder, *asked))
        gigabytes = sum(file.stat().st_size for file in folder.iterdir()) / 1e9
        print(f"{minutes} minutes, {gigabytes:.1f} GB: sightline score {costs[-1]}", flush=True)
        if minutes == 10:
            evo = measure(scratch, arguments.evo, "bag2", folder, "/odom")
            print(f"10 minutes: evo_traj {evo}", flush=True)
        shutil.rmtree(folder)
    faster, growth = evo.seconds / costs[0].seconds, costs[1].seconds / costs[0].seconds
    print(f"{faster:.1f} times as fast as evo_traj; target 1.3, in under 300 MB")
    print(f"ten times the bag takes {growth:.1f} times as long; target 10")
    return faster >= 1.3 and costs[0].megabytes < 300 and growth <= 10


def main() -> int:
    parts = {part.__name__: part for part in (trajectories, atlas, bag)}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("part", choices=parts)
    parser.add_argument("runs", nargs="*", type=Path, help="run folders to copy 200 of")
    parser.add_argument("--set", type=Path, default=SAMPLE)
    parser.add_argument("--evo", default="evo_traj")
    parser.add_argument("--storage", choices=("mcap", "sqlite3"), default="mcap")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        return 0 if parts[arguments.part](arguments, Path(scratch)) else 1


if __name__ == "__main__":
    sys.exit(main())
