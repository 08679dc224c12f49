"""How far a lifted box lands from the true object, over random poses in the given scenes.

    python benchmarks/lift.py SCENE_DIR... [--poses 40] [--legs] [--robot panorama]
    python benchmarks/lift.py --real FRAMES_DIR

Boxes are those of each object's visible pixels, with the simulator's errors on their edges and on
depth. The rgbd robot's pose is exact, so that the errors are the lift's own. `--real` measures
frames from real cameras instead: see real_views.py.
"""

import argparse
import dataclasses
import itertools
import math
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import real_views
import shapely

from grounding_node.lifting.lift import lift_box
from sightline.events import Capture
from sightline.geometry import Array, Pose, ahead
from sightline.records import PixelBox
from sightline.settings import Settings
from sightline.truth.scene import Box
from sightline.views import View
from sightline_sim.bodies.panorama_robot import PanoramaRobot
from sightline_sim.sensing.sensors import Camera
from sightline_sim.worlds.loading import load_world
from sightline_sim.worlds.noise import LEVELS, SensorNoise
from sightline_sim.worlds.palette import Palette
from sightline_sim.worlds.viewpoints import Viewpoints
from sightline_sim.worlds.world import STRUCTURE, World

BANDS_M = ((0, 2), (2, 4), (4, 6), (6, 8), (8, math.inf))
GROSS_M = 0.5
STRIDE_M = 0.2
NOISES = ("none", "typical", "harsh")  # `field` pitches the camera, and so moves the true boxes


class Case(NamedTuple):
    view: View
    box: PixelBox
    truth: Box
    visible: Array  # (n, 3): the surface that is in view, and within the sensor's reach


class LiftResult(NamedTuple):
    range: float  # to the object's footprint
    position: float  # from the footprint; NaN with no lift
    outline: float  # its worst corner's distance from the footprint
    missed: float  # how far the visible surface reaches beyond the outline
    seconds: float


def with_legs(box: Box) -> list[Box]:
    """A table or chair as slabs on four legs, so that most of its box is background."""
    seat = box.label.lower().endswith(("chair", "stool"))
    if not (seat or box.label.lower().endswith(("table", "desk"))) or box.bottom > 0.2:
        return [box]
    (length, width, tall), cos, sin = box.size, math.cos(box.yaw), math.sin(box.yaw)
    level = tall / 2 if seat else tall
    x, y = length / 2 - 0.025, width / 2 - 0.025
    parts = [((0, 0, level - 0.025), (length, width, 0.05))]
    parts += [((i * x, j * y, level / 2), (0.05, 0.05, level)) for i in (-1, 1) for j in (-1, 1)]
    parts += [((-x, 0, 0.85 * tall), (0.05, width, 0.3 * tall))] if seat else []
    parts += [((-x, j * y, tall / 2), (0.05, 0.05, tall)) for j in (-1, 1) if seat]
    cx, cy, _ = box.center
    return [
        dataclasses.replace(
            box, center=(cx + a * cos - b * sin, cy + a * sin + b * cos, box.bottom + c), size=size
        )
        for (a, b, c), size in parts
    ]


def wander(world: World, random: np.random.Generator) -> Iterator[list[Pose]]:
    """Drives of 6 m each, which bounce off whatever is in the way."""
    pose = Pose(0.0, 0.0, 0.0)
    (left, low), (right, high) = world.bounds(0.0)
    while True:
        drive = []
        while len(drive) < 6 / STRIDE_M:
            x, y = ahead(pose.xy, pose.yaw, STRIDE_M)
            if world.clearance((x, y)) > 0.25 and left < x < right and low < y < high:
                pose = Pose(x, y, pose.yaw)
                drive.append(pose)
            else:
                pose = Pose(*pose.xy, random.uniform(-math.pi, math.pi))
        yield drive


def rgbd_views(
    world: World, palette: Palette, drives: Iterator[list[Pose]], level: str, seed: int
) -> Iterator[View]:
    camera, noise = Camera(world, palette, Settings().sim), SensorNoise(LEVELS[level], seed)
    for number, drive in enumerate(drives):
        pose = Pose(*drive[-1].xy, 2.4 * number)
        frame = camera.frame(pose)
        depth = noise.depth_mm(frame.depth_m)
        yield View("", 0, 0, b"", "png", depth, camera.pinhole, camera.map_from_camera(pose), pose)


def panorama_views(
    world: World, palette: Palette, drives: Iterator[list[Pose]], level: str, seed: int
) -> Iterator[View]:
    """Depth comes from the sweeps made on the way, two or three to a metre."""
    settings = Settings.model_validate({"sim": {"noise": level, "seed": seed}})
    robot = PanoramaRobot(world, palette, Viewpoints(), settings)
    for drive in drives:
        for robot.body.pose in drive[1::2]:
            robot.sweep(0.0)
        yield from robot.capture(0.0, Capture("", 0, 0.0))


