"""Figures for many runs. A figure that cannot be had is None, never 0."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from statistics import fmean
from typing import Any, Literal

import numpy as np

from scorer.metrics.answers import answer_figures, scene_totals
from scorer.metrics.diagnostics import diagnostics
from scorer.metrics.keep_outs import keep_out_figures
from scorer.metrics.object_accuracy import claim_figures
from scorer.metrics.spl import spl
from scorer.rules.constraints import FULL_MARKS, NEAR_MISS_M, TAU_M, ConstraintMark, Marking
from scorer.runs import Run
from scorer.tasks import Score

SWEEP_TAUS = (0.5, 0.75, 1.0, 1.25, 1.5, 1.75, 2.0, 2.25, 2.5)
RESAMPLES = 4000

ReadingName = Literal["strict", "any_instance"]
READINGS: tuple[ReadingName, ...] = ("strict", "any_instance")
Figures = dict[str, Any]


def reading_of(score: Score, name: ReadingName) -> Marking | None:
    return score.strict if name == "strict" else score.any


def taus_around(tau: float) -> list[float]:
    return sorted({*SWEEP_TAUS, tau})


def summary(runs: Sequence[Run], readings: Sequence[ReadingName] = READINGS) -> Figures:
    """Questions are counted in the heading and under their own types, and in no other figure."""
    marked = [run for run in runs if not run.task.is_question]
    return {
        "tau": runs[0].tau if runs else TAU_M,
        "runs": len(runs),
        "questions": len({run.key for run in runs}),
        "models": models(runs),
        "setups": dict(Counter(_setup(run) for run in runs if run.info and run.info.sim)),
        "strict_by": dict(Counter(run.task.strict_by or "none" for run in runs)),
        "incomplete_runs": sum(run.trajectory.incomplete for run in runs),
        "doubtful_runs": [f"{run.path}: {run.doubts[0]}" for run in runs if run.doubts],
        **{name: _reading_figures(marked, name) for name in readings},
        "objects": claim_figures(marked),
        "keep_outs": keep_out_figures(marked),
        "rooms": room_figures(runs),
        "answers": answer_figures(runs),
        "scenes": scene_totals(runs),
        "ambiguity": _ambiguity(marked),
        "diagnostics": _diagnostics(marked),
        "unscored": _unscored(marked),
    }


def room_figures(runs: Sequence[Run]) -> Figures | None:
    asked = [run for run in runs if run.task.is_room_question]
    if not asked:
        return None
    wrong = [run for run in asked if run.score_strict != FULL_MARKS]
    legs = (leg for run in wrong if run.info for leg in run.info.legs[-1:])
    return {
        "runs": len(asked),
        "right": len(asked) - len(wrong),
        "wrongly_done": sum(leg.state == "done" for leg in legs),
        "wrong_runs": [str(run.path) for run in wrong],
        "diagnostics": _diagnostics(asked),
    }


def models(runs: Iterable[Run]) -> dict[str, int]:
    return dict(Counter(run.model for run in runs))


def mean_with_interval(groups: Iterable[Sequence[float]]) -> Figures:
    """The mean, and its 95% bootstrap interval.

    Whole questions are resampled, since the passes of one question are not independent.
    """
    tallies = np.array(sorted((sum(group), len(group)) for group in groups)).reshape(-1, 2)
    if len(tallies) < 2:
        mean = float(tallies[0, 0] / tallies[0, 1]) if len(tallies) else None
        return {"mean": mean, "low": None, "high": None}
    # Questions with equal tallies are drawn together, so the cost does not grow with their number.
    kinds, counts = np.unique(tallies, axis=0, return_counts=True)
    draws = np.random.default_rng(0).multinomial(len(tallies), counts / len(tallies), RESAMPLES)
    low, high = np.percentile((draws @ kinds[:, 0]) / (draws @ kinds[:, 1]), (2.5, 97.5))
    total, count = tallies.sum(axis=0)
    return {"mean": float(total / count), "low": float(low), "high": float(high)}


def corpus_mean(runs: Sequence[Run], scores: Sequence[Score], name: ReadingName) -> Figures:
    groups = _by_question(runs, scores, name).values()
    weighted = defaultdict(list)
    for run, score in zip(runs, scores, strict=True):
        if (share := spl(run, reading_of(score, name))) is not None:
            weighted[run.key].append(share)
    return _counted_mean(groups) | {"spl": _counted_mean(weighted.values())}


def _counted_mean(groups: Collection[Sequence[float]]) -> Figures:
    return {"runs": sum(map(len, groups)), **mean_with_interval(groups)}


def sweep(runs: Sequence[Run], readings: Sequence[ReadingName] = READINGS) -> list[Figures]:
    """The corpus mean at each tolerance."""
    taus = taus_around(runs[0].tau)
    by_tau = zip(*(run.task.sweep(run.trajectory.points, taus) for run in runs), strict=True)
    return [
        {"tau": tau, **{name: corpus_mean(runs, scores, name) for name in readings}}
        for tau, scores in zip(taus, by_tau, strict=True)
    ]


def compare(
    runs: Sequence[Run], others: Sequence[Run], readings: Sequence[ReadingName] = READINGS
) -> Figures:
    """These runs minus the others, paired by question."""
    unpaired = {run.key for run in runs} ^ {run.key for run in others}
    figures: Figures = {"models": models(others), "unpaired_questions": len(unpaired)}
    for name in readings:
        ours, theirs = (_by_question(r, [run.scored for run in r], name) for r in (runs, others))
        pairs = [(fmean(ours[key]), fmean(theirs[key])) for key in ours if key in theirs]
        gains = [round(one - other, 9) for one, other in pairs]
        figures[name] = {
            "questions": len(pairs),
            "these": _mean(one for one, _ in pairs),
            "others": _mean(other for _, other in pairs),
            "difference": mean_with_interval([gain] for gain in gains),
            "better": sum(gain > 0 for gain in gains),
            "same": gains.count(0),
            "worse": sum(gain < 0 for gain in gains),
        }
    return figures


def _by_question(
    runs: Sequence[Run], scores: Sequence[Score], name: ReadingName
) -> dict[tuple[str, str], list[float]]:
    groups = defaultdict(list)
    for run, score in zip(runs, scores, strict=True):
        if (reading := reading_of(score, name)) and not run.task.is_question:
            groups[run.key].append(reading.score)
    return groups


def _reading_figures(runs: Sequence[Run], name: ReadingName) -> Figures | None:
    read = [(run, reading) for run in runs if (reading := reading_of(run.scored, name))]
    if not read:
        return None
    groups = _by_question(runs, [run.scored for run in runs], name).values()
    repeated = [group for group in groups if len(group) > 1]
    by_pass = defaultdict(list)
    for run, number in zip(runs, _pass_numbers(runs), strict=True):
        if reading := reading_of(run.scored, name):
            by_pass[number].append(reading.score)
    return {
        **corpus_mean(runs, [run.scored for run in runs], name),
        "full_marks": sum(reading.score == FULL_MARKS for _, reading in read),
        "pass_means": {str(number): fmean(by_pass[number]) for number in sorted(by_pass)},
        "repeated_questions": len(repeated),
        "identical_questions": sum(len(set(group)) == 1 for group in repeated),
        **_misses([(run, mark) for run, reading in read for mark in _destinations(run, reading)]),
        "unscored_constraints": sum(m.verdict == "unscored" for _, r in read for m in r.marks),
    }


def _pass_numbers(runs: Sequence[Run]) -> list[int]:
    """As recorded; where that does not tell the runs apart, a question's nth run is in pass n."""
    recorded = [(run.key, (run.info and run.info.pass_number) or 0) for run in runs]
    if len(set(recorded)) == len(runs) and all(number for _, number in recorded):
        return [number for _, number in recorded]
    seen: Counter[tuple[str, str]] = Counter()
    numbers = []
    for run in runs:
        seen[run.key] += 1
        numbers.append(seen[run.key])
    return numbers


