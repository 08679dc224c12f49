"""Rooms, and the legs that lead to no object. The instructions are built without the grammar."""

import json

import pytest
from support.scoring import RIGHT, box, verdicts, write_boxes, write_run_folder, write_set

from scorer.reporting.run_report import describe, run_text
from scorer.reporting.table import render, table_data
from scorer.rules.referents import reference_pins
from scorer.rules.scenes import Scene
from scorer.runs import score_run, score_runs
from scorer.tasks import ScoringTask
from sightline.errors import InputError
from sightline.instruction import Constraint, Instruction, Phrase
from sightline.records import LegReport
from sightline_sim.running.bench import pick_questions

# Three rooms in a row along x. Rooms and objects have the same ids.
ROOMS = (box(1, "lounge", 0, 0, 4, 8), box(2, "Kitchen", 4, 0, 4, 8), box(3, "study", 8, 0, 4, 8))
THINGS = (box(1, "chair", 0, 3), box(2, "chair", 8, 3), box(3, "desk", 8, -1))
SCENE = Scene("flat", THINGS, regions=ROOMS)
DESK, KITCHEN = Phrase(text="", noun="desk"), Phrase(text="", noun="kitchen", is_room=True)
OFFICE_CHAIR = Phrase(text="", noun="chair", room="office")


def leg(kind, *phrases, **more):
    return Constraint(kind=kind, phrases=phrases, text=kind, **more)


def task(*legs, keep_outs=(), scene=SCENE):
    return ScoringTask(scene, Instruction(text="", legs=legs, keep_outs=keep_outs))


def told(made, *points):
    marks = made.score([(0, 0), *points]).any.marks
    return [describe(mark, made, index) for index, mark in enumerate(marks)]


def test_a_room_is_reached_only_by_ending_inside_it():
    to_kitchen = task(leg("goto", KITCHEN))
    assert told(to_kitchen, (2.1, 0)) == ["met: in Kitchen #2"]
    assert told(to_kitchen, (1.9, 0)) == ["outside: ended 0.10 m from Kitchen #2"]
    assert told(to_kitchen, (9, 0)) == ["outside: ended 3.00 m from Kitchen #2"]


def test_a_room_may_be_passed_from_outside_but_not_gone_through():
    for through, verdict in ((False, "met"), (True, "outside")):
        made = task(leg("pass_near", KITCHEN, through=through))
        assert verdicts(made.score([(0, 0), (1, 0)]).any) == [verdict]


def test_a_room_narrows_a_noun_under_any_of_its_names():
    made = task(leg("goto", OFFICE_CHAIR))
    assert [made.score([end]).score for end in ((8, 2), (0, 2))] == [6, 0]
    absent = task(leg("goto", Phrase(text="", noun="chair", room="kitchen")))
    assert told(absent) == ['unscored: no label matches "chair in the kitchen"']


def test_a_barred_room_may_be_left_but_not_entered():
    lounge = Phrase(text="", noun="living room", is_room=True)
    made = task(
        leg("goto", DESK), keep_outs=[leg("avoid_near", lounge), leg("avoid_near", KITCHEN)]
    )
    assert verdicts(made.score([(0, 0), (8, 0)]).any) == ["met", "kept clear", "entered"]
    assert verdicts(made.score([(0, 0), (3, 0), (1, 0), (8, 0)]).any)[1] == "entered"


def test_without_regions_a_room_is_unscored_and_narrows_nothing():
    made = task(leg("goto", KITCHEN), leg("goto", OFFICE_CHAIR), scene=Scene("bare", THINGS))
    assert told(made, (0, 2))[0] == "unscored: the scene has no regions.txt"
    assert made.score([(0, 2)]).score == 3


def test_leaving_a_room_is_crossing_its_edge_outwards():
    assert told(task(leg("leave_room")), (3, 0)) == ["met: left lounge #1"]
    assert told(task(leg("leave_room")), (1, 0)) == ["not left: lounge #1"]
    assert told(task(leg("leave_room", KITCHEN)), (3, 0)) == ["not left: Kitchen #2"]


