"""How well a model saw in recorded runs: what it boxed, and what its boxes were worth.

    python benchmarks/eyesight.py RUNS...

Each picture is rendered again with its true objects, so the runs need bags, and `--noise none`.
The figures are those that a profile's `sensor` settings describe.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.ndimage import find_objects
from tabulate import tabulate

from sightline.bags.recording import Recording
from sightline.bags.run_folder import read_run
from sightline.events import Answer, Captured
from sightline.language.labels import label_fits
from sightline.model_records import GroundingRequest
from sightline.pixel_boxes import PixelBox, overlap
from sightline.views import View
from sightline_sim.sensing.sensors import Camera
from sightline_sim.worlds.loading import load_world
from sightline_sim.worlds.palette import Palette

RIGHT_IOU = 0.3
SIZES_PX = (10, 18, 35, 60, 100, 10_000)  # of the longer side, at the sensor model's own steps
PLAIN_SHARE = 0.25  # of its box, that a thing must fill to be in plain view


class Shown(NamedTuple):
    label: str
    box: PixelBox
    share: float


class Trial(NamedTuple):
    kind: str
    pixels: float
    went_right: bool


def longer_side(box: PixelBox) -> float:
    return max(box[2] - box[0], box[3] - box[1])


def in_view(camera: Camera, labels: Sequence[str], view: View) -> Iterator[Shown]:
    objects = camera.render(view.base).objects
    for index, span in enumerate(find_objects(objects + 1)):
        if span:
            box = (span[1].start, span[0].start, span[1].stop, span[0].stop)
            yield Shown(labels[index], box, float(np.mean(objects[span] == index)))


def judged(
    request: GroundingRequest, answer: Answer, index: int, shown: list[Shown]
) -> list[Trial]:
    found, trials = (*answer.grounding.candidates, *answer.grounding.anchors), []
    for wanted in {one.name: one for one in (*request.candidates, *request.anchors)}.values():
        true = [one for one in shown if label_fits(one.label, wanted.noun)]
        boxes = [one for one in found if (one.name, one.image_index) == (wanted.name, index)]
        for thing in (one for one in true if one.share >= PLAIN_SHARE):
            is_boxed = any(overlap(thing.box, one.box) > RIGHT_IOU for one in boxes)
            trials.append(Trial("Things that were boxed", longer_side(thing.box), is_boxed))
        for one in boxes:
            is_right = any(overlap(thing.box, one.box) > RIGHT_IOU for thing in true)
            kind = {True: "Sure boxes", False: "Doubted boxes", None: "Boxes"}[one.sure]
            trials.append(Trial(f"{kind} that were right", longer_side(one.box), is_right))
    return trials


def trials_of(folder: Path) -> Iterator[Trial]:
    recording, world = Recording(folder), load_world(Path(read_run(folder).scene_dir))
    camera = Camera(world, Palette(world), recording.settings.sim)
    labels = [box.label for box in world.boxes]
    looks: dict[str, list[View]] = defaultdict(list)
    requests: dict[str, GroundingRequest] = {}
    for event in recording.events(depth=False):
        if isinstance(event, Captured):
            for view in event.views:
                looks[view.look].append(view)
        elif isinstance(event, GroundingRequest):
            requests[event.id] = event
        elif isinstance(event, Answer) and not event.grounding.error:
            request = requests[event.grounding.request_id]
            for view in looks[request.look][: request.pictures * request.asks_for_boxes]:
                yield from judged(
                    request, event, view.image_index, [*in_view(camera, labels, view)]
                )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("runs", type=Path, nargs="+", help="folders that hold run folders")
    folders = [one.parent for top in parser.parse_args().runs for one in top.rglob("run.json")]
    trials = [trial for folder in folders for trial in trials_of(folder)]
    bands, rows = [*pairwise(SIZES_PX)], []
    for kind in sorted({trial.kind for trial in trials}, reverse=True):
        own = [trial for trial in trials if trial.kind == kind]
        cells = ([one.went_right for one in own if low <= one.pixels < high] for low, high in bands)
        rows.append([kind, *(f"{sum(cell)} of {len(cell)}" for cell in cells)])
    headers = [f"{len(folders)} runs", *(f"From {low} px" for low, _ in bands)]
    print(tabulate(rows, headers, tablefmt="github"))


if __name__ == "__main__":
    main()