def _destinations(run: Run, reading: Marking) -> list[ConstraintMark]:
    pairs = zip(run.task.instruction.constraints, reading.marks, strict=True)
    return [mark for leg, mark in pairs if leg.kind == "goto" and mark.verdict != "unscored"]


def _misses(destinations: list[tuple[Run, ConstraintMark]]) -> Figures:
    missed = [(run, mark) for run, mark in destinations if not mark.ok]
    near = sum(mark.miss is not None and mark.miss <= NEAR_MISS_M for _, mark in missed)
    beyond = [((mark.distance or 0) - (mark.limit or 0), str(run.path)) for run, mark in missed]
    worst, where = max((miss for miss in beyond if miss[0] > 0), default=(None, None))
    return {
        "destinations": len(destinations),
        "missed_destinations": len(missed),
        "near_misses": near,
        "near_miss_share": near / len(missed) if missed else None,
        "worst_miss_m": worst,
        "worst_miss_run": where,
    }


def _ambiguity(runs: Sequence[Run]) -> Figures:
    pinned = [run for run in runs if run.score_strict is not None]
    results = (result for run in runs for result in run.scored.constraints)
    goals = [r for r in results if r.constraint.kind == "goto" and r.any.verdict != "unscored"]
    differ = sum(run.score != run.score_strict for run in pinned)
    return {
        "runs_that_differ": differ if pinned else None,
        "credited_on_rival": sum(goal.on_rival for goal in goals) if pinned else None,
        "destinations": len(goals),
        "ambiguous_destinations": sum(goal.ambiguous for goal in goals),
        "ambiguous_share": _mean(goal.ambiguous for goal in goals),
    }


def _diagnostics(runs: Sequence[Run]) -> Figures:
    figures: Figures = {}
    each = [diagnostics(run) for run in runs]
    for name in each[0] if each else ():
        values = [value for one in each if (value := one[name]) is not None]
        median = float(np.median(values)) if values else None
        figures[name] = {"runs": len(values), "mean": _mean(values), "median": median}
    return figures


def _unscored(runs: Sequence[Run]) -> list[str]:
    lines = (
        f"{run.task.scene.name}: {constraint.text}: {reason}"
        for run in runs
        for index, constraint in enumerate(run.task.instruction.constraints)
        if (reason := run.task.why_unscored(index))
    )
    return list(dict.fromkeys(lines))


def _setup(run: Run) -> str:
    assert run.info is not None
    settings = run.info.settings
    return (
        f"{run.info.sim} simulator, {settings.robot.kind} robot, {settings.sim.noise} noise, "
        f"{settings.mission.policy} policy"
    )


def _mean(values: Iterable[float]) -> float | None:
    listed = list(values)
    return fmean(listed) if listed else None
