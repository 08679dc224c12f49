import math

import numpy as np
import pytest
from support.scoring import RIGHT, ROOM, TOUR, WRONG_PLANT, box, scene_of, verdicts, wall

from scorer.rules.constraints import score_trajectory
from sightline.errors import InputError
from sightline.grammar import parse

SOFA = box(1, "sofa", 5, 0, 2, 1)
ROW = scene_of(box(1, "sofa", 0, 1), box(2, "piano", 5, 1), box(3, "bed", 10, 1))
GAP = scene_of(box(1, "sofa", 5, 1), box(2, "piano", 5, -1), box(3, "bed", 10, 0))


def judge(path, scene, text, **options):
    return score_trajectory(path, scene, parse(text), **options)


def verdict(path, scene, text, **options):
    return judge(path, scene, text, **options).marks[0].verdict


@pytest.mark.parametrize(("x", "tau", "score"), [(2.76, 1.25, 6), (2.74, 1.25, 0), (2.74, 1.3, 6)])
def test_a_destination_is_measured_to_its_footprint(x, tau, score):
    reading = judge([(0, 0), (x, 0)], scene_of(SOFA), "Go to the sofa.", tau=tau)
    assert reading.score == score and reading.marks[0].distance == pytest.approx(4 - x)


def test_the_footprint_turns_with_the_box():
    scene = scene_of(box(1, "sofa", 0, 0, 4, 0.2, yaw=math.pi / 4))
    assert verdict([(2, 2)], scene, "Go to the sofa.") == "met"
    assert verdict([(2, -2)], scene, "Go to the sofa.") == "too far"


def test_the_last_destination_counts_at_the_final_pose_only():
    reading = judge([(0, 0), (5, 0), (8, 0)], ROW, "Go to the sofa, then go to the piano.")
    assert verdicts(reading) == ["met", "too far"] and reading.score == 3
    assert reading.marks[1].at == (8, 0)


def test_a_destination_before_a_last_passage_need_not_be_the_end():
    assert judge([(0, 0), (5, 0)], ROW, "Go to the sofa, then pass by the piano.").score == 6


def test_an_object_on_furniture_is_allowed_its_distance_to_the_edge():
    table, bowl = box(1, "table", 0, 0, 3, 1.2), box(2, "bowl", 0, 0, 0.2, 0.2, bottom=0.8)
    mark = judge([(0, 1.8)], scene_of(table, bowl), "Go to the bowl.").marks[0]
    assert mark.ok and mark.limit == pytest.approx(1.25 + 0.5)
    assert verdict([(0, 1.8)], scene_of(table, bowl), "Pass by the bowl to the table.") == "too far"


@pytest.mark.parametrize(
    ("under", "bottom"),
    [
        (box(1, "table", 0, 0, 3, 1.2), 0.0),  # the bowl is beneath it
        (box(1, "table", 0, 0, 3, 1.2), 2.0),  # or far above it
        (box(1, "floor", 0, 0, 2, 2, bottom=-0.3, height=0.3), 0.0),
        (wall(1, 0, 0, 2.5, 2.5), 0.8),
        (box(1, "kitchen cabinet", 0, 0, 6, 5, height=2), 0.8),  # a box round a whole kitchen
    ],
)
def test_no_allowance_comes_from_what_an_object_does_not_stand_on(under, bottom):
    scene = scene_of(under, box(2, "bowl", 0, 0, 0.2, 0.2, bottom=bottom, height=0.1))
    assert judge([(0, 1.8)], scene, "Go to the bowl.").marks[0].limit == 1.25


@pytest.mark.parametrize(("y", "expected"), [(1.99, "met"), (2.01, "too far")])
def test_passing_near_is_judged_along_a_sparse_segment(y, expected):
    assert (
        verdict([(-500, y), (500, y)], scene_of(SOFA), "Pass by the sofa to the bed.") == expected
    )


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ([(0, 0), (10, 0)], "met"),
        ([(10, 0), (0, 0.5)], "met"),
        ([(4, 0), (5, 0), (5, 0), (6, 0)], "met"),
        ([(0, 0), (5, 0), (0, 0)], "not crossed"),
        ([(0, 1.1), (10, 1.1)], "not crossed"),
        ([(5, -3), (5, 3)], "not crossed"),
        ([(4, 0), (5, 0), (5, 3), (6, 3)], "met"),
    ],
)
def test_a_gap_must_be_crossed_between_the_centres(path, expected):
    assert (
        verdict(path, GAP, "Pass between the sofa and the piano, then go to the bed.") == expected
    )


@pytest.mark.filterwarnings("error")
def test_anchors_that_coincide_make_no_gap_and_no_division_by_zero():
    scene = scene_of(box(1, "sofa", 5, 1), box(2, "piano", 5, 1), box(3, "bed", 10, 0))
    reading = judge([(0, 0), (10, 0)], scene, "Go between the sofa and the piano to the bed.")
    assert verdicts(reading) == ["not crossed", "met"]
    assert reading.marks[0].distance == pytest.approx(1)


