"""What the robot makes of a large model's doubts, pointers and verdicts."""

import numpy as np
import pytest
from support.beliefs import assess, context, floor_seen, next_action, request, searched, seen, show
from support.looks import wall_view

from agent_node.belief.requests import about_crops
from agent_node.objects.all_in_view import AllInView
from agent_node.policy.needs import needs_of
from sightline.geometry import Pose
from sightline.model_records import TextVerdict, Total

VASE = "the vase on the desk"
CHAIRS = [(1.5, -0.6), (1.5, 0.6), (2.4, -0.6), (2.4, 0.6)]


def codes(ctx, name=None):
    needs = needs_of(assess(ctx))
    return {n.code for n in needs if n.code and (not name or (n.thing and n.thing.name == name))}


@pytest.mark.parametrize(("sure", "believed"), [(None, True), (True, True), (False, False)])
def test_doubted_boxes_never_add_up_to_a_claim(sure, believed):
    ctx = context("Go to the chair.")
    for y in np.arange(-1.8, 1.9, 0.6):
        show(ctx, seen("chair", 1.5, 0, size=0.8, origin=(0, y), sure=sure))
    assert ("low_belief" not in codes(ctx)) == believed


def desk_with_a_vase(ctx, y=0.0, holds=None, sure=True):
    verdict = None if holds is None else TextVerdict(text=VASE, holds=holds)
    vase = seen("vase", 2, y, size=0.3, bottom=0.8, sure=True, of_text=verdict)
    show(ctx, vase, seen("desk", 2, y, size=0.8, role="anchor", sure=sure))


@pytest.mark.parametrize(
    ("holds", "sure", "is_enough"), [(True, True, True), (None, True, False), (True, None, False)]
)
def test_a_confirmed_phrase_spares_its_landmark_more_looks(holds, sure, is_enough):
    ctx = searched(context(f"Go to {VASE}."))
    desk_with_a_vase(ctx, holds=holds, sure=sure)
    assert (not codes(ctx, "desk")) == is_enough
    assert "no_second_look" in codes(ctx, "vase")


def test_a_small_landmark_must_be_confirmed_from_two_spots():
    text, lacks = "the desk with a vase on it", []
    ctx, yes = searched(context(f"Go to {text}.")), TextVerdict(text=text, holds=True)
    for origin in [(0.0, 0.0), (0.0, 1.0)]:
        vase = seen("vase", 2, 0, size=0.2, bottom=0.8, role="anchor", sure=True, origin=origin)
        show(ctx, vase, seen("desk", 2, 0, size=0.8, sure=True, of_text=yes, origin=origin))
        lacks.append(bool(codes(ctx, "vase")))
    assert lacks == [True, False]


def test_a_denied_phrase_is_a_doubt_and_loses_to_a_rival():
    ctx = searched(context(f"Go to {VASE}."))
    desk_with_a_vase(ctx, holds=False)
    assert "poor_fit" in codes(ctx)
    desk_with_a_vase(ctx, y=-3.0)
    assert assess(ctx).best.position[1] == pytest.approx(-3.0, abs=0.1)


def test_a_denial_is_not_held_against_a_thing_under_other_words():
    ctx = searched(context("Go to the vase near the desk."))
    desk_with_a_vase(ctx, holds=False)
    assert "poor_fit" not in codes(ctx)


@pytest.mark.parametrize(
    ("text", "has_clause", "total"),
    [
        ("How many chairs are near the table?", True, True),
        ("How many chairs are near a table?", True, False),
        ("How many chairs are there?", False, False),
        ("How many chairs are in the kitchen?", False, False),
        ("Go to the chair closest to the table.", False, False),
        ("Go to the cup on the table closest to the door.", False, False),
    ],
)
def test_it_asks_only_what_one_picture_can_settle(text, has_clause, total):
    asked = request(context(text))
    assert (asked.candidates[0].has_clause, asked.total) == (has_clause, total)


def at_a_table(said, *origins, **settings):
    ctx = context("How many chairs are near the table?", **settings)
    for origin in origins or [(0.0, 0.0)]:
        chairs = [seen("chair", x, y, size=0.8, sure=True, origin=origin) for x, y in CHAIRS]
        table = seen("table", 2.0, 0, size=0.8, role="anchor", sure=True, origin=origin)
        show(ctx, *chairs, table)
        look = f"look-{len(ctx.visited) - 1}"
        ctx.leg_state.totals += [AllInView(look, origin, said)] if said else []
    return ctx


def test_a_total_from_two_sides_ends_the_search_and_bounds_the_count():
    ctx = at_a_table(4, (0.0, 0.0), (2.0, 2.5))
    assert not codes(ctx, "chair") and "search" not in {n.remedy for n in needs_of(assess(ctx))}
    assert len(assess(ctx).all_in_view) == 4


