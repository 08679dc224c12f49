"""Photos of things in a set's scenes, judged against the scenes' annotations.

    python benchmarks/photos.py ../shared/homes --things 3 --seed 1

It draws things whose label is the only one of its kind in their scene, and asks the robot, from
nothing, to take a photo of each. A photo is of the thing if the robot took that thing for it, and
the middle of its true box is in the picture. It is whole if all of that box is.
"""

import argparse
import math
import random
from collections import Counter
from pathlib import Path
from statistics import median

import numpy as np

from scorer.metrics.object_accuracy import ON_OBJECT_M, distance_to_box
from sightline.grammar import ParseError, parse_phrase
from sightline.language.labels import label_fits, names_a_thing
from sightline.records import Photo
from sightline.settings.load import load_settings
from sightline.truth.scene import Box, find_annotation, read_boxes
from sightline_sim.running.inprocess import run_mission

_CAMERA_M, _HALF_WIDTH, _HALF_HEIGHT = 0.85, 1.0, 0.75  # the simulated camera, as slopes
_SIZES_M = (0.25, 3.0)


def subjects(boxes: list[Box]) -> list[Box]:
    def is_plain(box: Box) -> bool:
        try:
            phrase = parse_phrase(f"the {box.label}")
        except ParseError:
            return False
        alone = sum(label_fits(other.label, phrase.noun) for other in boxes) == 1
        sized = _SIZES_M[0] < max(box.size) < _SIZES_M[1]
        return alone and sized and phrase.is_thing and names_a_thing(phrase.noun.split()[-1])

    return list(filter(is_plain, boxes))


def in_picture(photo: Photo, points: list[tuple[float, float, float]]) -> bool:
    assert photo.taken_from is not None
    x, y, yaw = photo.taken_from
    away = np.subtract(points, (x, y, _CAMERA_M))
    ahead = away[:, :2] @ (math.cos(yaw), math.sin(yaw))
    aside = away[:, :2] @ (-math.sin(yaw), math.cos(yaw))
    return bool(
        np.all((abs(aside) < _HALF_WIDTH * ahead) & (abs(away[:, 2]) < _HALF_HEIGHT * ahead))
    )


def judge(photo: Photo | None, box: Box) -> tuple[bool, bool]:
    if not (photo and photo.position and distance_to_box(photo.position, box) <= ON_OBJECT_M):
        return False, False
    corners = [(x, y, z) for x, y, *_ in box.corners for z in (box.bottom, box.top)]
    return in_picture(photo, [box.center]), in_picture(photo, corners)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set_dir", type=Path)
    parser.add_argument("--things", type=int, default=3, help="in each scene")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, help="keep the run folders here")
    asked = parser.parse_args()
    settings, draw = load_settings((), {"sim.seed": asked.seed}), random.Random(asked.seed)
    totals, seconds = Counter[str](), []
    for scene in sorted(path for path in asked.set_dir.iterdir() if path.is_dir()):
        boxes = subjects(read_boxes(find_annotation(scene)))
        for box in draw.sample(boxes, min(asked.things, len(boxes))):
            out = asked.out / f"{scene.name}-{box.id}" if asked.out else None
            run = run_mission(scene, f"Take a photo of the {box.label}.", settings, out).info
            of_it, whole = judge(next(iter(run.photos), None), box)
            marks = {"done": run.success, "of the thing": of_it, "whole": whole}
            marks["wrongly done"] = run.success and not of_it
            totals.update(["missions", *(name for name, holds in marks.items() if holds)])
            seconds.append(run.mission_seconds)
            said = ", ".join(name for name, holds in marks.items() if holds)
            print(
                f"{scene.name} {box.label}: {run.headline}, {seconds[-1]:.0f} s; {said}", flush=True
            )
    print({name: totals[name] for name in ("missions", *marks)}, f"median {median(seconds):.0f} s")


if __name__ == "__main__":
    main()