def true_surfaces(world: World, view: View) -> tuple[Array, Array]:
    """The id of the box that each pixel shows, or -1, and its exact depth."""
    camera, (right, _, forward, eye) = view.camera, view.map_from_camera[:3].T
    rightward = (np.arange(camera.width)[:, None] - camera.cx) / camera.fx
    slopes = (camera.cy - np.arange(camera.height)) / camera.fy
    hits = world.cast(tuple(eye), (forward + rightward * right)[:, :2], slopes)
    ids = np.array([box.id for box in world.boxes] + [-1])
    return ids[hits.objects], hits.reach


def cases(scene: Path, level: str, options: argparse.Namespace) -> Iterator[Case]:
    solid, noise = load_world(scene), LEVELS[level]
    world = World([p for box in solid.boxes for p in with_legs(box)]) if options.legs else solid
    random = np.random.default_rng(options.seed)
    things = {box.id: box for box in solid.boxes if box.label.lower() not in STRUCTURE}
    drives = wander(solid, np.random.default_rng(options.seed))
    camera = rgbd_views if options.robot == "rgbd" else panorama_views
    views = camera(world, Palette(world), drives, level, options.seed)
    for view in itertools.islice(views, options.poses):
        shown, depth = true_surfaces(world, view)
        for number in sorted(things.keys() & set(np.unique(shown).tolist())):
            u, v = cv2.findNonZero((shown == number).astype(np.uint8))[:, 0].T
            edges = np.array([u.min(), v.min(), u.max() + 1, v.max() + 1])
            sides = np.tile(edges[2:] - edges[:2], 2)
            edges = edges + (noise.edge_share * sides + noise.edge_px) * random.standard_normal(4)
            edges = np.clip(edges, 0, shown.shape[::-1] * 2)
            (left, right), (top, bottom) = sorted(edges[0::2]), sorted(edges[1::2])
            some = random.integers(len(u), size=100)
            some = some[depth[v[some], u[some]] < noise.depth_max_m]
            visible = view.to_map(u[some], v[some], depth[v[some], u[some]])
            if sides.max() >= noise.min_px:
                yield Case(view, (left, top, right, bottom), things[number], visible)


def measure(case: Case) -> LiftResult:
    started = time.process_time()
    lift = lift_box(case.view, case.box)
    seconds = time.process_time() - started
    footprint = shapely.Polygon(case.truth.corners)
    away = footprint.distance(shapely.Point(case.view.origin))
    if lift is None:
        return LiftResult(away, math.nan, math.nan, math.nan, seconds)
    errors = footprint.distance(shapely.points([lift.position[:2], *lift.outline]))
    drawn = shapely.MultiPoint(lift.outline).convex_hull
    missed = drawn.distance(shapely.points(case.visible[:, :2])).max(initial=0.0)
    return LiftResult(away, errors[0], errors[1:].max(), missed, seconds)


def report(level: str, results: list[LiftResult]) -> None:
    away, position, outline, missed, _ = np.array(results).T
    for low, high in BANDS_M:
        band = (away >= low) & (away < high)
        lifted = band & ~np.isnan(position)
        if not band.any():
            continue
        spreads = [
            "{:.2f} / {:.2f}".format(*np.percentile(errors[lifted], [50, 90]))
            if lifted.any()
            else ""
            for errors in (position, outline, missed)
        ]
        print(
            f"| {level} | {f'{low}-{high}' if high < math.inf else f'over {low}'} | {band.sum()} "
            f"| {lifted.sum() / band.sum():.1%} | {' | '.join(spreads)} "
            f"| {np.mean(position[band] > GROSS_M):.1%} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scenes", type=Path, nargs="*")
    parser.add_argument("--real", type=Path, metavar="DIR", help="a folder of real frames")
    parser.add_argument("--poses", type=int, default=40, help="views in each scene")
    parser.add_argument("--noise", choices=NOISES, nargs="+", default=NOISES)
    parser.add_argument("--legs", action="store_true", help="put tables and chairs on legs")
    parser.add_argument("--robot", choices=["rgbd", "panorama"], default="rgbd")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if bool(options.real) == bool(options.scenes):
        parser.error("give either scenes or --real")
    if options.real:
        frames = real_views.read_frames(options.real)
        real_views.report_lift(frames, options.seed)
        real_views.report_floor(frames)
        return
    print("| Noise | Range | Boxes | Lifted | Position | Overshoot | Shortfall | Over 0.5 m |")
    print("|---" * 8 + "|")
    seconds = []
    for level in options.noise:
        results = [measure(case) for path in options.scenes for case in cases(path, level, options)]
        report(level, results)
        seconds += [result.seconds for result in results]
    print(f"\nMetres, as median / 90th percentile. {1000 * np.mean(seconds):.2f} ms of CPU a box.")


if __name__ == "__main__":
    main()
