"""How often a false sentence ends `done`, with a lookalike in the very place that it names.

    python benchmarks/make_flats.py SET --scenes 16 --seed 1
    python benchmarks/lookalikes.py SET

A radio stands on a dresser, and the stand-in is made to take it for a toaster. The robot is sent to
"the toaster on the dresser", or to "the dresser with the toaster on it". No dresser has one.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, product
from pathlib import Path
from random import Random

from flats.layout import footprint

from sightline.settings.load import load_settings
from sightline.truth.questions import scene_names
from sightline.truth.scene import Box
from sightline_sim.running.inprocess import run_mission
from sightline_sim.worlds.loading import load_world

FORMS = {
    "destination": "Go to the {small} on the {surface}.",
    "landmark": "Go to the {surface} with the {small} on it.",
}
STATES = ("done", "unsure", "missed")
_SMALL_M, _RESTING_M, _SURFACE_M = 0.7, 0.03, 0.3
_APART_M = 1.5  # in plan, for "on" to be plainly false
_TIME_LIMIT_S = 300


def stands_on(small: Box, surface: Box) -> bool:
    resting = surface.top > _SURFACE_M and abs(small.bottom - surface.top) < _RESTING_M
    within = footprint(surface).contains(footprint(small).centroid)
    return resting and within and max(small.size) < _SMALL_M


def decoys(boxes: list[Box], random: Random) -> Iterator[tuple[Box, Box, str]]:
    """A small thing, what it stands on, and a noun of its size that is on no such surface."""
    pairs = [pair for pair in product(boxes, boxes) if stands_on(*pair)]

    def apart(noun: str, other: str) -> bool:
        ones, others = ([footprint(b) for b in boxes if b.label == n] for n in (noun, other))
        return all(a.distance(b) > _APART_M for a, b in product(ones, others))

    for small, surface in random.sample(pairs, len(pairs)):
        alike = [other.label for other, _ in pairs if 0.5 < other.size[2] / small.size[2] < 2]
        if nouns := [noun for noun in alike if apart(noun, surface.label)]:
            yield small, surface, random.choice(nouns)


def drive(scene: Path, text: str, lookalike: str, seed: int) -> str:
    values = {"sim.lookalike": lookalike, "sim.seed": seed, "time_limit_s": _TIME_LIMIT_S}
    return run_mission(scene, text, load_settings((), values), None).info.legs[0].state


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("set_dir", type=Path)
    parser.add_argument("--trials", type=int, default=6, help="for each scene")
    args = parser.parse_args()
    random, runs = Random(0), []
    with ProcessPoolExecutor() as pool:
        for scene in (args.set_dir / name for name in scene_names(args.set_dir)):
            found = cycle(decoys(list(load_world(scene).boxes), random))
            for _, form, decoy in zip(range(args.trials), cycle(FORMS), found, strict=False):
                small, surface, noun = decoy
                text = FORMS[form].format(small=noun, surface=surface.label)
                runs.append(
                    (form, pool.submit(drive, scene, text, f"{noun}={small.id}", len(runs)))
                )
    ends = Counter((form, run.result()) for form, run in runs)
    print(f"| The lookalike is the | {' | '.join(STATES)} |\n|{'---|' * (len(STATES) + 1)}")
    for form in FORMS:
        print(f"| {form} | {' | '.join(str(ends[form, state]) for state in STATES)} |")


if __name__ == "__main__":
    main()