def test_coming_back_is_not_earned_by_standing_still():
    made = task(leg("goto", DESK), leg("go_back", back_to="start"))
    assert made.score([(1, 1), (8, 0), (1, 1.5)]).score == 6
    assert told(made, (8, 0))[1] == "too far: ended 8.00 m from the start (limit 1.25 m)"
    assert verdicts(made.score([(0, 0)]).any) == ["too far", "no leg met"]


def test_a_stop_between_needs_no_crossing_and_must_be_the_end():
    made = task(leg("stop_between", DESK, OFFICE_CHAIR))
    assert [made.score([(0, 1), (x, 1)]).score for x in (7.3, 7.7, 9)] == [0, 6, 0]


def test_visiting_each_needs_them_all():
    made = task(leg("visit_each", Phrase(text="", noun="chair", plural=True)))
    assert made.score([(8, 2), (0, 2), (0, 0)]).score == 6
    assert told(made, (0, 2))[0].startswith("too far: 7.79 m from chair #2")
    assert reference_pins([(0, 2)], SCENE, made.instruction) == (((1,), (2,)),)


def test_what_a_path_cannot_show_takes_no_share_of_the_marks():
    made = task(leg("turn", radians=1.0), leg("goto", DESK), leg("wait", seconds=5))
    assert told(made, (8, 0))[0] == "not judged: a path does not show a turn"
    assert [made.score(path).score for path in ([(8, 0)], [(8, 0), (0, 0)])] == [6, 0]
    assert reference_pins([(8, 0)], SCENE, made.instruction) == ((), ((3,),), ())


@pytest.fixture
def scene(tmp_path):
    """q4 is a room question."""
    scene = write_set(tmp_path / "set")
    entries = json.loads((scene.parent / "questions.json").read_text())
    entries[0]["questions"]["room"] = ["Go to where the meals are made."]
    (scene.parent / "questions.json").write_text(json.dumps(entries))
    (scene / "answers.json").write_text('{"q1": {"count": 1}, "q4": {"region": 2}}')
    write_boxes(scene / "regions.txt", ROOMS)
    write_boxes(scene / "world.txt", THINGS)
    return scene


def room_run(folder, scene, end):
    legs = [LegReport(kind="goto", text="", state="done")]
    text = "Go to where the meals are made."
    return write_run_folder(folder, scene, [(0, 0), end], "q4", text, legs=legs)


def test_room_questions_are_counted_apart_from_the_means(scene, tmp_path):
    write_run_folder(tmp_path / "runs" / "a", scene, RIGHT)
    before = table_data(score_runs([tmp_path / "runs"])[0], sweep=True)
    room_run(tmp_path / "runs" / "b", scene, (4, 0))
    wrong = room_run(tmp_path / "runs" / "c", scene, (8, 0))
    after = table_data(score_runs([tmp_path / "runs"])[0], sweep=True)
    for name in ("strict", "any_instance", "objects", "ambiguity", "diagnostics", "sweep"):
        assert after[name] == before[name]
    assert [after["rooms"][name] for name in ("runs", "right", "wrongly_done")] == [2, 1, 1]
    assert f"Not in the right room: {wrong}" in render(after, "text")
    assert "Room          wrong" in run_text(score_run(wrong))
    alone = table_data([score_run(wrong)], per_run=True, sweep=True)
    assert "Ended in the right room  0 of 1" in render(alone, "text")
    assert "Mean of 6" not in render(alone, "text")


def test_a_bench_takes_room_questions_and_can_pick_by_type(scene):
    picked = [pick_questions(scene.parent, only) for only in ([], ["*/room"], ["*/instruction"])]
    assert [" ".join(q.id for q in some) for some in picked] == ["q1 q2 q3 q4", "q4", "q2 q3"]


@pytest.mark.parametrize(
    ("answers", "cause"), [('{"q4": {"region": 9}}', "has region 9"), ("{}", "q4: expected")]
)
def test_a_room_question_with_no_usable_answer_is_refused(scene, tmp_path, answers, cause):
    (scene / "answers.json").write_text(answers)
    with pytest.raises(InputError, match=cause):
        score_run(room_run(tmp_path / "run", scene, (4, 0)))
