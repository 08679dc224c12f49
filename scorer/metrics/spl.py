"""Success weighted by path length (Anderson et al. 2018), against the reference path."""

from scorer.rules.constraints import FULL_MARKS, Marking
from scorer.runs import Run
from sightline.formats.trajectory import Trajectory


def spl(run: Run, reading: Marking | None) -> float | None:
    """One run's share of the measure, on one reading. None without a reference.

    A success has full marks, and the robot itself ended it: to be cut off at the goal is none.
    A bare path records no outcome, so its end is taken for the robot's own stop.
    """
    if reading is None or run.task.reference is None or run.task.is_question:
        return None
    if reading.score != FULL_MARKS or (run.info and run.info.outcome != "completed"):
        return 0.0
    shortest, driven = Trajectory(run.task.reference).length, run.trajectory.length
    return shortest / driven if driven > shortest else 1.0
