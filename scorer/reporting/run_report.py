"""One run's score, as data and as text."""

from typing import Any

from scorer.metrics.answers import answer_data, judge_answer
from scorer.metrics.costs import costs
from scorer.metrics.diagnostics import diagnostics
from scorer.metrics.keep_outs import KeepOutCheck, keep_out_checks
from scorer.metrics.object_accuracy import ObjectClaim, claim_figures, claim_shares, claims
from scorer.metrics.spl import spl
from scorer.rules.constraints import FULL_MARKS, ConstraintMark
from scorer.rules.legs import is_final
from scorer.rules.referents import STRICT_LIMITS
from scorer.rules.targets import is_about_rooms
from scorer.runs import Run
from scorer.tasks import ConstraintScore, ScoringTask

FORMAT_VERSION = 1
STRICT_BY = {
    "referents": "by referents.json",
    "reference": "by pins from the reference path",
    "answer": "by answers.json",
    None: "there is no reference, so nothing is pinned",
}
_SIGNS = {True: "ok  ", False: "MISS", None: "    "}


def run_data(run: Run) -> dict[str, Any]:
    """What `score --json` prints, and what the table and the atlas export for each run."""
    task, taken, said = run.task, claims(run), keep_out_checks(run)
    return {
        "path": str(run.path),
        "scene": task.scene.name,
        "question": run.question,
        "pass": run.info.pass_number if run.info else None,
        "instruction": task.instruction.text,
        "model": run.model,
        "outcome": run.info.outcome if run.info else None,
        "tau": run.tau,
        "score": run.score,
        "score_strict": run.score_strict,
        "strict_by": task.strict_by,
        "spl": spl(run, run.scored.any),
        "spl_strict": spl(run, run.scored.strict),
        "constraints": [
            _constraint_data(task, index, result)
            | _claim_data(taken.get(index))
            | _said_data(said.get(index))
            for index, result in enumerate(run.scored.constraints)
        ],
        "objects": claim_figures([run]),
        "answer": answer_data(run),
        **diagnostics(run),
        **costs(run),
        "incomplete": run.trajectory.incomplete,
        "notes": list(run.notes),
    }


def document(**fields: Any) -> dict[str, Any]:
    """The top of every JSON export."""
    return {"version": FORMAT_VERSION, **fields, "strict_limits": list(STRICT_LIMITS)}


def run_text(run: Run) -> str:
    task, strict, taken = run.task, run.score_strict, claims(run)
    headline = "absent" if strict is None else f"{strict:.2f} / {FULL_MARKS:g}"
    totals = [
        f"Strict        {headline} ({STRICT_BY[task.strict_by]})",
        f"Any instance  {run.score:.2f} / {FULL_MARKS:g}",
        *(f"{title}  {share}" for title, share in claim_shares(claim_figures([run])).items()),
    ]
    if task.is_room_question:
        totals = [f"Room          {'right' if strict else 'wrong'} ({STRICT_BY['answer']})"]
    if judged := judge_answer(run):
        totals = [f"Answer        {judged.text} ({STRICT_BY['answer']})"]
    said = keep_out_checks(run) if run.info else {}
    lines = [
        f"{task.scene.name} {run.question or ''}".strip() + f": {task.instruction.text}",
        *totals,
        f"Model         {run.model}",
        "",
    ]
    for index, result in enumerate(run.scored.constraints):
        lines.append(f"{index + 1}. {result.constraint.kind}: {result.constraint.text}")
        readings = (("strict", result.strict), ("any", result.any))
        lines += [
            f"     {name:<7}{_SIGNS[earned(mark)]}  {describe(mark, task, index)}"
            for name, mark in readings
            if mark is not None
        ]
        if index in taken and taken[index].right is not None:
            lines.append(f"     {taken[index].text}")
        if index in said:
            lines.append(f"     {said[index].text}")
    lines += ["", f"tau {run.tau:g} m; " + diagnostics_text(run), *run.notes]
    if strict is not None and not task.is_question:
        lines += ["Limits of the strict reading:", *(f"  {limit}" for limit in STRICT_LIMITS)]
    return "\n".join(printable(line) for line in lines)


def earned(mark: ConstraintMark) -> bool | None:
    """None for a constraint that has no share of the marks."""
    return None if mark.verdict == "not judged" else mark.ok


def describe(mark: ConstraintMark, task: ScoringTask, index: int) -> str:
    """Such as "too far: 1.62 m from chair #15, where 1.25 m is the limit"."""
    if mark.verdict in ("unscored", "not judged"):
        return f"{mark.verdict}: {task.why_unscored(index)}"
    constraint, boxes = task.instruction.constraints[index], task.boxes(index)
    names = " and ".join(f"{boxes[one].label} #{one}" for one in mark.ids) or "the start"
    if constraint.kind == "stop_between":
        names = f"the line between {names}"
    said = f"{mark.verdict}: {'ended ' * ended_short(mark, task, index)}"
    if mark.limit is not None:
        return f"{said}{mark.distance:.2f} m from {names} (limit {mark.limit:.2f} m)"
    if constraint.kind == "leave_room":
        return f"{mark.verdict}: {'' if mark.verdict == 'not left' else 'left '}{names}"
    if is_about_rooms(constraint):
        where = f"{mark.distance:.2f} m from" if mark.distance else "in"
        return f"{said}{where} {names}"
    if mark.verdict in ("met", "entered", "out of order"):
        return f"{mark.verdict}: crossed between {names}"
    return f"{mark.verdict}: {mark.distance:.2f} m from the line between {names}"


def ended_short(mark: ConstraintMark, task: ScoringTask, index: int) -> bool:
    """Whether it was lost by where the path ended, however near that came on the way."""
    short = mark.verdict in ("too far", "behind a wall", "outside")
    return short and is_final(task.instruction, index)


def printable(text: str) -> str:
    """With no control character, which a terminal would obey."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _constraint_data(task: ScoringTask, index: int, result: ConstraintScore) -> dict[str, Any]:
    constraint = result.constraint
    return {
        "kind": constraint.kind,
        "text": constraint.text,
        "nouns": list(constraint.nouns),
        "unscored": task.why_unscored(index) or None,
        **_mark_data(result.any, ""),
        **_mark_data(result.strict, "_strict"),
        "ambiguous": result.ambiguous,
        "on_rival": result.on_rival,
        "boxes": [
            {"id": one, "label": task.boxes(index)[one].label, "role": role}
            for one, role in task.roles(index).items()
        ],
    }


def _claim_data(claim: ObjectClaim | None) -> dict[str, Any]:
    if claim is None:
        return {"object": None}
    names = ("verdict", "right", "done", "text")
    return {"object": {name: getattr(claim, name) for name in names}}


def _said_data(check: KeepOutCheck | None) -> dict[str, Any]:
    return {"reported": check.reported if check else None}


def _mark_data(mark: ConstraintMark | None, suffix: str) -> dict[str, Any]:
    names = ("ok", "verdict", "ids", "distance", "limit")
    return {name + suffix: getattr(mark, name) if mark else None for name in names}


def diagnostics_text(run: Run) -> str:
    return figures_text(diagnostics(run))


def figures_text(figures: dict[str, Any]) -> str:
    forms = {
        "path_m": "path {:.1f} m",
        "seconds": "{:.1f} s",
        "model_calls": "{} model calls",
        "ndtw": "nDTW {:.2f}",
    }
    return "; ".join(form.format(figures[n]) for n, form in forms.items() if figures[n] is not None)
