"""Which instance each constraint means: from the reference path, or from `referents.json`."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from scorer.rules.constraints import TAU_M, Alternative, Judge, Pins, any_instance
from scorer.rules.scenes import Scene
from scorer.rules.targets import GateTarget, Ids, boxes_for, is_about_rooms
from sightline.errors import InputError
from sightline.formats.text_files import read_json
from sightline.geometry import Array
from sightline.instruction import Constraint, Instruction
from sightline.truth.scene import Box

UNMET_M = 1_000.0  # added where being close does not count: through a wall, or beside a gate
LAYOUT = '{"qN": [{"kind": KIND, "ids": [ID, ...]}, ...]}'
ANSWER_LAYOUT = '{"qN": {"region": ID}, "qM": {"count": N}, "qK": {"id": ID}}'

STRICT_LIMITS = (
    "A reference can brush a rival on its way past, and so pin the wrong instance.",
    "A question with no reference has no pin, and so no strict score.",
)


def reference_pins(reference: ArrayLike, scene: Scene, instruction: Instruction) -> Pins:
    """For each leg, the instance or pair that the reference comes closest to, in order.

    For a keep-out, those that the reference keeps clear of, and for "visit each", those that it
    visits; but a bare plural means them all. Pins do not move with `tau`.
    """
    judge, constraints = Judge(reference, scene, instruction, TAU_M), instruction.constraints
    pins = list(any_instance(scene, instruction))
    options = [judge.options(index, pin, TAU_M) for index, pin in enumerate(pins)]
    legs = [n for n, c in enumerate(instruction.legs) if options[n] and c.kind != "visit_each"]
    for leg, ids in zip(legs, _closest_in_order([options[n] for n in legs], judge), strict=True):
        pins[leg] = (ids,)
    for index, constraint in enumerate(constraints):
        if index not in legs and not _means_all(constraint):
            pins[index] = _as_the_reference_did(options[index], constraint.kind == "visit_each")
    return tuple(pins)


def _means_all(constraint: Constraint) -> bool:
    """As "the rugs" does. "The red rugs" are only some of the boxes with that label."""
    if constraint.kind not in ("avoid_near", "visit_each"):
        return False
    phrase = constraint.phrases[0]
    described = phrase.attributes or phrase.qualifier or phrase.relations or phrase.picks
    return phrase.plural and not described


def _closest_in_order(legs: list[list[Alternative]], judge: Judge) -> list[Ids]:
    """The targets, and times in order, with the least sum of distances."""
    totals, choices = [], []
    so_far: Array = np.zeros(len(judge.path))
    for options in legs:
        costs = np.array([_cost(option, judge.path) for option in options])
        totals.append(so_far + costs.min(axis=0))
        choices.append(costs.argmin(axis=0))
        so_far = np.minimum.accumulate(totals[-1])
    chosen, time = [], len(judge.path) - 1
    for options, total, choice in zip(legs[::-1], totals[::-1], choices[::-1], strict=True):
        time = int(total[: time + 1].argmin())
        chosen.append(options[choice[time]].target.ids)
    return chosen[::-1]


def _cost(option: Alternative, path: Array) -> Array:
    counted = option.clear
    if isinstance(
        gate := option.target, GateTarget
    ):  # of the pairs crossed, the one passed most closely
        flanks = gate.one.approach(path, 0.0).plain + gate.other.approach(path, 0.0).plain
        counted = counted + flanks / 2
    cost = np.minimum(counted, option.plain + UNMET_M)
    return np.concatenate([np.full(option.start, np.inf), cost])


def _as_the_reference_did(options: list[Alternative], reached: bool) -> tuple[Ids, ...]:
    """Those that it reached, or did not. If there is none they all stay, or the mark is free."""
    some = [option for option in options if (option.clear.min() <= option.limit) == reached]
    return tuple(option.target.ids for option in some or options)


def referent_pins(
    path: Path, question_id: str, scene: Scene, instruction: Instruction
) -> Pins | None:
    """What a `referents.json` gives for a question, if it lists that question."""
    entries = _entry(path, question_id, LAYOUT)
    if entries is None:
        return None
    try:
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise ValueError(f"expected {LAYOUT}")
        if len(entries) != len(instruction.constraints):
            count = len(instruction.constraints)
            raise ValueError(f"{len(entries)} referents are given for {count} constraints")
        entries = sorted(entries, key=lambda entry: _kind(entry).startswith("avoid"))
        rows = zip(entries, instruction.constraints, any_instance(scene, instruction), strict=True)
        return tuple(_referent(*row, scene) for row in rows)
    except ValueError as error:
        raise InputError(f"{path}: {question_id}: {error}") from None


def answer_region(path: Path, question_id: str, scene: Scene) -> Box:
    """The room in which an `answers.json` says that a `room` question must end."""
    answer = _entry(path, question_id, ANSWER_LAYOUT)
    region = answer.get("region") if isinstance(answer, dict) else None
    if not isinstance(region, int):
        raise InputError(f"{path}: {question_id}: expected {ANSWER_LAYOUT}")
    if region not in scene.regions:
        raise InputError(f"{path}: {question_id}: no regions.txt beside it has region {region}")
    return scene.regions[region]


def answer_count(path: Path, question_id: str) -> int:
    answer = _entry(path, question_id, ANSWER_LAYOUT)
    count = answer.get("count") if isinstance(answer, dict) else None
    if type(count) is not int or count < 0:
        raise InputError(f"{path}: {question_id}: expected {ANSWER_LAYOUT}")
    return count


def answer_object(path: Path, question_id: str, scene: Scene) -> Box:
    answer = _entry(path, question_id, ANSWER_LAYOUT)
    meant = answer.get("id") if isinstance(answer, dict) else None
    if type(meant) is not int:
        raise InputError(f"{path}: {question_id}: expected {ANSWER_LAYOUT}")
    if meant not in scene.boxes:
        raise InputError(f"{path}: {question_id}: the scene has no object {meant}")
    return scene.boxes[meant]


def _entry(path: Path, question_id: str, layout: str) -> Any:
    listed = read_json(path, max_megabytes=16)
    if not isinstance(listed, dict):
        raise InputError(f"{path}: expected {layout}")
    return {key.strip().lower(): value for key, value in listed.items()}.get(question_id)


def _kind(entry: dict[str, Any]) -> str:
    return str(entry.get("kind")).strip().lower()


def _referent(
    entry: dict[str, Any], constraint: Constraint, labelled: tuple[Ids, ...], scene: Scene
) -> tuple[Ids, ...]:
    ids = entry.get("ids")
    if _kind(entry) != constraint.kind:
        raise ValueError(f"{constraint.text!r} is a {constraint.kind}, not a {_kind(entry)}")
    if not constraint.phrases:
        return labelled
    if not isinstance(ids, list) or not ids or not all(isinstance(one, int) for one in ids):
        raise ValueError(f"expected {LAYOUT}")
    if unknown := [one for one in ids if one not in boxes_for(constraint, scene)]:
        what = "region" if is_about_rooms(constraint) else "box"
        raise ValueError(f"the scene has no {what} {unknown[0]}")
    if _means_all(constraint):
        ids = sorted({*ids, *(one for (one,) in labelled)})
    if len(constraint.phrases) == 1:
        return tuple((one,) for one in ids)  # "the wardrobe doors": any of them
    if len(ids) != 2:
        raise ValueError(f"{constraint.text!r} needs two ids, and has {len(ids)}")
    return (tuple(ids),)
