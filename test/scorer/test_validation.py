"""The scorer against the challenge's references, where those lie beside the checkout."""

from statistics import fmean

import pytest
from support.scoring import SHARED, write_set

from scorer.tasks import make_task, question_task
from scorer.validation import CONTROLS, check_pins
from sightline.truth.questions import find_question, read_questions

needs_sets = pytest.mark.skipif(not SHARED.is_dir(), reason="the question sets are not here")


def test_a_pin_that_differs_from_the_referent_is_found(tmp_path):
    kinds = (("goto", [2]), ("pass_between", [4, 3]), ("goto", [5]))
    write_set(tmp_path, referents={"q2": [{"kind": kind, "ids": ids} for kind, ids in kinds]})
    checks = list(check_pins(read_questions(tmp_path)))
    assert [check.agrees for check in checks] == [False, True, True]
    assert (checks[0].pinned, checks[0].meant) == ([[1]], [[2]])


@needs_sets
def test_the_references_score_full_marks_on_both_readings():
    questions, lost = read_questions(SHARED / "challenge"), []
    for question in questions:
        task = make_task(question.scene_dir, question.text, question.reference)
        score = task.score(task.reference)
        if (score.score, score.score_strict) != (6, 6):
            lost.append((question.scene, question.id))
    assert len(questions) == 30
    assert lost == [("hotel_room_2", "q5")]  # its annotation lacks the picture


@needs_sets
def test_a_bowl_in_the_middle_of_a_table_is_reached_after_passing_a_rival():
    question = find_question(SHARED / "challenge" / "livingroom_3", "q5")
    task = make_task(question.scene_dir, question.text, question.reference)
    last = task.score(task.reference).constraints[-1]
    assert last.ambiguous and last.strict.ok and last.strict.distance > 1.25


@needs_sets
def test_nine_pins_in_ten_agree_with_the_referents():
    questions = read_questions(SHARED / "challenge") + read_questions(SHARED / "practice")
    assert fmean(check.agrees for check in check_pins(questions)) >= 0.9


@needs_sets
@pytest.mark.parametrize(
    ("name", "means"),
    [("challenge", [6, 3.6, 2.6, 2, 0.2]), ("practice", [6, 2.72, 2.76, 2.08, 0])],
)
def test_wrong_paths_lose(name, means):
    tasks = [question_task(q) for q in read_questions(SHARED / name) if q.drivable]
    found = [
        fmean(task.score(make(task.reference)).score_strict for task in tasks)
        for make in CONTROLS.values()
    ]
    assert found == pytest.approx(means)
