import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.properties import examples
from support.scoring import (
    RIGHT,
    ROOM,
    TOUR,
    WRONG_PLANT,
    box,
    scene_of,
    verdicts,
    wall,
    write_boxes,
    write_set,
)

from scorer.rules.referents import reference_pins
from scorer.tasks import ScoringTask, make_task, question_task, score_question
from sightline.grammar import parse
from sightline.truth.questions import find_question


def referents(plant):
    kinds = (("goto", [plant]), ("pass_between", [4, 3]), ("goto", [5]))
    return {"q2": [{"kind": kind, "ids": ids} for kind, ids in kinds]}


def test_both_readings_and_the_roles(tmp_path):
    score = score_question(find_question(write_set(tmp_path), "q2"), WRONG_PLANT)
    assert (score.score, score.score_strict, score.task.strict_by) == (6, 4, "reference")
    assert [(r.ambiguous, r.on_rival) for r in score.constraints] == [(1, 1), (0, 0), (0, 0)]
    assert score.task.roles(0) == {1: "pinned", 2: "rival"}


def test_with_no_reference_the_strict_score_is_absent(tmp_path):
    score = score_question(find_question(write_set(tmp_path, referents=referents(1)), "q3"), RIGHT)
    assert (score.score, score.score_strict, score.constraints[0].strict) == (6, None, None)
    assert score.task.roles(0) == {5: "candidate"}


def test_referents_win_over_pins_for_a_question_only(tmp_path):
    question = find_question(write_set(tmp_path, referents=referents(2)), "q2")
    task = question_task(question)
    assert (task.strict_by, task.score(WRONG_PLANT).score_strict) == ("referents", 6)
    assert len(task.candidates[1]) == 1  # the pair, whichever way round
    assert make_task(question.scene_dir, TOUR, question.reference).pins[0] == ((1,),)


def test_a_referent_counts_on_any_instance_whatever_its_label(tmp_path):
    boxes = (replace(ROOM[0], label="unknown"), *ROOM[1:])
    score = score_question(
        find_question(write_set(tmp_path, boxes, referents=referents(1)), "2"), RIGHT
    )
    assert (score.score, score.score_strict) == (6, 6)


def test_an_edited_scene_is_read_again(tmp_path):
    question = find_question(write_set(tmp_path), "q3")
    assert score_question(question, RIGHT).score == 6
    write_boxes(question.scene_dir / "object_list.txt", [box(5, "sofa", -10, 0)])
    assert score_question(question, RIGHT).score == 0


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Go between the harp and the table to the sofa.", 'no label matches "harp"'),
        ("Go between the two columns to the sofa.", "only one box is a column"),
    ],
)
def test_an_unscored_constraint_is_named(text, reason):
    task = ScoringTask(scene_of(*ROOM), parse(text))
    assert reason in task.why_unscored(0) and not task.why_unscored(1)


TEXTS = [
    "Go to the chair, then go to the lamp, and stop at the chair.",
    "Pass by the lamp, take the path between the chair and the lamp, and stop at the chair.",
    "Go to the lamp and stop at the chair, avoiding the path between the two lamps.",
    "Go to the chair and avoid the lamp.",
]
cases = given(seed=st.integers(0, 2**32), text=st.sampled_from(TEXTS))
quick = examples(40)


def random_case(seed, text, turn=0.0, shift=(0.0, 0.0)):
    """A task and a path, in general position, then moved as one."""
    random = np.random.default_rng(seed)
    rotation = np.array([(math.cos(turn), math.sin(turn)), (-math.sin(turn), math.cos(turn))])

    def places(count):
        return random.uniform(-3, 3, (count, 2)) @ rotation + shift

    boxes = [
        box(n, ("chair", "lamp")[n % 2], *at, *random.uniform(0.1, 1, 2), yaw=n + turn)
        for n, at in enumerate(places(6))
    ]
    scene = scene_of(*boxes, walls=[wall(9, *places(1)[0], 4, 0.1, yaw=turn)])
    reference, instruction = places(4), parse(text)
    return ScoringTask(
        scene, instruction, reference, reference_pins(reference, scene, instruction)
    ), places(4)


@quick
@cases
def test_strict_never_exceeds_any_instance_for_destinations(seed, text):
    task, path = random_case(seed, text)
    score, legs = task.score(path), len(task.instruction.legs)
    strict, loose = (sum(m.ok for m in r.marks[:legs]) for r in (score.strict, score.any))
    assert strict <= loose
    assert task.instruction.keep_outs or score.score_strict <= score.score


@quick
@cases
def test_moving_scene_and_path_together_changes_nothing(seed, text):
    here, there = random_case(seed, text), random_case(seed, text, seed % 7, (4e5, -seed % 1000))
    one, other = (task.score(path) for task, path in (here, there))
    assert (one.score, one.score_strict) == (other.score, other.score_strict)
    assert verdicts(one.strict) == verdicts(other.strict)


@quick
@cases
def test_more_poses_on_the_same_segments_change_nothing(seed, text):
    task, path = random_case(seed, text)
    dense = np.vstack([np.linspace(a, b, 37) for a, b in pairwise(path)])
    assert verdicts(task.score(dense).any) == verdicts(task.score(path).any)


@quick
@cases
def test_a_sweep_gives_what_single_scores_do(seed, text):
    task, path = random_case(seed, text)
    for swept in task.sweep(path, (0.5, 1.25, 2.5)):
        alone = task.score(path, swept.tau)
        assert (swept.any, swept.strict) == (alone.any, alone.strict)
