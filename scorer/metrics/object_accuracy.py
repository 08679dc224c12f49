"""Whether the robot took the right object for each destination, by its own report of where it is.

Marks judge the path, which can pass the right object by chance. These judge `legs[].position`.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from scorer.rules.scenes import to_box_frame
from scorer.rules.targets import is_about_rooms
from scorer.runs import Run
from scorer.tasks import ScoringTask
from sightline.geometry import MAX_COORDINATE_M, Point3
from sightline.records import LegReport
from sightline.truth.scene import Box

ON_OBJECT_M = 0.3  # room for errors of depth and pose, and less than the width of a chair

Verdict = Literal["right", "rival", "elsewhere", "no position", "unknown"]


@dataclass(frozen=True)
class ObjectClaim:
    """What the robot took for one destination."""

    verdict: Verdict
    detail: str
    done: bool = False  # the robot called the leg done
    position: Point3 | None = None

    @property
    def right(self) -> bool | None:
        return None if self.verdict == "unknown" else self.verdict == "right"

    @property
    def text(self) -> str:
        if self.right is None:
            return f"Object unknown: {self.detail}"
        title = "Right object" if self.right else "Wrongly done" if self.done else "Not the object"
        return f"{title}: {self.detail}"


def claims(run: Run) -> dict[int, ObjectClaim]:
    """One for each `goto` or `find` that leads to an object, by its constraint's index."""
    legs = enumerate(run.task.instruction.legs)
    destinations = [
        n for n, leg in legs if leg.kind in ("goto", "find") and not is_about_rooms(leg)
    ]
    if problem := _why_unknown(run):
        return dict.fromkeys(destinations, ObjectClaim("unknown", problem))
    assert run.info is not None
    return {index: _judge(run.info.legs[index], run.task, index) for index in destinations}


def claim_figures(runs: Iterable[Run]) -> dict[str, Any]:
    """The two shares, with their counts. A destination that is unknown is in neither."""
    every = [claim for run in runs for claim in claims(run).values()]
    known = [claim for claim in every if claim.right is not None]
    right = sum(claim.verdict == "right" for claim in known)
    done = [claim for claim in known if claim.done]
    wrong = sum(not claim.right for claim in done)
    return {
        "destinations": len(known),
        "right_object": right,
        "right_object_share": right / len(known) if known else None,
        "done": len(done),
        "wrongly_done": wrong,
        "wrongly_done_share": wrong / len(done) if done else None,
        "unknown": len(every) - len(known),
    }


def claim_shares(figures: dict[str, Any]) -> dict[str, str]:
    """`claim_figures` in words, by title."""

    def share(part: str, whole: str) -> str:
        if not figures[whole]:
            return "unknown" if figures["unknown"] and not figures["destinations"] else "0 of 0"
        return f"{figures[part]} of {figures[whole]} ({figures[part + '_share']:.0%})"

    shares = {
        "Right object": share("right_object", "destinations"),
        "Wrongly done": share("wrongly_done", "done"),
    }
    if figures["unknown"] and figures["destinations"]:
        shares["Unknown, and in neither"] = str(figures["unknown"])
    return shares


def distance_to_box(point: Point3, box: Box) -> float:
    """In three dimensions, and 0 inside it."""
    offset = (*to_box_frame(np.array(point[:2]), box), point[2] - box.center[2])
    return float(np.linalg.norm(np.maximum(np.abs(offset) - np.divide(box.size, 2), 0.0)))


def _why_unknown(run: Run) -> str:
    reports, instruction = run.info.legs if run.info else (), run.task.instruction
    # A null position says that the robot took nothing. The first release wrote no such field.
    if run.info is None or not any("position" in leg.model_fields_set for leg in reports):
        return "the run records no positions"
    if not run.told_this or [leg.kind for leg in reports] != [leg.kind for leg in instruction.legs]:
        return "the run's legs are not those being scored"
    return "" if run.task.pins else "nothing says which object was meant"


def _judge(leg: LegReport, task: ScoringTask, index: int) -> ObjectClaim:
    roles, boxes, done = task.roles(index), task.scene.boxes, leg.state == "done"
    if "pinned" not in roles.values():
        return ObjectClaim("unknown", task.why_unscored(index))
    if leg.position is None or not all(abs(axis) <= MAX_COORDINATE_M for axis in leg.position):
        return ObjectClaim("no position", "it took nothing", done)
    gaps = {one: distance_to_box(leg.position, boxes[one]) for one in roles}
    meant = min((one for one in roles if roles[one] == "pinned"), key=gaps.__getitem__)
    nearest = min(meant, *roles, key=gaps.__getitem__)  # in a tie, the one that was meant
    if gaps[nearest] > ON_OBJECT_M:
        where = f"{gaps[meant]:.2f} m from {boxes[meant].label} #{meant}"
        return ObjectClaim("elsewhere", f"it took something {where}", done, leg.position)
    verdict: Verdict = "right" if nearest == meant else "rival"
    return ObjectClaim(verdict, f"it took {boxes[nearest].label} #{nearest}", done, leg.position)
