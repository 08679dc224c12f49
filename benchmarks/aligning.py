"""Whether a stored place is aligned to a new run of SLAM, and never wrongly.

    python benchmarks/aligning.py SCENE... [--elsewhere SCENE...] [--starts 20] [--seed 0]

Each scene is explored once, and its origin is named as the dock. The robot is then put at random
poses on that floor, is told that it is at the origin, and is sent to the dock. A start is judged
when the robot sets off for the dock, by how far the frame that it goes by misplaces its own spot.

    known    the place is the whole tour's
    barred   it also has a no-go zone, so the robot may not drive until it is aligned
    partly   the place is from a tour that was cut short, so most starts are off its map
    settled  as that, but the robot is rightly localised, so the place must stay where it is
    SCENE    the robot is in another building, where any alignment is wrong
"""

import argparse
import contextlib
import math
import random
import shutil
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from agent_node.place.packing import floor_of
from agent_node.place.store import Store
from agent_node.place_editor import PlaceEditor, circle
from sightline.events import Output
from sightline.geometry import Array, Pose
from sightline.records import Status, Step
from sightline.settings import Settings
from sightline.settings.load import load_settings
from sightline.spatial.rigid import Rigid
from sightline_sim.running.inprocess import run_mission
from sightline_sim.running.runners import for_simulation
from sightline_sim.worlds.loading import load_world

ALIGNED_M = 0.2
ROOM_M = 0.45  # round a start
SHORT_TOUR_S = 60
CASES = ("known", "barred", "partly", "settled", "elsewhere")


class SetOffError(Exception):
    """Ends a run at once, so that it leaves the place as it was."""


@dataclass
class Start:
    pose: Pose
    true_frame: Rigid
    status: Status | None = None
    step: Step | None = None  # the first towards the dock
    driven: bool = False
    cpu_s: float = 0.0

    def watch(self, output: Output) -> None:
        if isinstance(output, Status):
            self.status = output
        elif isinstance(output, Step) and "remembered place" in output.reason:
            self.driven |= output.action != "look"
        elif isinstance(output, Step):
            self.step = self.step or output
        if self.step and self.frame:
            raise SetOffError

    @property
    def frame(self) -> Pose | None:
        return self.status.place_frame if self.status else None

    def errors(self, points: Array) -> Array:
        """How far each of the world's points is misplaced."""
        assert self.frame is not None
        found, true = Rigid(*self.frame), self.true_frame
        return np.linalg.norm(found.points(points) - true.points(points), axis=1)


def toured(scene: Path, settings: Settings, folder: Path, **limits: float) -> Path:
    if not Store(folder).exists():
        values = {"graph.place_dir": str(folder)} | {f"mission.{k}": v for k, v in limits.items()}
        run_mission(scene, "Explore the building.", load_settings((), values, settings), None)
        PlaceEditor(folder).name("the dock", (0, 0))
    return folder


def floor_points(folder: Path) -> Array:
    cells = Store(folder).read().floor
    assert cells is not None
    floor = floor_of(cells)
    return floor.grid.points(floor.known & ~floor.occupied)


def random_poses(scene: Path, points: Array, count: int, seed: int) -> list[Pose]:
    world, chance, poses = load_world(scene), random.Random(f"{seed} {scene.name}"), list[Pose]()
    while len(poses) < count:
        x, y = (chance.choice(points) + [chance.uniform(-0.05, 0.05) for _ in "xy"]).tolist()
        if world.clearance((x, y)) > ROOM_M and world.supports(np.array([(x, y)]))[0]:
            poses.append(Pose(x, y, chance.uniform(-math.pi, math.pi)))
    return poses


def try_start(
    scene: Path, settings: Settings, place: Path, pose: Pose, is_new: bool = True
) -> Start:
    start, began = Start(pose, Rigid(*pose).inverse if is_new else Rigid()), time.process_time()
    told = ",".join(f"{value:.6f}" for value in start.true_frame)
    with tempfile.TemporaryDirectory() as scratch:
        values = {"graph.place_dir": shutil.copytree(place, f"{scratch}/place")}
        settings = load_settings((), values | {"sim.start_in_map": told}, settings)
        with contextlib.suppress(SetOffError):
            run_mission(scene, "Go to the dock.", settings, None, start.watch, start=pose)
    start.cpu_s = time.process_time() - began
    return start


def report(label: str, starts: list[Start], floor: Array | None) -> None:
    """With no `floor`, the place is of another building."""
    taken = [start for start in starts if start.frame]
    here = [float(start.errors(np.array([start.pose.xy]))[0]) for start in taken]
    right = [s for s, e in zip(taken, here, strict=True) if floor is not None and e <= ALIGNED_M]
    line = f"{label}: {len(right)} of {len(starts)} aligned, {len(taken) - len(right)} wrongly"
    if right and floor is not None:
        worst = [float(start.errors(floor).max()) for start in right]
        seconds = [start.step.time for start in right if start.step]
        line += (
            f"; at most {max(here):.2f} m off at the robot, and {max(worst):.2f} m anywhere "
            f"({sum(one <= ALIGNED_M for one in worst)} within {ALIGNED_M} m everywhere); "
            f"{sum(start.driven for start in right)} after a drive; set off after a median of "
            f"{np.median(seconds):.1f} s and at most {max(seconds):.1f} s"
        )
    print(f"{line}; {np.median([s.cpu_s for s in starts]):.1f} s of CPU a start", flush=True)
    for start in taken if floor is None else (s for s in starts if s not in right):
        if start.status and (start.frame or "partly" not in label):
            what = f"taken for {start.frame}" if start.frame else start.status.reason[:150]
            print("  ({:.2f}, {:.2f}, {:.2f}): {}".format(*start.pose, what))


def measure(given: argparse.Namespace, settings: Settings, folder: Path) -> None:
    scenes = [*given.scenes, *given.elsewhere]
    places = {scene: toured(scene, settings, folder / scene.name) for scene in scenes}
    floors = {scene: floor_points(place) for scene, place in places.items()}
    for scene in scenes:
        poses = random_poses(scene, floors[scene], given.starts, given.seed)
        cases: dict[str, Path] = {}
        if scene in given.scenes:
            cases["known"] = places[scene]
            cases["barred"] = shutil.copytree(
                places[scene], folder / f"{scene.name}-barred", dirs_exist_ok=True
            )
            PlaceEditor(cases["barred"]).bar("the spill", circle((100, 100), 0.5))
            part = folder / f"{scene.name}-partly"
            for case in (one for one in ("partly", "settled") if one in given.cases):
                cases[case] = toured(scene, settings, part, tour_limit_s=SHORT_TOUR_S)
        for case, place in cases.items():
            if case in given.cases:
                starts = [
                    try_start(scene, settings, place, pose, case != "settled") for pose in poses
                ]
                report(f"{scene.name}, {case}", starts, floor_points(place))
        for other in given.scenes if "elsewhere" in given.cases else ():
            if other != scene:
                starts = [try_start(scene, settings, places[other], pose) for pose in poses]
                report(f"{other.name}'s place in {scene.name}", starts, None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("scenes", nargs="+", type=Path, metavar="SCENE")
    parser.add_argument("--elsewhere", nargs="+", type=Path, default=[], metavar="SCENE")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=CASES)
    parser.add_argument("--starts", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--noise", default="typical")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="for the tours' places, to reuse")
    given = parser.parse_args()
    settings = load_settings((), {"sim.seed": given.seed, "sim.noise": given.noise})
    with tempfile.TemporaryDirectory() as scratch:
        measure(given, for_simulation(settings), given.keep or Path(scratch))


if __name__ == "__main__":
    main()
