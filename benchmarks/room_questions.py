"""Questions about one room: how many rooms the robot enters for each, and whether it is right.

    python benchmarks/room_questions.py SCENE_DIR... [--place DIR | --learn TEXT] [--seed 0]

Each scene needs a `regions.txt`. For each kind that only one of its rooms has, the robot is asked
whether anyone is in that room, and for a count of the room's commonest thing. It is also asked
about a kind of room that the scene lacks. Every question starts from a copy of the same place:
the one given, or that which the mission `--learn` leaves, or else none.
"""

import argparse
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import shapely

from sightline.language.labels import label_fits
from sightline.language.nouns import is_background
from sightline.language.rooms import room_kind
from sightline.records import Counted, YesOrNo
from sightline.settings.load import load_settings
from sightline.truth.scene import find_annotation, read_boxes
from sightline_sim.running.inprocess import run_mission
from sightline_sim.running.runners import for_simulation
from sightline_sim.running.runs import SimulatedRun

ABSENT = "meeting room"
WELL_INSIDE_M = 0.3
LEARNING = {"mission.time_limit_s": 1500, "mission.max_model_calls": 400}


def questions(scene: Path) -> Iterator[tuple[str, int | None]]:
    """Each with its true number, or None if there is no such room."""
    regions, boxes = read_boxes(scene / "regions.txt"), read_boxes(find_annotation(scene))
    kinds = Counter(room_kind(region.label) for region in regions)
    for region in (one for one in regions if kinds[room_kind(one.label)] == 1):
        floor = shapely.Polygon(region.corners)
        inside = [box.label for box in boxes if shapely.contains_xy(floor, *box.center[:2])]
        things = [label for label in inside if not (is_background(label) or label == "window")]
        noun = Counter(sorted(things)).most_common(1)[0][0]
        yield f"Is there anyone in the {region.label}?", 0
        count = sum(label_fits(label, noun) for label in things)
        yield f"Count the {noun}s in the {region.label}.", count
    if ABSENT not in kinds:
        yield f"Is there anyone in the {ABSENT}?", None


def run(scene: Path, text: str, place: Path, values: dict[str, object]) -> SimulatedRun:
    settings = load_settings((), {"graph.place_dir": str(place), **values})
    return run_mission(scene, text, for_simulation(settings), None)


def verdict(done: SimulatedRun, truth: int | None) -> str:
    answer = done.info.answer
    if not isinstance(answer, Counted | YesOrNo):
        return "not known"
    return (
        "right"
        if truth == (answer.count if isinstance(answer, Counted) else answer.yes)
        else "wrong"
    )


def rooms_entered(scene: Path, done: SimulatedRun) -> int:
    """Not counting the one that it began in."""
    regions = read_boxes(scene / "regions.txt")
    floors = (shapely.Polygon(one.corners).buffer(-WELL_INSIDE_M) for one in regions)
    start, path = shapely.Point(done.path[0]), shapely.MultiPoint(done.path)
    return sum(floor.intersects(path) and not floor.contains(start) for floor in floors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("scenes", nargs="+", type=Path)
    parser.add_argument("--place", type=Path)
    parser.add_argument("--learn", metavar="TEXT")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rows, seed = [], {"sim.seed": args.seed}
    for scene in args.scenes:
        with tempfile.TemporaryDirectory() as scratch:
            known = args.place or Path(tempfile.mkdtemp(dir=scratch))
            if args.learn:
                run(scene, args.learn, known, seed | LEARNING)
            for number, (text, truth) in enumerate(questions(scene)):
                done = run(scene, text, shutil.copytree(known, Path(scratch, str(number))), seed)
                row = verdict(done, truth), done.info.mission_seconds, rooms_entered(scene, done)
                print("{:9} {:4.0f} s {:2} rooms".format(*row), scene.name, text, flush=True)
                rows.append(row)
    verdicts, seconds, rooms = zip(*rows, strict=True)
    tally = ", ".join(f"{n} {word}" for word, n in Counter(sorted(verdicts)).items())
    print(f"{tally}; means of {fmean(seconds):.0f} s and {fmean(rooms):.1f} other rooms entered")


if __name__ == "__main__":
    main()
