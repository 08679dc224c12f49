"""The embedded simulator's own CPU time: for loading, for a view, and for driving.

    python benchmarks/simulator.py [SCENE_DIR ...]

With no scene it uses the sample flat. The robot drives to random clear places, so the collisions
are those of the base alone, with no mission to guide it. A view is rendered, given its errors,
encoded, decoded and boxed by the stand-in. It exits with 1 if rendering alone misses its target.
"""

import math
import sys
import time
from pathlib import Path

import cv2
import numpy as np

import sightline_sim
from sightline.events import Capture, Goto
from sightline.geometry import Pose
from sightline.records import Wanted
from sightline.settings.load import load_settings
from sightline.settings.sim import SimSettings
from sightline_sim.fake_vlm.stand_in import TaskLine
from sightline_sim.robots import build
from sightline_sim.sensing.sensors import Camera
from sightline_sim.worlds.loading import load_world
from sightline_sim.worlds.palette import Palette
from sightline_sim.worlds.world import World

TICKS = 14_000  # ten missions of 140 s
RENDER_TARGET_MS = 150  # for colour, depth and ids at 640x480, on one core
RENDERS = 30
TASK = TaskLine(candidates=(Wanted(name="chair", noun="chair", text="the chair"),))


def render_ms(world: World) -> list[float]:
    """From random clear places. The first view is not counted: it builds the texture atlas."""
    camera, random = Camera(world, Palette(world), SimSettings()), np.random.default_rng(0)
    times: list[float] = []
    while len(times) <= RENDERS:
        x, y = random.uniform(*world.bounds(0.0)).tolist()
        if 0.3 < world.clearance((x, y)) < 1.5:
            before = time.process_time()
            camera.render(Pose(x, y, random.uniform(-math.pi, math.pi)))
            times.append(1000 * (time.process_time() - before))
    return times[1:]


def measure(world: World, kind: str) -> str:
    settings = load_settings((), {"robot.kind": kind, "camera.picture_format": "png"})
    robot, stand_in = build(world, settings)
    random, looks, began = np.random.default_rng(0), [], time.process_time()
    for tick in range(TICKS):
        if tick % 100 == 0 or not robot.moving:
            x, y = (robot.body.pose.xy + random.uniform(-2.1, 2.1, 2)).tolist()
            if world.clearance((x, y)) > 0.3:
                robot.goto(tick / 10, Goto(tick, Pose(x, y, random.uniform(-math.pi, math.pi))))
        robot.step(tick / 10, 0.1)
        if tick % 5 == 0:
            robot.sweep(tick / 10)
        if tick % 700 == 0:
            before = time.process_time()
            views = robot.capture(tick / 10, Capture("look", 0, 0.0))
            files = [np.frombuffer(view.picture, np.uint8) for view in views]
            stand_in.answer(TASK, [cv2.imdecode(file, cv2.IMREAD_COLOR) for file in files])
            looks.append(time.process_time() - before)
    driving = (time.process_time() - began - sum(looks)) * 1400 / TICKS
    return (
        f"{1000 * np.median(looks) / len(views):5.1f} ms a view, {driving:.2f} s for 140 s of "
        f"driving, {robot.body.collisions} collisions in {TICKS // 10} s"
    )


def main() -> int:
    cv2.setNumThreads(1)
    sample, slowest = Path(sightline_sim.__file__).parent / "sample" / "flat", 0.0
    for scene in [*map(Path, sys.argv[1:])] or [sample]:
        before = time.process_time()
        world = load_world(scene)
        loading, renders = time.process_time() - before, render_ms(world)
        slowest = max(slowest, *renders)
        print(
            f"{scene.name} ({len(world.boxes)} objects): loads in {loading:.2f} s, and renders "
            f"640x480 in a median {np.median(renders):.0f} ms, and at most {max(renders):.0f} ms"
        )
        for kind in ("rgbd", "panorama"):
            print(f"  {kind}: {measure(world, kind)}")
    return int(slowest > RENDER_TARGET_MS)


if __name__ == "__main__":
    sys.exit(main())
