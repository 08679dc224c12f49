"""How often an answer from memory is right, on a place that the robot learnt for itself.

    python benchmarks/from_memory.py SCENE_DIR... [--learn TEXT] [--seed 0] [--wrong]

The place is what the mission `--learn` leaves. It is asked where each noun of the annotation is,
and which of two is nearer, for pairs of the nouns that there is one of. The true answer to that is
the annotation's. If the scene has a `regions.txt`, the room that each answer names is judged too.
"""

import argparse
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from random import Random

import numpy as np
import shapely
from room_questions import LEARNING, run

from agent_node.enquiry.enquirer import Enquirer
from agent_node.enquiry.reply import Reply
from scorer.metrics.object_accuracy import distance_to_box
from sightline.geometry import Pose
from sightline.language.labels import label_fits
from sightline.language.nouns import is_background
from sightline.language.rooms import room_kind
from sightline.truth.scene import Box, find_annotation, find_file, read_boxes
from sightline_cli.sources import open_source

START = Pose(0.0, 0.0, 0.0)
SAME_M = 0.5
PAIRS = 30
ROOM = re.compile(r" is in (?:what seems to be )?(?:the|an?) (.+?)(?:,| next to| off)")

Row = tuple[str, str, Reply]  # what was judged, the verdict, and the answer


def is_at(reply: Reply, box: Box) -> bool:
    position = reply.legs[0].position
    return position is not None and distance_to_box(position, box) < SAME_M


def verdict(reply: Reply, is_right: bool) -> str:
    if not reply.reply.startswith("From memory"):
        return "not remembered"
    return "right" if is_right else "wrong and known" if reply.known else "wrong, with a doubt"


def wheres(place: Enquirer, boxes: list[Box], regions: list[Box]) -> Iterator[Row]:
    for noun in sorted({box.label for box in boxes}):
        reply = place.ask(f"Where is the {noun}?")
        meant = [box for box in boxes if label_fits(box.label, noun) and is_at(reply, box)]
        yield "where", verdict(reply, bool(meant)), reply
        if meant and regions:
            floors = [shapely.Polygon(region.corners) for region in regions]
            apart = shapely.distance(floors, shapely.Point(meant[0].center[:2]))
            true = room_kind(regions[int(np.argmin(apart))].label) if not apart.min() else "hallway"
            said = match[1] if (match := ROOM.search(reply.reply)) else "room"
            yield "its room", {true: "right", "room": "unnamed"}.get(said, "wrong"), reply


def nearers(place: Enquirer, truth: Enquirer, boxes: list[Box]) -> Iterator[Row]:
    lone = [box for box in boxes if sum(label_fits(b.label, box.label) for b in boxes) == 1]
    pairs = list(combinations(lone, 2))
    for pair in Random(0).sample(pairs, min(PAIRS, len(pairs))):
        text = f"Which is nearer, the {pair[0].label} or the {pair[1].label}?"
        reply, true = place.ask(text), truth.ask(text)
        is_a_tie = "about equally" in reply.reply + true.reply
        agrees = any(is_at(reply, box) and is_at(true, box) for box in pair)
        yield "nearer", "a tie" if is_a_tie and reply.answer else verdict(reply, agrees), reply


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("scenes", nargs="+", type=Path)
    parser.add_argument("--learn", metavar="TEXT", default="Explore the building.")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--wrong", action="store_true", help="print each wrong answer")
    args = parser.parse_args()
    tallies = defaultdict(Counter)
    for scene in args.scenes:
        with tempfile.TemporaryDirectory() as folder:
            run(scene, args.learn, Path(folder), {"sim.seed": args.seed} | LEARNING)
            place, truth = (open_source(one, start=START) for one in (Path(folder), scene))
        boxes = [box for box in read_boxes(find_annotation(scene)) if not is_background(box.label)]
        regions = read_boxes(path) if (path := find_file(scene, "regions.txt")) else []
        for what, word, reply in (*wheres(place, boxes, regions), *nearers(place, truth, boxes)):
            tallies[what][word] += 1
            if args.wrong and word.startswith("wrong"):
                print(f"{scene.name}, {what}: {word}: {reply.text} {reply.reply}")
    for what, tally in tallies.items():
        print(
            f"{what}, of {tally.total()}: " + ", ".join(f"{n} {w}" for w, n in tally.most_common())
        )


if __name__ == "__main__":
    main()
