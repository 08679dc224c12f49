import math
import re
from pathlib import Path

import numpy as np
import pytest
import shapely
from support.beliefs import assess, best, context, place, searched, seen, show

from agent_node.policy.evidence import SURE


def anchor(*args, **fields):
    return seen(*args, role="anchor", **fields)


def told(text, *boxes, **settings):
    ctx = context(text, use_class_prior=False, **settings)
    for origin in [(0, 0), (0, 0.8), (0.8, 0)]:
        show(ctx, *(box.model_copy(update={"origin": origin}) for box in boxes))
    return ctx


TABLES = [seen("table", 2, 2, 0.9), seen("table", -2, 2, 0.9), seen("table", 3, -3, 0.9)]


@pytest.mark.parametrize(
    ("clause", "anchors", "meant"),
    [
        ("near the lamp", [anchor("lamp", -3, 2.5)], [-2, 2]),
        ("closest to the lamp", [anchor("lamp", 1, -2)], [3, -3]),
        ("farthest from the lamp", [anchor("lamp", 3, -1)], [-2, 2]),
        ("below the lamp", [anchor("lamp", 2, 2.3, bottom=1.5), anchor("lamp", -2, 2.8)], [2, 2]),
        (
            "with a cup on it",
            [anchor("cup", 3, -3, 0.15, bottom=0.9), anchor("cup", 2, 2.6, 0.15)],
            [3, -3],
        ),
        (
            "between the lamp and the door",
            [anchor("lamp", 0.5, 2), anchor("door", 4, 2.2)],
            [2, 2],
        ),
        (
            "closest to the lamp on the shelf",
            [
                anchor("lamp", 2.8, 2),
                anchor("lamp", -3.5, 2, bottom=0.8),
                anchor("shelf", -3.5, 2, 0.8),
            ],
            [-2, 2],
        ),
    ],
)
def test_geometry_settles_the_clause(clause, anchors, meant):
    choice = best(searched(told(f"Go to the table {clause}.", *TABLES, *anchors)))
    assert place(choice) == meant
    assert choice.confidence > 0.7


def test_a_thing_that_was_also_boxed_as_a_landmark_is_not_between_itself_and_another():
    boxes = seen("chair", 2, 2), anchor("lamp", 2, 2), anchor("door", 4, 2)
    ctx = searched(told("Go to the chair between the lamp and the door.", *boxes))
    assert best(ctx).is_false


def test_the_nearest_is_measured_from_the_robot():
    ctx = told("Go to the nearest table.", seen("table", 3, 3), seen("table", -1, 1.5))
    assert place(best(searched(ctx))) == [-1, 1.5]


def test_closest_waits_for_its_anchor_and_says_to_look_for_it():
    ctx = told("Go to the table closest to the lamp.", *TABLES)
    choice = assess(ctx).choice(ctx.leg)
    assert choice.best.confidence < 0.1
    assert choice.unseen["lamp"].sum() > 0.9


def test_closest_waits_until_a_better_rival_has_nowhere_to_hide():
    ctx = told("Go to the table closest to the lamp.", seen("table", 0, 3), anchor("lamp", 4, 3))
    now = assess(ctx)
    choice = now.choice(ctx.leg)
    assert choice.best.confidence < SURE
    weights = choice.unseen["table"]
    x, y = weights @ now.costmap.xy / weights.sum()
    assert x > 2.5 and y > 1  # round the lamp, and not the whole room
    assert best(searched(ctx)).confidence > SURE


@pytest.mark.parametrize("policy", ["full", "baseline"])
def test_the_model_judges_what_geometry_cannot(policy):
    near = seen("red chair", 1.5, 0, 0.8, matches_phrase=False)
    far = seen("red chair", 0, -2.4, 0.8, matches_phrase=True)
    assert place(best(told("Go to the red chair.", near, far, policy=policy))) == [0, -2.4]


def test_the_models_word_on_an_anchor_counts_too():
    lamps = [
        anchor("black lamp", 2.9, 2, matches_phrase=False),
        anchor("black lamp", -3.5, 2, matches_phrase=True),
    ]
    ctx = searched(told("Go to the table closest to the black lamp.", *TABLES, *lamps))
    assert place(best(ctx)) == [-2, 2]


def test_a_gap_is_framed_by_two_things_with_room_between_them():
    columns = [seen("column", 2, 1), seen("column", 2, -1), seen("column", -4.5, -4.5)]
    choice = best(searched(told("Go between the two columns, then stop at the bed.", *columns)))
    assert sorted(place(choice)[1::2]) == [-1, 1]
    assert choice.confidence > SURE


@pytest.mark.parametrize(("half_length", "parted"), [(1.2, False), (3.0, True)])
def test_a_wall_parts_two_things_and_a_row_of_tall_chairs_does_not(half_length, parted):
    ctx = context("Go to the lamp near the stool.")
    show(ctx, seen("lamp", 2.0, 0.0), seen("stool", 3.4, 0.0, role="anchor"))
    row = np.linspace((2.5, -half_length), (2.5, half_length), 99)
    ctx.floor._scanned[ctx.floor.grid.cells(row)] = 4
    assert (best(searched(ctx)).fit < 0.3) == parted


def test_the_manuals_worked_example():
    page = (Path(__file__).parents[3] / "docs" / "decisions.md").read_text(encoding="utf-8")
    ctx = context("Go to the table near the lamp.", use_class_prior=False)
    show(ctx, seen("table", 2, 0, 1.0), seen("table", -1, 2, 1.0), anchor("lamp", 2, 1.5))
    (lamp,) = ctx.memory.of("lamp")
    assert f"believed at {lamp.belief:.2f}" in page
    assert f"A's is {best(ctx).confidence:.2f}" in page
    options = assess(searched(searched(ctx))).choice(ctx.leg).options
    for row, option in zip(re.findall(r"^\| [AB] \|(.*)\|$", page, re.M), options, strict=True):
        (table,), fit = option.things, option.fit
        d = (math.dist(table.centre, lamp.centre) + table.footprint.distance(lamp.footprint)) / 2
        k = 1 / (1 + (d / 2.2) ** 4)
        assert fit == pytest.approx(table.belief * k * lamp.belief, abs=0.001)
        worked = [table.belief, d, k, fit, fit / (1 - 0.95 * fit), option.chance]
        assert [float(cell) for cell in row.split("|")] == pytest.approx(worked, abs=0.006)


@pytest.mark.parametrize(("faint", "taken"), [(0, [-3.0, 0.0]), (0.2, [4.0, 0.0])])
def test_a_faint_box_by_the_anchor_need_not_beat_a_clear_one_far_off(faint, taken):
    ctx = context("Go to the ball closest to the bed.", faint_belief=faint)
    balls = seen("ball", -3, 0, score=0.15), seen("ball", 4, 0, score=0.95)
    show(ctx, *balls, seen("bed", -4, 0, size=1.2, role="anchor", score=0.95))
    assert place(best(searched(ctx))) == taken


def test_what_stands_tall_on_a_table_is_no_wall_between_them():
    vase, table = seen("vase", 3.3, 0, 0.4, bottom=1.2), anchor("table", 3, 0, 1.2)
    ctx = told("Go to the vase on the table.", vase, table)
    now = assess(ctx)
    now.costmap.partitions[now.costmap.grid.cells_in(shapely.box(2.7, -1, 2.8, 1))] = True
    now._choices.clear()
    assert now.best.holds > 0.8
