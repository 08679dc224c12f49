"""Generated referring sentences, through `sightline ask` on true boxes.

    python benchmarks/refer.py SET_DIR... [--seed N] [--held-back] [--wrong]

Each sentence picks one of two to six like objects. It is right if the answer is that object's box.
"""

import argparse
import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
from referring.facts import Fact, all_facts
from referring.wordings import say

from agent_node.enquiry.enquirer import Enquirer
from agent_node.place.packing import floor_of
from sightline.errors import InputError
from sightline.geometry import Pose
from sightline.language.labels import label_fits
from sightline.language.nouns import is_background
from sightline.place import Place
from sightline.settings import Settings
from sightline.truth.scene import Box, read_boxes
from sightline_cli.annotated_place import annotated_place

SAME_M = 0.05
POSES = 6  # in each scene


def enquirers(place: Place, rng: random.Random) -> Iterator[Enquirer]:
    """Each stands somewhere on the free floor, and faces any way."""
    assert place.floor
    floor = floor_of(place.floor)
    free = floor.grid.points(floor.known & ~floor.occupied)
    while True:
        x, y = free[rng.randrange(len(free))].tolist()
        with suppress(InputError):
            yield Enquirer(place, start=Pose(x, y, rng.uniform(-math.pi, math.pi)), is_whole=True)


def facts_in(scene: Path, pose: Pose, rng: random.Random) -> dict[str, list[tuple[str, Fact]]]:
    """By kind, each with its noun."""
    boxes = read_boxes(scene / "object_list.txt")
    rooms = read_boxes(scene / "regions.txt") if (scene / "regions.txt").exists() else []
    labels = {b.label for b in boxes if not (is_background(b.label) or b.label == "unknown")}
    like: dict[str, list[Box]] = {
        label: [box for box in boxes if label_fits(box.label, label)] for label in sorted(labels)
    }
    lone = [own[0] for own in like.values() if len(own) == 1]
    found = defaultdict(list)
    for noun, own in like.items():
        if 2 <= len(own) <= 6:
            anchors = [box for box in lone if box not in own]
            for fact in all_facts(own, anchors, rooms, pose, rng):
                found[fact.kind].append((noun, fact))
    return found


def outcome(enquirer: Enquirer, text: str, meant: Box) -> tuple[str, str]:
    try:
        reply = enquirer.ask(text)
    except InputError as error:
        return "refused", str(error)
    at = reply.legs[-1].position
    is_right = at is not None and math.dist(at, meant.center) < SAME_M
    return (
        f"{'right' if is_right else 'wrong'}, {'known' if reply.known else 'not known'}",
        reply.reason,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--each", type=int, default=1, help="sentences of a kind, in a scene")
    parser.add_argument("--held-back", action="store_true", help="half use held-back wordings")
    parser.add_argument("--wrong", action="store_true", help="list those that are not right")
    args = parser.parse_args()
    rng, tallies = random.Random(args.seed), defaultdict[str, Counter[str]](Counter)
    for path in sorted(p for one in args.sets for p in one.glob("*/object_list.txt")):
        cases = defaultdict(list)
        place = annotated_place(path, Settings().robot)
        for _, enquirer in zip(range(POSES), enquirers(place, rng), strict=False):
            for kind, found in facts_in(path.parent, enquirer.start, rng).items():
                cases[kind] += [(enquirer, *one) for one in found]
        for kind, own in cases.items():
            for enquirer, noun, fact in rng.sample(own, min(args.each, len(own))):
                held_back = args.held_back and rng.random() < 0.5
                text = say(kind, noun, [a.label for a in fact.anchors], held_back, rng)
                result, reason = outcome(enquirer, text, fact.meant)
                for row in (kind, "~ held back" if held_back else "~ worked from", "~~ all"):
                    tallies[row][result] += 1
                if args.wrong and not result.startswith("right"):
                    at = np.round(fact.meant.center, 1)
                    print(f"{path.parent.name}: {text} {at}\n    {result}: {reason[:200]}")
    print(f"{'':18}{'n':>5}  right  right and known  refused  wrong and called known")
    for row, tally in sorted(tallies.items()):
        right, total = tally["right, known"] + tally["right, not known"], tally.total()
        shares = (right, tally["right, known"], tally["refused"], tally["wrong, known"])
        print(f"{row.strip('~ '):18}{total:5}" + "".join(f"{n / total:10.1%}" for n in shares))


if __name__ == "__main__":
    main()
