"""Counts and finds, judged against `answers.json`, and each scene's total of points."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
import shapely

from scorer.metrics.object_accuracy import ON_OBJECT_M, distance_to_box
from scorer.rules.constraints import FULL_MARKS
from scorer.runs import Run
from sightline.bags.run_folder import RunInfo
from sightline.geometry import MAX_COORDINATE_M
from sightline.records import Counted, Finding, Found
from sightline.truth.scene import Box

POINTS = {"count": 1.0, "find": 2.0, "instruction": FULL_MARKS}  # the most, for one question
IOU_STEPS = (0.25, 0.5)  # each earns a find one point
IOU_ASSUMED = (
    "A find earns 1 point from an IoU of 0.25, and 2 from 0.5. That is an assumption: the "
    "challenge's rule is not published."
)


class Judged(NamedTuple):
    type: str
    points: float
    right: bool  # the count is exact, or the box is on the object that was meant
    text: str
    iou: float | None = None


def judge_answer(run: Run) -> Judged | None:
    """None unless the run is of a count or a find that has a known answer."""
    expected, given = run.task.expected, _given(run.info)
    if isinstance(expected, Box):
        return _judge_find(given_box(run.info), expected, run)
    if expected is None:
        return None
    if not isinstance(given, Counted):
        return Judged("count", 0.0, False, f"no count was given, and it is {expected}")
    right = given.count == expected
    text = f"right: {expected}" if right else f"wrong: {given.count}, where it is {expected}"
    return Judged("count", float(right), right, text)


def _given(info: RunInfo | None) -> Finding | None:
    """What the challenge's topics would have sent, which is the guess if there is no answer."""
    return (info.answer or info.guess) if info else None


def given_box(info: RunInfo | None) -> Box | None:
    if not isinstance(given := _given(info), Found):
        return None
    box = given.object
    sound = np.all(np.abs([*box.centre, *box.size, box.heading]) <= MAX_COORDINATE_M)
    return Box(-1, box.centre, box.size, box.heading, "answer") if sound else None


def iou(one: Box, other: Box) -> float:
    """Intersection over union of two upright boxes' volumes."""
    plan = shapely.Polygon(one.corners).convex_hull & shapely.Polygon(other.corners).convex_hull
    shared = plan.area * max(min(one.top, other.top) - max(one.bottom, other.bottom), 0.0)
    union = float(np.prod(one.size) + np.prod(other.size)) - shared
    return shared / union if union > 0 else 0.0


def answer_data(run: Run) -> dict[str, Any] | None:
    if (judged := judge_answer(run)) is None:
        return None
    given = finding.model_dump() if (finding := _given(run.info)) else None
    return judged._asdict() | {"out_of": POINTS[judged.type], "given": given}


def answer_figures(runs: Sequence[Run]) -> dict[str, Any] | None:
    judged = {run: one for run in runs if (one := judge_answer(run))}
    if not judged:
        return None
    counts, finds = ([j for j in judged.values() if j.type == name] for name in ("count", "find"))
    return {
        "counts": len(counts),
        "counts_exact": sum(one.right for one in counts),
        "finds": len(finds),
        "finds_on_object": sum(one.right for one in finds),
        "finds_by_iou": {f"{s:g}": sum((one.iou or 0) >= s for one in finds) for s in IOU_STEPS},
        "wrong_runs": [f"{run.path}: {one.text}" for run, one in judged.items() if not one.right],
    }


def answer_shares(figures: dict[str, Any]) -> dict[str, str]:
    """`answer_figures` in words, by title."""
    shares = {
        "Counts exact": (figures["counts_exact"], figures["counts"]),
        "Finds on the right object": (figures["finds_on_object"], figures["finds"]),
    }
    for step, count in figures["finds_by_iou"].items():
        shares[f"Finds at IoU {step}"] = count, figures["finds"]
    return {title: f"{n} of {of} ({n / of:.0%})" for title, (n, of) in shares.items() if of}


def scene_totals(runs: Sequence[Run]) -> dict[str, dict[str, float]]:
    """Each question counts once, at the mean of its passes. A challenge scene is out of 17."""
    earned = defaultdict(list)
    for run in runs:
        if judged := judge_answer(run):
            earned[run.key, judged.type].append(judged.points)
        elif not run.task.is_question:
            strict = run.score_strict
            earned[run.key, "instruction"].append(run.score if strict is None else strict)
    totals: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for ((scene, _), name), points in earned.items():
        totals[scene][name] += fmean(points)
        totals[scene]["total"] += fmean(points)
        totals[scene]["out_of"] += POINTS[name]
    return {scene: dict(points) for scene, points in totals.items()}


def _judge_find(box: Box | None, meant: Box, run: Run) -> Judged:
    name = f"{meant.label} #{meant.id}"
    if box is None:
        return Judged("find", 0.0, False, f"no box was given for {name}", 0.0)
    overlap, apart = iou(box, meant), distance_to_box(box.center, meant)
    rivals = (run.task.scene.boxes[one] for one in run.task.roles(0) if one != meant.id)
    nearer = [
        r for r in rivals if (distance_to_box(box.center, r), -iou(box, r)) < (apart, -overlap)
    ]
    right = apart <= ON_OBJECT_M and not nearer
    where = f"on {name}" if right else f"{apart:.2f} m from {name}"
    if nearer and distance_to_box(box.center, nearer[0]) <= ON_OBJECT_M:
        where = f"on {nearer[0].label} #{nearer[0].id}, and not {name}"
    points = float(sum(overlap >= step for step in IOU_STEPS))
    return Judged("find", points, right, f"{where}, at an IoU of {overlap:.2f}", overlap)
