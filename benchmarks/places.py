"""What a remembered place is worth.

    python benchmarks/places.py twice SET     # each scene's errands on one place, then all again
    python benchmarks/places.py in-a-row SET  # its errands on one place, and each from nothing
    python benchmarks/places.py moved SET     # go to a thing; move it, or remove it; go again
    python benchmarks/places.py worn SET      # many errands on one place: its ghosts and duplicates

Every run starts at the origin, as the reference paths do. `moved` needs worlds of boxes.
"""

import argparse
import math
import random
import shutil
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from statistics import fmean

import numpy as np
import shapely
from scipy.optimize import linear_sum_assignment

from agent_node.place.store import Store
from scorer.metrics.object_accuracy import distance_to_box
from scorer.tasks import score_question
from sightline.bags.run_folder import RunInfo
from sightline.formats.trajectory import read_trajectory
from sightline.language.labels import label_fits
from sightline.place import Remembered
from sightline.settings import Settings
from sightline.settings.load import load_settings
from sightline.truth.questions import SceneQuestion
from sightline.truth.scene import Box, read_boxes
from sightline_sim.bases.body import SPEED_M_S
from sightline_sim.running.bench import pick_questions
from sightline_sim.running.inprocess import run_mission
from sightline_sim.running.runners import for_simulation
from sightline_sim.running.runs import SimulatedRun
from sightline_sim.worlds.noise import draw
from sightline_sim.worlds.world import STRUCTURE

AT_IT_M = 1.5  # from a thing's footprint, at the end
LEAST_MOVE_M = 4.0
ON_IT_M = 0.3


@dataclass(frozen=True)
class Driver:
    settings: Settings
    folder: Path
    bags: bool

    def drive(self, scene: Path, text: str, label: str, place: str = "") -> SimulatedRun:
        """`label` seeds the run's errors, and `place` names the place to keep, if any."""
        seed = int(draw(self.settings.sim.seed, f"{scene.name} {text} {label}") * 2**31)
        values = {"sim.seed": seed, "graph.place_dir": str(self.folder / place) if place else ""}
        out = Path(tempfile.mkdtemp("", f"{label}-", self.folder)) if self.bags else None
        run = run_mission(scene, text, load_settings((), values, self.settings), out)
        info, states = run.info, " ".join(leg.state for leg in run.info.legs)
        figures = f"{info.mission_seconds:.0f} s, {info.path_m:.0f} m, {info.model_calls} calls"
        print(f"{scene.name} {label}: {text:.60} {states}; {figures} {out or ''}", flush=True)
        return run


def marks(question: SceneQuestion, run: SimulatedRun) -> float:
    score = score_question(question, run.path)
    return (score.strict or score.any).score


def is_done(info: RunInfo) -> bool:
    return all(leg.state == "done" for leg in info.legs)


def reference_seconds(question: SceneQuestion) -> float:
    assert question.reference is not None
    points = read_trajectory(question.reference).points[:, :2]
    return float(np.linalg.norm(np.diff(points, axis=0), axis=1).sum()) / SPEED_M_S


def twice(driver: Driver, questions: list[SceneQuestion]) -> None:
    for visit in ("first", "second"):
        runs = [driver.drive(q.scene_dir, q.text, visit, q.scene) for q in questions]
        right = [is_done(r.info) and marks(q, r) == 6 for q, r in zip(questions, runs, strict=True)]
        seconds = sum(run.info.mission_seconds for run in runs)
        calls = [run.info.model_calls for run in runs]
        print(
            f"The {visit} time: {sum(right)} of {len(runs)} done with full marks, "
            f"{seconds / sum(map(reference_seconds, questions)):.2f} times the reference at full "
            f"speed, {fmean(calls):.1f} calls (at most {max(calls)})"
        )


def in_a_row(driver: Driver, questions: list[SceneQuestion]) -> None:
    kept, fresh = [], []
    for scene, (first, *later) in groupby(questions, lambda question: question.scene):
        driver.drive(first.scene_dir, first.text, "first", scene)
        for q in later:  # both with the same seed
            kept.append((q, driver.drive(q.scene_dir, q.text, "later", scene)))
            fresh.append((q, driver.drive(q.scene_dir, q.text, "later")))
    seconds = []
    for title, runs in (("On one place", kept), ("From nothing", fresh)):
        seconds.append(fmean(run.info.mission_seconds for _, run in runs))
        print(
            f"{title}: {len(runs)} later instructions, {seconds[-1]:.0f} s, "
            f"{fmean(run.info.model_calls for _, run in runs):.1f} calls, "
            f"{fmean(marks(*pair) for pair in runs):.2f} strict marks"
        )
    print(f"The place makes them {1 - seconds[0] / seconds[1]:.0%} quicker")


def moves(scene: Path) -> list[tuple[Box, Box]]:
    """Each thing on the floor that is the only one of its noun, with another whose spot it fits."""
    boxes = [
        box for box in read_boxes(scene / "object_list.txt") if box.bottom < 0.05 < box.top - 0.3
    ]
    labels = [box.label for box in read_boxes(scene / "world.txt")]
    return [
        (thing, other)
        for thing in boxes
        if sum(label_fits(label, thing.label) for label in labels) == 1
        for other in boxes
        if max(other.size[:2]) < 3 and math.dist(thing.center[:2], other.center[:2]) > LEAST_MOVE_M
        if thing.size[0] <= other.size[0] and thing.size[1] <= other.size[1]
    ]


