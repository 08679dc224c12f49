"""The local detector on rendered views of furnished scenes: its speed, and what its scores mean.

    python benchmarks/detector.py SET [--views 12] [--nouns 4] [--fit] [--set NAME=VALUE]...

Each call asks four views about a few nouns, half of them in view. `--fit` verifies every box,
and prints the weights for `grounding_node/detectors/local/scores.py`. Fit them on a set made by
`make_flats.py --furniture`, and never on one that the robot is to be measured on.
"""

import argparse
import math
import time
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.ndimage import find_objects
from scipy.optimize import minimize

from grounding_node.detectors.local import open_finder
from grounding_node.detectors.local.finder import Finder
from grounding_node.detectors.local.scores import Weights, log_odds
from grounding_node.detectors.local.vocabulary import covered
from sightline.geometry import Array, Pose, ahead
from sightline.language.labels import label_fits
from sightline.pixel_boxes import PixelBox, overlap
from sightline.settings.model import ModelSettings
from sightline_cli.options.settings import settings_from
from sightline_sim.sensing.sensors import render_view
from sightline_sim.worlds.loading import load_world
from sightline_sim.worlds.world import STRUCTURE

PICTURES_IN_A_CALL = 4
RIGHT_IOU = 0.4
PLAIN_PX = 35  # recall is counted for things at least this large
BANDS = (0.05, 0.15, 0.3, 0.5, 0.8, 1.0)


class DetectorSample(NamedTuple):
    bgr: Array
    objects: list[tuple[str, PixelBox]]
    nouns: list[str]  # of the whole scene

    def shows(self, noun: str, box: PixelBox) -> bool:
        return any(label_fits(n, noun) and overlap(box, b) > RIGHT_IOU for n, b in self.objects)


def samples(folder: Path, count: int, random: np.random.Generator) -> Iterator[DetectorSample]:
    """Views from 1 to 4.5 m of a random object, which is somewhere in the picture."""
    for path in sorted(folder.glob("*/world.glb")):
        world, made = load_world(path.parent), 0
        things = [i for i, box in enumerate(world.boxes) if box.label not in STRUCTURE]
        nouns = sorted({world.boxes[i].label for i in things})
        while made < count:
            thing, heading = random.choice(things), random.uniform(0, math.tau)
            xy = ahead(world.boxes[thing].center[:2], heading, -random.uniform(1, 4.5))
            if world.clearance(xy) < 0.3:
                continue
            view = render_view(world, Pose(*xy, heading + random.uniform(-0.55, 0.55)))
            if (view.objects == thing).sum() < 60 or (view.objects < 0).mean() > 0.08:
                continue
            spans = dict(enumerate(find_objects(view.objects + 1)))
            boxes = [
                (world.boxes[i].label, (span[1].start, span[0].start, span[1].stop, span[0].stop))
                for i in things
                if (span := spans.get(i))
            ]
            made += 1
            yield DetectorSample(view.bgr, boxes, nouns)


def measure(
    finder: Finder, settings: ModelSettings, views: list[DetectorSample], asked: int
) -> None:
    random, seconds, scored, found = np.random.default_rng(1), [], [], []
    for first in range(0, len(views), PICTURES_IN_A_CALL):
        look = views[first : first + PICTURES_IN_A_CALL]
        shown = [label for view in look for label, _ in view.objects]
        drawn = (random.choice(some, asked // 2).tolist() for some in (shown, look[0].nouns))
        nouns = sorted({noun for some in drawn for noun in some})
        began = time.perf_counter()
        pictures = [view.bgr for view in look]
        proposals = finder.look(pictures, nouns, settings.verified_crops)
        boxes = finder.find(proposals, nouns, settings.min_score)
        seconds += [(time.perf_counter() - began) / len(look)] * len(look)
        scored += [(box.score, look[box.picture].shows(box.noun, box.box)) for box in boxes]
        found += [
            any(
                (b.picture, b.noun) == (n, label) and overlap(b.box, true) > RIGHT_IOU
                for b in boxes
            )
            for n, view in enumerate(look)
            for label, true in view.objects
            if label in nouns and max(true[2] - true[0], true[3] - true[1]) >= PLAIN_PX
        ]
    print(f"{len(views)} views: {np.mean(seconds):.2f} s each, and {max(seconds):.2f} s at most")
    print(f"boxed {sum(found)} of the {len(found)} things asked for, from {PLAIN_PX} px")
    for low, high in pairwise(BANDS):
        right = [is_right for score, is_right in scored if low <= score < high]
        print(f"scores from {low} to {high}: {sum(right)} of {len(right)} right")


def fit(finder: Finder, views: list[DetectorSample]) -> None:
    """Logistic regression of whether a box shows a noun."""
    assert finder.verifier
    nouns = sorted({noun for view in views for noun in view.nouns})
    names = finder.prepare(nouns)
    covers = np.column_stack([covered(names, noun) for noun in nouns])
    boxes = [(v, box) for v in views for box in finder.propose(0, v.bgr, names, nouns)[:12]]
    first = np.array([box.by_detector for _, box in boxes])
    crops = (finder.verifier.embed(view.bgr, box.box) for view, box in boxes)
    second = np.array([finder.verifier.logits(crop, names) for crop in crops])
    signs = np.array([[-1 if v.shows(noun, box.box) else 1 for noun in nouns] for v, box in boxes])

    def loss(weights: Array, verified: Array) -> float:
        odds = log_odds(first, verified, covers, Weights(*weights))
        return float(np.logaddexp(0, signs * odds).mean() * len(nouns))

    for name, verified in (("DETECTOR_ALONE", 0 * second), ("WITH_VERIFIER", second)):
        best = minimize(loss, [1.0, float(verified.any()), 1.0, 0.5, 0.0], (verified,), "L-BFGS-B")
        print(f"{name} = Weights{tuple(best.x.round(2).tolist())}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="a set whose scenes have a world.glb")
    parser.add_argument("--views", type=int, default=12, help="of each scene")
    parser.add_argument("--nouns", type=int, default=4, help="asked in each call")
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--set", action="append", metavar="NAME=VALUE")
    args = parser.parse_args()
    settings = settings_from((), args.set, {"model.profile": "local"}).model
    views = list(samples(args.folder, args.views, np.random.default_rng(0)))
    if not views:
        parser.error(f"{args.folder}: no scene has a world.glb")
    finder = open_finder(settings)
    finder.prepare([noun for view in views for noun in view.nouns])
    if args.fit:
        fit(finder, views)
    else:
        measure(finder, settings, views, args.nouns)


if __name__ == "__main__":
    main()
