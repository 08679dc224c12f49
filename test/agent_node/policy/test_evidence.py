"""What a thing lacks, from scripted boxes."""

import math

import pytest
from support.beliefs import assess, best, context, seen, show

from agent_node.policy import evidence
from agent_node.policy.needs import needs_of


def round_it(count):
    return [(2 + 2 * math.cos(n / 2), 2 * math.sin(n / 2)) for n in range(count)]


def wants_another_look(ctx):
    return any(need.remedy == "clear look" for need in needs_of(assess(ctx)))


@pytest.mark.parametrize(("size", "enough"), [(0.9, 2), (0.3, 7)])
def test_a_small_thing_needs_more_spots_than_one_that_is_clear(size, enough):
    ctx, wants = context("Go to the widget."), []
    for origin in round_it(enough):
        show(ctx, seen("widget", 2, 0, size, origin=origin))
        wants.append(wants_another_look(ctx))
    assert wants == [True] * (enough - 1) + [False]


def test_boxes_from_one_spot_are_one_look():
    ctx = context("Go to the widget.")
    for _ in range(5):
        show(ctx, seen("widget", 2, 0, 0.9))
    assert wants_another_look(ctx)


def test_each_miss_from_one_side_counts_against_it_as_each_box_from_there_would_count_for_it():
    ctx = context("Go to the widget.")
    show(ctx, seen("widget", 2, 0, 0.9))
    (thing,) = best(ctx).things
    for x in -1, -2, -3:
        assert not evidence.is_refuted(thing)
        thing.miss((x, 0.0), 1.5)
    assert evidence.is_refuted(thing) and not wants_another_look(ctx)


def test_a_few_boxes_from_afar_do_not_make_up_for_a_clear_miss():
    ctx = context("Go to the widget.")
    for y in -3, -1, 1, 3:
        show(ctx, seen("widget", 2, 0, 0.9, origin=(-4, y)))
    (thing,) = best(ctx).things
    thing.miss((2.0, -2.0), 0.1)
    wants = []
    for origin in round_it(3):
        show(ctx, seen("widget", 2, 0, 0.9, origin=origin))
        wants.append(wants_another_look(ctx))
    assert wants == [True, True, False]


def test_a_thing_that_is_mostly_missed_gives_way():
    ctx = context("Go to the widget, avoiding the gadget.")
    show(ctx, seen("widget", 2, 0, 0.9), seen("gadget", -2, 0, 0.9, role="anchor"))
    for thing in ctx.memory.tracks():
        for y in 1, 2, 3:
            thing.miss((0.0, y), 0.1)
    assert all(assess(ctx).choice(one).best.fit < 0.3 for one in ctx.instruction.constraints)
