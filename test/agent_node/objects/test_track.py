import pytest
from support.beliefs import context, seen, show
from support.looks import wall_view

from sightline.records import Verdict

ROUND_IT = [(0, 0), (2, 2), (4, 0), (2, -2), (0.6, 1.4), (3.4, 1.4), (3.4, -1.4), (0.6, -1.4)]


def chair_seen(looks, settings=None, **fields):
    ctx = context("Go to the chair.", **(settings or {}))
    for origin in ROUND_IT[:looks]:
        show(ctx, seen("chair", 2, 0, size=0.8, origin=origin, **fields))
    (track,) = ctx.memory.of("chair")
    return ctx, track


def test_each_further_look_is_worth_less_and_no_number_makes_it_certain():
    one, two, three, eight = (chair_seen(n)[1].belief for n in (1, 2, 3, 8))
    assert 0 < three - two < two - one and three < eight < 0.98
    assert chair_seen(3, {"sensor.correlation": 0})[1].belief > 0.99


def test_a_score_is_the_belief_after_one_look():
    assert chair_seen(1, score=0.3)[1].belief == pytest.approx(0.3)
    assert chair_seen(8, score=0.1)[1].belief < 0.1 < 0.9 < chair_seen(2, score=0.9)[1].belief


def test_a_denied_crop_leaves_less_belief_than_one_box_gives_however_many_came():
    _, track = chair_seen(8)
    track.evidence.verdict = Verdict(name="chair", fits=False)
    assert track.belief < 0.7 < chair_seen(1)[1].belief


def test_one_miss_does_not_undo_many_boxes_but_undoes_one():
    beliefs = []
    for looks in (1, 6):
        ctx = context("Go to the chair.")
        for origin in [(0.3, 0.6 + 0.6 * n) for n in range(looks)]:
            show(ctx, seen("chair", 2, 0, size=0.8, origin=origin))
        show(ctx, view=wall_view(depth_mm=4000))
        beliefs.append(ctx.memory.of("chair")[0].belief)
    assert beliefs[0] < 0.7 < 0.8 < beliefs[1]


def test_a_measured_place_replaces_an_inferred_one_from_as_near():
    ctx = context("Go to the window.")
    guess = seen("window", 3.2, 0, origin=(0, 0))
    show(ctx, guess.model_copy(update={"lift": guess.lift.model_copy(update={"inferred": True})}))
    show(ctx, seen("window", 3, 0, origin=(0, 1)))
    (track,) = ctx.memory.of("window")
    assert not track.best.lift.inferred


def test_a_box_that_came_twice_makes_one_track():
    ctx = context("Go to the chair.")
    show(ctx, seen("chair", 2, 0, size=0.8), seen("chair", 2.1, 0.05, size=0.8))
    assert len(ctx.memory.of("chair")) == 1


def test_the_span_takes_in_an_end_that_two_far_views_showed():
    ctx = context("Go to the table.")
    for origin in [(-3, 0), (-3, 1)]:
        show(ctx, seen("table", 2, 0.5, size=2.0, origin=origin))
    show(ctx, seen("table", 2, -0.2, size=0.6, origin=(2, -1.2)))
    (table,) = ctx.memory.of("table")
    assert table.footprint.bounds[3] < 0.5 and table.span.bounds[3] == pytest.approx(1.5)


def test_a_deep_things_front_is_before_its_own_face_which_a_scan_takes_for_a_wall():
    ctx = context("Go to the wardrobe.")
    show(ctx, seen("wardrobe", 3, 0, size=1.2))
    (track,) = ctx.memory.of("wardrobe")
    assert 1.9 < track.front[0] < 3 - 0.6 - 0.1