def changed(scene: Path, folder: Path, removed: list[Box], added: list[Box]) -> Path:
    """A copy of the world, less those boxes and whatever is on them."""

    def goes(box: Box) -> bool:
        under = (one for one in removed if abs(box.bottom - one.top) < 0.1 or box.id == one.id)
        return any(shapely.contains_xy(shapely.Polygon(b.corners), *box.center[:2]) for b in under)

    boxes = [box for box in read_boxes(scene / "world.txt") if not goes(box)] + added
    lines = (" ".join(map(str, (b.id, *b.center, *b.size, b.yaw, f'"{b.label}"'))) for b in boxes)
    folder.mkdir(parents=True)
    (folder / "world.txt").write_text("\n".join(lines) + "\n")
    return folder


def ended_at(run: SimulatedRun, box: Box) -> bool:
    return bool(shapely.Polygon(box.corners).distance(shapely.Point(run.path[-1])) < AT_IT_M)


def moved(driver: Driver, questions: list[SceneQuestion], times: int) -> None:
    pairs = [(s, *pair) for s in dict.fromkeys(q.scene_dir for q in questions) for pair in moves(s)]
    random.Random(driver.settings.sim.seed).shuffle(pairs)
    count: Counter[str] = Counter()
    for n, (scene, thing, other) in enumerate({pair[:2]: pair for pair in pairs}.values()):
        if count["trials"] == times:
            break
        text, place = f"Go to the {thing.label}.", f"place-{n}"
        if not ended_at(driver.drive(scene, text, "first", place), thing):
            count["not found at first, so left out"] += 1
            continue
        shutil.copytree(driver.folder / place, driver.folder / f"{place}-removed")
        there = replace(thing, center=(*other.center[:2], thing.center[2]), yaw=other.yaw)
        world = changed(scene, driver.folder / f"moved-{n}" / scene.name, [thing, other], [there])
        run = driver.drive(world, text, "moved", place)
        count["trials"] += 1
        count["moved: found"] += ended_at(run, there) and run.info.outcome == "completed"
        count["moved: done at the empty spot"] += is_done(run.info) and ended_at(run, thing)
        world = changed(scene, driver.folder / f"removed-{n}" / scene.name, [thing], [])
        run = driver.drive(world, text, "removed", f"{place}-removed")
        count["removed: said to be gone"] += "is gone" in run.info.legs[0].reason
        count["removed: missed"] += run.info.legs[0].state == "missed"
        count["removed: done at the empty spot"] += is_done(run.info) and ended_at(run, thing)
        count["removed: done at something else"] += is_done(run.info) and not ended_at(run, thing)
    print(*(f"{name}: {number}" for name, number in count.items()), sep="\n")


def spurious(things: Sequence[Remembered], boxes: Sequence[Box]) -> int:
    """How many are left when each true object has taken one that is on it and bears its name."""
    fits = [
        [
            distance_to_box(thing.position, box) < ON_IT_M
            and (label_fits(box.label, thing.noun) or label_fits(thing.noun, box.label))
            for box in boxes
        ]
        for thing in things
    ]
    worth = np.reshape(fits, (len(things), len(boxes)))
    return len(things) - int(worth[linear_sum_assignment(worth, maximize=True)].sum())


def worn(driver: Driver, scene: Path, times: int) -> None:
    """Each errand is to a thing that there is one of, and is also run with no place."""
    boxes = [box for box in read_boxes(scene / "world.txt") if box.label not in STRUCTURE]
    only = [one for one in boxes if sum(label_fits(b.label, one.label) for b in boxes) == 1]
    count: Counter[str] = Counter()
    chance, records = random.Random(driver.settings.sim.seed), []
    for n in range(1, times + 1):
        thing = chance.choice(only)
        for place in (scene.name, ""):
            run = driver.drive(scene, f"Go to the {thing.label}.", f"errand-{n}", place)
            how = "done" if ended_at(run, thing) else "wrongly done"
            count[f"{how}, {'on the' if place else 'with no'} place"] += is_done(run.info)
        if n % max(times // 4, 1) == 0:
            things = Store(driver.folder / scene.name).read().things
            false = spurious(things, boxes)
            records.append(f"after {n}: {len(things)} records, of which {false} are spurious")
            records[-1] += f" ({false / len(boxes):.0%} of its {len(boxes)} objects)"
    print(scene.name, *records, *(f"{name}: {number}" for name, number in count.items()), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("what", choices=["twice", "in-a-row", "moved", "worn"])
    parser.add_argument("set_dir", type=Path, metavar="SET")
    parser.add_argument("--only", nargs="+", default=[], metavar="SCENE[/qN]")
    parser.add_argument("--times", type=int, default=20, help="for `moved` and `worn`")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--noise", default="typical")
    parser.add_argument("--model-profile", default="")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder for places and bags")
    given = parser.parse_args()
    values = {"sim.seed": given.seed, "sim.noise": given.noise}
    values |= {"model.profile": given.model_profile} if given.model_profile else {}
    values |= dict(change.split("=", 1) for change in given.set)
    questions = [q for q in pick_questions(given.set_dir, given.only) if q.type == "instruction"]
    if given.keep:
        given.keep.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        settings = for_simulation(load_settings((), values))
        driver = Driver(settings, given.keep or Path(scratch), bags=bool(given.keep))
        if given.what == "moved":
            moved(driver, questions, given.times)
        elif given.what == "worn":
            for scene in dict.fromkeys(question.scene_dir for question in questions):
                worn(driver, scene, given.times)
        else:
            (twice if given.what == "twice" else in_a_row)(driver, questions)


if __name__ == "__main__":
    main()
