import csv
import io
import json
import math
import re
from pathlib import Path

import pytest
from support.scoring import RIGHT, ROOM, TO_SOFA, box, tour_legs, write_run_folder, write_set

from scorer.metrics.object_accuracy import claim_figures, claims, distance_to_box
from scorer.reporting.run_report import run_text
from scorer.reporting.table import render, table_data
from scorer.runs import Given, score_run

EXAMPLE = Path(__file__).parents[3] / "bags" / "example"
PLANT, OTHER_PLANT, SOFA = (3, 3, 0.4), (3, -3, 0.4), (10, 0, 0.4)


@pytest.fixture
def drive(tmp_path):
    """The reference path, with these reports. A third plant stands 0.1 m from the one meant."""
    room = write_set(tmp_path / "set", (*ROOM, box(7, "potted plant", 3, 3.6)))

    def drive(plant, sofa=("done", SOFA), name="run", **fields):
        legs = tour_legs(plant, sofa)
        return score_run(write_run_folder(tmp_path / name, room, RIGHT, legs=legs, **fields))

    return drive


@pytest.mark.parametrize(
    ("position", "verdict"),
    [
        (PLANT, "right"),
        ((3.54, 3, 0.4), "right"),
        ((3.56, 3, 0.4), "elsewhere"),
        ((3, 3, 1.2), "elsewhere"),  # a picture above it
        ((3, 3.29, 0.4), "right"),
        ((3, 3.31, 0.4), "rival"),  # near enough, but nearer to its neighbour
        (OTHER_PLANT, "rival"),
        (SOFA, "elsewhere"),
        (None, "no position"),
        ((1e300, 0, 0), "no position"),
    ],
)
def test_a_position_must_be_on_the_object_meant(drive, position, verdict):
    run = drive(("done", position))
    assert run.score_strict == 6
    assert {leg: claim.verdict for leg, claim in claims(run).items()} == {0: verdict, 2: "right"}


def test_distance_follows_a_turned_box():
    plank = box(1, "shelf", 0, 0, 4, 0.2, yaw=math.pi / 4)
    assert distance_to_box((1, 1, 0.4), plank) == 0
    assert distance_to_box((1, -1, 0.4), plank) == pytest.approx(math.sqrt(2) - 0.1)


def test_only_a_leg_called_done_can_be_wrongly_done(drive):
    runs = [
        drive(("done", OTHER_PLANT), name="a"),
        drive(("unsure", OTHER_PLANT), ("missed", None), name="b"),
        drive(("unsure", PLANT), name="c"),
        score_run(EXAMPLE),
    ]
    text = render(table_data(runs), "text")
    assert re.search(r"Right object +3 of 6 \(50%\)\nWrongly done +1 of 3 \(33%\)\n.* 2\n", text)
    assert json.loads(render(table_data(runs), "json"))["objects"]["right_object_share"] == 0.5
    assert "objects.wrongly_done_share,,,0.333333" in render(table_data(runs), "csv")
    rows = csv.DictReader(io.StringIO(render(table_data(runs, per_run=True), "csv")))
    assert [row["wrongly_done"] for row in rows] == ["1", "0", "0", ""]
    assert "Wrongly done: it took potted plant #2" in run_text(runs[0])


def test_a_robot_that_took_nothing_has_no_right_object(drive):
    figures = claim_figures([drive(("missed", None), ("pending", None))])
    assert (figures["right_object_share"], figures["wrongly_done_share"]) == (0, None)


def test_what_cannot_be_judged_is_unknown(drive, tmp_path):
    unpinned = drive(("done", PLANT), question=None)
    reference = tmp_path / "set" / "room" / "trajectory_q2.ply"
    retold = score_run(unpinned.path, Given(instruction=TO_SOFA, reference=reference))
    for run in (score_run(EXAMPLE), score_run(reference), unpinned, retold):
        figures = claim_figures([run])
        assert figures["unknown"] and not figures["destinations"]
        assert figures["right_object_share"] is figures["wrongly_done_share"] is None
        assert re.search("Right object +unknown", render(table_data([run]), "text"))
