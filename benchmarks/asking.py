"""`sightline ask` on the annotations of question sets: the share of answers that are right.

    python benchmarks/asking.py SET_DIR... [--wrong]

With every box given, this measures the grammar, the clauses and the routes, and no eyesight. A leg
is right if it takes the very objects of `referents.json`. The scorer marks the way points.
"""

import argparse
import json
import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from statistics import fmean

import numpy as np

from agent_node.enquiry.enquirer import Enquirer
from agent_node.enquiry.reply import Reply
from scorer.metrics.object_accuracy import distance_to_box
from scorer.tasks import score_question
from sightline.errors import InputError
from sightline.records import Counted
from sightline.truth.questions import SceneQuestion, read_questions
from sightline.truth.scene import find_annotation, read_boxes
from sightline_cli.sources import open_source

SAME_M = 0.05


def is_right(question: SceneQuestion, reply: Reply) -> bool | None:
    """None if the set has no answer to it."""
    scene = question.scene_dir
    path = scene / ("referents.json" if question.type == "instruction" else "answers.json")
    if not (path.exists() and (truth := json.loads(path.read_text()).get(question.id))):
        return None
    if question.type == "count":
        return isinstance(reply.answer, Counted) and reply.answer.count == truth["count"]
    if question.type == "room":
        region = next(b for b in read_boxes(scene / "regions.txt") if b.id == truth["region"])
        ends = reply.way_points[-1:]
        return any(distance_to_box((*end, region.center[2]), region) == 0 for end in ends)
    centres = {box.id: box.center for box in read_boxes(find_annotation(scene))}
    meant = [[truth["id"]]] if question.type == "find" else [one["ids"] for one in truth]
    return all(
        leg.position and math.dist(leg.position, np.mean([centres[i] for i in ids], 0)) < SAME_M
        for leg, ids in zip(reply.legs, meant, strict=False)
    )


def replies(set_dir: Path) -> Iterator[tuple[SceneQuestion, Reply]]:
    questions = read_questions(set_dir, every_type=True)
    for scene, own in groupby(questions, key=lambda question: question.scene_dir):
        enquirer = open_source(scene)
        yield from ((question, _ask(enquirer, question.text)) for question in own)


def _ask(enquirer: Enquirer, text: str) -> Reply:
    try:
        return enquirer.ask(text)
    except InputError as error:
        return Reply(text=text, known=False, reason=f"refused: {error}", start=enquirer.start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--wrong", action="store_true", help="list the wrong and the not known")
    args = parser.parse_args()
    for set_dir in args.sets:
        results, marks = defaultdict(list), []
        for question, reply in replies(set_dir):
            if not question.drivable or (right := is_right(question, reply)) is None:
                continue
            results[question.type].append((right, reply.known))
            if question.type == "instruction":
                path = reply.way_points or [reply.start.xy]
                marks.append(score_question(question, path).score_strict or 0.0)
            if args.wrong and not (right and reply.known):
                verdict = "right" if right else "WRONG"
                print(
                    f"  {verdict} {question.scene} {question.id}: {reply.text}\n    {reply.reason}"
                )
        for kind, rows in results.items():
            right, known = np.transpose(rows)
            print(
                f"{set_dir.name}, {kind}: {right.sum()} of {len(rows)} right, "
                f"{known.sum()} known, {(known & ~right).sum()} wrongly known"
            )
        if marks:
            print(f"{set_dir.name}: the way points score {fmean(marks):.2f} of 6, strictly")


if __name__ == "__main__":
    main()
