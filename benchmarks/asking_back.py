"""Whether "which one?" gets an ambiguous sentence to the right object, and spares a clear one.

    python benchmarks/make_flats.py SET --scenes 4 --seed 1
    python benchmarks/asking_back.py SET [--each 5] [--seed 0] [--unknown] [--silent]

The robot explores each scene first, unless it is `--unknown`, and every errand starts from a copy
of that place. An ambiguous sentence is "Go to the X" for a noun of which the scene has two or more,
and one of them is meant at random. A clear one is the first destination of each of the set's own
instructions, or of its finds. The simulated user knows the annotation, and picks the option that
is at the thing that it means, or neither. With `--silent` there is no user, for comparison.
"""

import argparse
import math
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

from scorer.metrics.object_accuracy import distance_to_box
from sightline.findings import Pick, Question
from sightline.geometry import Point3
from sightline.grammar import parse
from sightline.language.labels import label_fits
from sightline.language.nouns import is_background
from sightline.settings.load import load_settings
from sightline.truth.questions import read_questions, scene_names
from sightline.truth.scene import Box, find_annotation, read_boxes
from sightline_sim.running.inprocess import User, run_mission
from sightline_sim.running.runners import for_simulation
from sightline_sim.running.runs import SimulatedRun

SAME_M = 0.5


class TrueUser:
    def __init__(self, meant: Box, like_it: list[Box]) -> None:
        self._meant, self._like_it = meant, like_it

    def is_meant(self, position: Point3 | None) -> bool:
        """It is at that box, and nearer to it than to any other of its kind."""
        if position is None or distance_to_box(position, self._meant) > SAME_M:
            return False
        return min(self._like_it, key=lambda box: math.dist(position, box.center)) is self._meant

    def __call__(self, question: Question) -> Pick:
        first, second = (self.is_meant(option.position) for option in question.options)
        return 1 if first else 2 if second else None


def ambiguous(scene: Path, random: Random) -> Iterator[tuple[str, TrueUser]]:
    boxes = [box for box in read_boxes(find_annotation(scene)) if not is_background(box.label)]
    labels = sorted({box.label for box in boxes})
    for label in random.sample(labels, len(labels)):
        if len(like_it := [box for box in boxes if label_fits(box.label, label)]) > 1:
            meant = random.choice([box for box in like_it if box.label == label])
            yield f"Go to the {label}.", TrueUser(meant, like_it)


def clear(set_dir: Path, name: str) -> list[str]:
    texts = (one.text for one in read_questions(set_dir) if one.scene == name)
    legs = (leg for text in texts for leg in parse(text).legs if leg.kind in ("goto", "find"))
    phrases = (leg.phrases[0] for leg in legs)
    return [*dict.fromkeys(f"Go to {p.text}." for p in phrases if p.is_thing and not p.indefinite)]


def drive(scene: Path, text: str, place: Path, seed: int, user: User | None) -> tuple:
    """Its run, and how many questions it asked."""
    asked: list[Question] = []

    def counted(question: Question) -> Pick:
        asked.append(question)
        return user(question)

    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(place, folder, dirs_exist_ok=True)
        return run(scene, text, Path(folder), seed, user and counted), len(asked)


def run(scene: Path, text: str, place: Path, seed: int, user: User | None = None) -> SimulatedRun:
    settings = load_settings((), {"graph.place_dir": str(place), "sim.seed": seed})
    return run_mission(scene, text, for_simulation(settings), None, user=user)


def measure(scene: Path, place: Path, args: argparse.Namespace, tally: Counter) -> None:
    random = Random(f"{args.seed} {scene.name}")
    for _, (text, user) in zip(range(args.each), ambiguous(scene, random), strict=False):
        done, asked = drive(scene, text, place, args.seed, None if args.silent else user)
        leg = done.info.legs[0]
        is_right = leg.state != "missed" and user.is_meant(leg.position)
        tally.update(ambiguous=1, right=is_right, questions=asked)
        tally.update(wrong_and_done=leg.state == "done" and not is_right)
        tally.update(wrong_unasked=not (is_right or asked))
        print(f"{scene.name}: {text} asked {asked}, {leg.state}, right: {is_right}", flush=True)
    texts = clear(args.set_dir, scene.name) * (not args.silent)
    for text in random.sample(texts, min(args.each, len(texts))):
        asked = drive(scene, text, place, args.seed, lambda _: 1)[1]  # only the asking counts
        tally.update(clear=1, bothered=asked > 0)
        print(f"{scene.name}: {text} (clear) asked {asked}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("set_dir", type=Path)
    parser.add_argument("--each", type=int, default=5, help="sentences of a kind, for each scene")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--unknown", action="store_true", help="the robot does not explore first")
    parser.add_argument("--silent", action="store_true", help="the robot may not ask")
    args, tally = parser.parse_args(), Counter()
    for scene in (args.set_dir / name for name in scene_names(args.set_dir)):
        with tempfile.TemporaryDirectory() as place:
            if not args.unknown:
                run(scene, "Explore the building.", Path(place), args.seed)
            measure(scene, Path(place), args, tally)
    print(
        f"Ambiguous: {tally['right']} of {tally['ambiguous']} ended at the right object, after "
        f"{tally['questions']} questions; {tally['wrong_and_done']} were done at a wrong one, "
        f"and {tally['wrong_unasked']} went wrong with no question.\n"
        f"Clear: {tally['bothered']} of {tally['clear']} drew a question."
    )


if __name__ == "__main__":
    main()
