import json
from pathlib import Path

import pytest

from sightline.bags.run_folder import RunInfo, read_run
from sightline.records import Counted, KeepOutReport, LegReport, Status


def ended(*states, kind="goto", keep_out="kept", outcome="completed", **fields):
    return Status(
        mission="m",
        instruction="i",
        state="ended",
        outcome=outcome,
        legs=[LegReport(kind=kind, text="t", state=state) for state in states],
        keep_outs=[KeepOutReport(text="k", state=keep_out)],
        **fields,
    )


@pytest.mark.parametrize(
    ("status", "headline"),
    [
        (ended("done", "done"), "completed"),
        (ended("done", kind="count", answer=Counted(count=0)), "completed"),
        (ended("done", "unsure"), "not done (leg 2 unsure)"),
        (ended("done", keep_out="entered"), "not done (keep-out entered)"),
        (ended("unsure", keep_out="unseen"), "not done (leg 1 unsure, keep-out unseen)"),
        (ended("done", kind="count", guess=Counted(count=2)), "not done (no answer)"),
        (ended("missed", outcome="gave_up"), "gave_up"),
        (ended("done", outcome="timed_out"), "timed_out"),
    ],
)
def test_only_a_success_is_headed_completed_and_the_json_says_so_first(status, headline):
    for report in (status, RunInfo.from_status(status, RunInfo(outcome="failed").settings)):
        assert (report.headline, report.success) == (headline, headline == "completed")
        written = json.loads(report.model_dump_json())
        assert written["success"] is report.success
        assert list(written).index("success") < list(written).index("outcome")
        assert type(report).from_json(report.model_dump_json()) == report


def test_success_follows_a_copy_and_is_not_taken_from_the_file():
    assert not ended("done").model_copy(update={"outcome": "failed"}).model_dump()["success"]
    claimed = ended("unsure").model_dump() | {"success": True}
    assert not Status.from_json(json.dumps(claimed)).success


def test_an_old_reason_is_not_told_as_if_all_was_well():
    old = ended("done", keep_out="entered", reason="every leg was driven; the rug was entered")
    assert old.account == "not done (keep-out entered): the rug was entered"
    assert ended("done", reason="every leg was driven").account == "completed: every leg was driven"


def test_a_run_from_before_the_field_has_it_too():
    example = Path(__file__).parents[2] / "bags" / "example"
    assert "success" not in json.loads((example / "run.json").read_text())
    assert read_run(example).success