def test_the_most_legs_met_in_order_count():
    text = "Go to the bed, then pass by the sofa, then pass by the piano."
    reading = judge([(0, 0), (10, 0)], ROW, text)
    assert verdicts(reading) == ["out of order", "met", "met"] and reading.score == 4
    assert judge([(0, 0), (10, 0), (0, 0), (5, 0)], ROW, text).score == 6


@pytest.mark.parametrize(
    ("path", "text", "expected", "score"),
    [
        ([(0, -1), (10, 0)], "near the piano", ["met", "entered"], 3),
        ([(0, 5), (8, 5), (10, 0)], "near the piano", ["met", "kept clear"], 6),
        ([(0, 0)], "near the piano", ["too far", "no leg met"], 0),
        ([(0, 0), (10, 0)], "between the sofa and the piano", ["met", "entered"], 3),
        ([(0, 1.5), (10, 1)], "between the sofa and the piano", ["met", "kept clear"], 6),
    ],
)
def test_keep_outs(path, text, expected, score):
    reading = judge(path, GAP, f"Go to the bed, avoiding the path {text}.")
    assert (verdicts(reading), reading.score) == (expected, score)


def test_what_matches_nothing_is_unscored_and_earns_nothing():
    reading = judge([(10, 0)], GAP, "Go to the harp, then go to the bed, and avoid the stairs.")
    assert verdicts(reading) == ["unscored", "met", "unscored"] and reading.score == 2


def test_a_pin_leaves_the_rivals_out():
    pin, scene = (((1,),), ((3, 4),), ((5,),)), scene_of(*ROOM)
    assert [judge(path, scene, TOUR).score for path in (RIGHT, WRONG_PLANT)] == [6, 6]
    assert [judge(path, scene, TOUR, pin=pin).score for path in (RIGHT, WRONG_PLANT)] == [6, 4]


class TestWalls:
    WALL = wall(9, 0, 0, 0.2, 10)

    def test_near_through_a_wall_is_not_near(self):
        sofa = box(1, "sofa", 0.4, 0)
        assert verdict([(-0.5, 0)], scene_of(sofa), "Go to the sofa.") == "met"
        walled = scene_of(sofa, box(2, "bed", -3, 0), walls=[self.WALL])
        assert verdict([(-0.5, 0)], walled, "Go to the sofa.") == "behind a wall"
        assert verdict([(1.5, 0)], walled, "Go to the sofa.") == "met"
        assert judge([(-0.5, 0), (-2, 0)], walled, "Go to the bed and avoid the sofa.").score == 6

    @pytest.mark.parametrize(
        ("thing", "from_behind"),
        [
            (box(1, "picture", 0.08, 0, 0.1, 1), "behind a wall"),  # sunk into the wall
            (box(1, "sofa", 0.3, 0, 1, 1), "behind a wall"),  # annotated right through it
            (box(1, "window", 0.05, 0, 0.04, 1), "met"),
        ],
    )
    def test_things_in_a_wall(self, thing, from_behind):
        scene, text = scene_of(thing, walls=[self.WALL]), f"Go to the {thing.label}."
        assert [verdict([(x, 0)], scene, text) for x in (1, -1)] == ["met", from_behind]

    def test_a_lintel_hides_nothing(self):
        scene = scene_of(box(1, "sofa", 0.4, 0), walls=[wall(9, 0, 0, 0.2, 10, bottom=2.1)])
        assert verdict([(-0.5, 0)], scene, "Go to the sofa.") == "met"

    def test_a_part_that_shows_round_a_door_post_counts(self):
        scene = scene_of(box(1, "sofa", 0.5, 0, 0.4, 2), walls=[wall(9, 0, -2, 0.1, 4.1)])
        mark = judge([(-0.4, -0.1)], scene, "Go to the sofa.").marks[0]
        assert mark.ok and mark.distance > 0.8  # the nearest part, 0.7 m off, is hidden


def test_a_long_recording_keeps_its_brief_excursion_and_its_end():
    path = np.zeros((60_000, 2))
    path[30_000], path[-1] = (5, 0), (10, 0)
    text = "Go to the piano, then go to the sofa, and stop at the bed."
    assert judge(path, ROW, text).score == 6


@pytest.mark.parametrize(
    ("path", "tau"),
    [([], 1), ([1, 2], 1), ([(0, math.nan)], 1), ([(0, 0)], 0), ([(0, 0)], math.nan)],
)
def test_bad_input_is_refused(path, tau):
    with pytest.raises(InputError):
        judge(path, ROW, "Go to the bed.", tau=tau)
