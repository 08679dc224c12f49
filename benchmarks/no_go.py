"""Whether no-go zones hold.

    python benchmarks/no_go.py SET [--noise field] [--set robot.kind=panorama]

Each instruction is driven once, to learn its place. A rectangle of random size and heading is then
barred on the path that it took, from a line of tape to half a room, and it is driven again. The
zone may shut the only way, or cover the goal. The body's true path is measured against it.
"""

import argparse
import math
import random
import tempfile
from collections import Counter
from pathlib import Path

import shapely
from places import Driver
from shapely.affinity import rotate, translate

from agent_node.place_editor import PlaceEditor
from sightline.settings.load import load_settings
from sightline.truth.questions import SceneQuestion
from sightline_sim.running.bench import pick_questions
from sightline_sim.running.runners import for_simulation

SIDES_M = 0.05, 3.0
CLEAR_OF_THE_START_M = 0.5
TRIES = 50


def zone_on(path: shapely.LineString, chance: random.Random) -> shapely.Polygon | None:
    for _ in range(TRIES):
        length, width = (math.exp(chance.uniform(*map(math.log, SIDES_M))) for _ in range(2))
        at = path.interpolate(chance.random(), normalized=True)
        zone = rotate(
            shapely.box(-length / 2, -width / 2, length / 2, width / 2), chance.random() * 180
        )
        if (zone := translate(zone, at.x, at.y)).distance(
            shapely.Point(0, 0)
        ) > CLEAR_OF_THE_START_M:
            return zone
    return None


def measure(driver: Driver, questions: list[SceneQuestion]) -> None:
    counts, gaps = Counter[str](), []
    for question in questions:
        place = f"{question.scene_dir.name}-{question.id}"
        first = driver.drive(question.scene_dir, question.text, "first", place)
        chance = random.Random(f"{driver.settings.sim.seed} {place}")
        if not (zone := zone_on(shapely.LineString(first.path[:, :2]), chance)):
            continue
        PlaceEditor(driver.folder / place).bar("zone A", zone.exterior.coords[:-1])
        run = driver.drive(question.scene_dir, question.text, "barred", place)
        gaps.append(
            zone.distance(shapely.LineString(run.path[:, :2])) - driver.settings.robot.radius_m
        )
        said = next(report.state for report in run.info.keep_outs if report.no_go)
        print(f"  the rim came within {gaps[-1]:.2f} m; {said}; {run.info.account:.200}")
        counts[f"{'entered' if gaps[-1] < 0 else 'kept'}, and said {said}"] += 1
        counts[run.info.outcome] += 1
        counts["with a collision"] += bool(run.info.collisions)
    print(f"{len(gaps)} missions: {dict(sorted(counts.items()))}")
    print(f"The rim came within {min(gaps, default=math.nan):.2f} m of a zone.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("set_dir", type=Path, metavar="SET")
    parser.add_argument("--only", nargs="+", default=[], metavar="SCENE[/qN]")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--noise", default="typical")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder for places and bags")
    given = parser.parse_args()
    values = {"sim.seed": given.seed, "sim.noise": given.noise}
    values |= dict(change.split("=", 1) for change in given.set)
    questions = [q for q in pick_questions(given.set_dir, given.only) if q.type == "instruction"]
    if given.keep:
        given.keep.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        settings = for_simulation(load_settings((), values))
        measure(Driver(settings, given.keep or Path(scratch), bags=bool(given.keep)), questions)


if __name__ == "__main__":
    main()