@pytest.mark.parametrize("origins", [[(0.0, 0.0)], [(0.0, 0.0), (-1.0, 0.0)]])
def test_a_total_from_one_side_is_enough_only_for_a_model_that_is_trusted(origins):
    assert not assess(at_a_table(4, *origins)).all_in_view
    assert assess(at_a_table(4, *origins, **{"sensor.total_witnesses": 2})).all_in_view


@pytest.mark.parametrize(("witnesses", "count"), [(2, 4), (3, 5)])
def test_enough_totals_overrule_a_thing_that_was_placed_twice(monkeypatch, witnesses, count):
    ctx = at_a_table(4, (0.0, 0.0), (2.0, 2.5), **{"sensor.total_witnesses": witnesses})
    placed = ctx.memory.distinct("chair")
    monkeypatch.setattr(ctx.memory, "distinct", lambda name: [*placed, placed[0]])
    assert len(assess(ctx).counted) == count


def test_the_models_total_is_noted_with_its_picture():
    ctx = context("How many chairs are near the table?")
    show(ctx, total=Total(image_index=0, count=4))
    assert [(total.look, total.things) for total in ctx.leg_state.totals] == [("look-0", 4)]


@pytest.mark.parametrize("said", [None, 3, 5])
def test_any_other_total_changes_nothing(said):
    ctx = at_a_table(said, **{"sensor.total_witnesses": 1})
    assert not assess(ctx).all_in_view and "no_second_look" in codes(ctx, "chair")


def test_a_picture_with_more_undoes_a_total():
    ctx = at_a_table(4, **{"sensor.total_witnesses": 1})
    assert assess(ctx).all_in_view
    show(ctx, *(seen("chair", x, y, size=0.8, origin=(0, 1)) for x, y in [*CHAIRS, (3.3, 0)]))
    assert not assess(ctx).all_in_view


@pytest.mark.parametrize(("origins", "count"), [([(0, 0)], 3), ([(0, 0), (0, 1)], 4)])
def test_no_count_is_under_what_one_picture_shows_of_things_seen_twice(monkeypatch, origins, count):
    ctx = at_a_table(None, *origins)
    three = ctx.memory.distinct("chair")[:3]
    monkeypatch.setattr(ctx.memory, "distinct", lambda name: three)
    assert len(assess(ctx).counted) == count


def test_a_confirmed_phrase_makes_up_for_a_clause_that_depth_leaves_in_doubt():
    def fit(holds, y):
        ctx = searched(context(f"Go to {VASE}."))
        verdict = holds and TextVerdict(text=VASE, holds=True)
        vase = seen("vase", 2, y, size=0.3, bottom=0.8, of_text=verdict)
        show(ctx, vase, seen("desk", 2, 0, size=0.8, role="anchor"))
        return assess(ctx).best.fit

    assert fit(True, 0.9) > 1.5 * fit(None, 0.9)
    assert fit(True, 3.5) < 0.1


def test_one_denial_earns_another_look_and_two_do_not():
    ctx, remedies = searched(context(f"Go to {VASE}.")), []
    for _ in range(2):
        desk_with_a_vase(ctx, holds=False)
        remedies += [n.remedy for n in needs_of(assess(ctx)) if "model says" in n.text]
    assert remedies == ["clear look", None]


@pytest.mark.parametrize("spot", [(3.5, 3.0), (-3.5, -3.0)])
def test_the_search_goes_where_the_model_would_look_closer_until_it_has(spot):
    ctx = floor_seen(context("Go to the cup."))
    show(ctx, closer=seen("", *spot, role="closer"))
    now = assess(ctx)
    likeliest = now.costmap.xy[now.unseen.by_vertex("cup").argmax()]
    assert np.linalg.norm(likeliest - spot) < 1.5
    view = wall_view(depth_mm=300)
    object.__setattr__(view, "base", Pose(spot[0], spot[1] - 1, 0.0))
    show(ctx, view=view)
    assert not ctx.hints()


def test_the_way_is_asked_for_while_a_candidate_may_be_the_wrong_one():
    ctx = searched(context("Go to the chair."))
    show(ctx, seen("chair", 2, 1, size=0.8), seen("chair", 2, -1, size=0.8))
    next_action(ctx)
    assert request(ctx).way


def test_a_crop_is_of_the_best_view_and_not_of_the_last():
    ctx, whole = context("Go to the chair."), seen("chair", 2, 0, size=0.8)
    show(ctx, whole)
    show(ctx, seen("chair", 2, 0, size=0.8, cut=True, box=(0, 100, 20, 400)))
    pair = [seen("chair", 2, y, size=0.8, box=(200 + y, 100, 400 + y, 300)) for y in (0, 1.5)]
    show(ctx, *pair)
    ctx.pending.held = {f"look-{n}": request(ctx) for n in range(3)}
    chair = max(ctx.memory.of("chair"), key=lambda track: len(track.views))
    assert len(chair.views) == 3
    assert [crop.box for crop in about_crops(ctx, [chair], "").crops] == [whole.box]
