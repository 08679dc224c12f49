"""Runs that have no scene to be marked against, as on a real robot: their outcomes and costs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from scorer.io.discovery import find_runs
from scorer.io.final_status import final_status
from scorer.metrics.costs import cost_figures, costs, spread
from scorer.metrics.object_accuracy import claim_figures
from scorer.runs import UNKNOWN_MODEL, Given, LoadedRun, Run, load_run, problem_line, score_loaded
from scorer.tasks import NoMarks
from sightline.bags.run_folder import BAG, RUN_JSON, TRAJECTORY, read_run
from sightline.errors import InputError
from sightline.formats.trajectory import Trajectory
from sightline.records import Counted, Finding, Told, YesOrNo

DIAGNOSTICS = ("path_m", "seconds", "model_calls", "input_tokens", "output_tokens")
NOT_MARKED = "Not marked: "


def sort_runs(
    paths: Iterable[Path], given: Given, tau: float
) -> tuple[list[Run], list[LoadedRun], list[str]]:
    """The runs that were scored, Sightline's own that can have no marks, and the problems."""
    runs, unmarked, problems = [], [], []
    for path in find_runs(paths):
        try:
            try:
                loaded = load_run(path, given)
            except InputError as error:
                unmarked.append(_without_a_path(path, given, error))
                continue
            try:
                runs.append(score_loaded(loaded, given, tau))
            except NoMarks as why:
                if not (loaded.info or loaded.bag):
                    raise
                if loaded.info and loaded.info.scene_dir:  # so its user expects marks
                    notes = (*loaded.trajectory.notes, f"{NOT_MARKED}{why}")
                    loaded = replace(loaded, trajectory=replace(loaded.trajectory, notes=notes))
                unmarked.append(loaded)
        except (InputError, OSError) as error:
            problems.append(problem_line(path, error))
    return runs, unmarked, problems


def _without_a_path(folder: Path, given: Given, error: InputError) -> LoadedRun:
    """A robot that never had a pose still has an outcome. Any other `error` stands."""
    if given.topic or (folder / TRAJECTORY).exists() or not (folder / RUN_JSON).is_file():
        raise error
    info = read_run(folder)
    if info.scene_dir or info.path_m:
        raise error
    nowhere = Trajectory(np.empty((0, 3)), notes=("No pose was recorded.",))
    bag = folder / BAG if (folder / BAG).is_dir() else None
    model = given.model or info.model or UNKNOWN_MODEL
    return LoadedRun(folder, nowhere, info.instruction, model, info, bag)


def unmarked_data(loaded: LoadedRun) -> dict[str, Any]:
    """It has the fields of a scored run, with no marks in them, and the robot's own reports."""
    word = loaded.info or final_status(loaded.bag)
    empty = ("scene", "question", "pass", "tau", "score", "score_strict", "strict_by", "ndtw")
    measures = ("spl", "spl_strict")
    told = {"outcome", "reason", "understood", "model_calls"}
    ended = word if word and word.outcome else None  # a killed run drove on after its last status
    return {
        "path": str(loaded.path),
        **dict.fromkeys((*empty, *measures, *sorted(told))),
        "instruction": loaded.text,
        "model": loaded.model,
        "constraints": [],
        "objects": claim_figures([]),
        "path_m": loaded.trajectory.length,
        "seconds": ended.mission_seconds if ended else loaded.trajectory.duration,
        **costs(loaded),
        "incomplete": loaded.trajectory.incomplete,
        "notes": list(loaded.trajectory.notes),
        "answer": _answer_data(word.answer) if word and word.answer else None,
        "headline": ended.headline if ended else None,
        "legs": [],
        "keep_outs": [],
        **(word.model_dump(mode="json", include=told | {"legs", "keep_outs"}) if word else {}),
    }


def _answer_data(answer: Finding) -> dict[str, Any]:
    if isinstance(answer, Counted):
        text = str(answer.count)
    elif isinstance(answer, YesOrNo):
        text = "yes" if answer.yes else "no"
    elif isinstance(answer, Told):
        text = answer.text
    else:
        text = "at ({:.1f}, {:.1f})".format(*answer.object.centre)
    return {"given": answer.model_dump(), "text": text}


def unmarked_figures(loaded_runs: Sequence[LoadedRun]) -> dict[str, Any] | None:
    """All of it is the robot's own word."""
    if not loaded_runs:
        return None
    each = [unmarked_data(loaded) for loaded in loaded_runs]
    notes = (note for run in each for note in run["notes"] if note.startswith(NOT_MARKED))
    return {
        "runs": len(loaded_runs),
        "models": dict(Counter(loaded.model for loaded in loaded_runs)),
        "outcomes": dict(Counter(run["outcome"] or "unfinished" for run in each)),
        "headlines": dict(Counter(run["headline"] or "unfinished" for run in each)),
        **{
            name: dict(Counter(report["state"] for run in each for report in run[name]))
            for name in ("legs", "keep_outs")
        },
        "diagnostics": {
            name: spread([run[name] for run in each if run[name] is not None])
            for name in DIAGNOSTICS
        },
        "costs": cost_figures(loaded_runs),
        "not_marked": list(dict.fromkeys(notes)),
    }
