import math

import pytest
from support.beliefs import context, seen, show

ROUND_IT = [(4 * math.cos(turn), 4 * math.sin(turn)) for turn in (0.2, 1.1, 2.0, 3.0, 4.1, 5.2)]


def boxed(place, origin, short=0.0, size=0.4):
    """A vase, lifted onto whatever stands so far in front of it."""
    share = 1 - short / math.dist(place, origin)
    x, y = (start + share * (end - start) for start, end in zip(origin, place, strict=True))
    return seen("vase", x, y, size * share, bottom=0.7, origin=origin)


def memory_of(looks):
    ctx = context("How many vases are there?")
    for boxes in looks:
        show(ctx, *boxes)
    return ctx.memory


def places(memory):
    return sorted((one.place for one in memory.distinct("vase")), key=lambda place: place[1])


def test_a_thing_lifted_onto_what_hides_it_is_not_a_second_thing():
    shorts = [0, 0, 1.2, 0, 1.5, 0]
    memory = memory_of(
        [boxed((0, 0), at, short)] for at, short in zip(ROUND_IT, shorts, strict=True)
    )
    assert len(memory.of("vase")) == 3
    assert places(memory) == [pytest.approx((0, 0), abs=0.05)]


def test_things_in_a_row_count_though_no_picture_has_them_all():
    row = [(0, -0.6), (0, 0), (0, 0.6)]
    looks = [[boxed(p, at) for p in row if p != row[i % 3]] for i, at in enumerate(ROUND_IT)]
    assert places(memory_of(looks)) == [pytest.approx(place, abs=0.05) for place in row]


def test_two_boxes_in_every_picture_are_two_things_however_near():
    looks = [[boxed((0, 0), at), boxed((0.1, 0.1), at)] for at in ROUND_IT]
    assert len(places(memory_of(looks))) == 2


def test_a_box_that_is_doubled_once_is_one_thing():
    looks = [[boxed((0, 0), at)] for at in ROUND_IT]
    looks[2].append(boxed((0.1, 0), ROUND_IT[2]))
    memory = memory_of(looks)
    assert (len(memory.of("vase")), len(places(memory))) == (2, 1)


def test_a_new_box_is_counted_at_once():
    ctx = context("How many vases are there?")
    assert places(ctx.memory) == []
    show(ctx, boxed((2, 0), (0, 0)))
    show(ctx, boxed((0, 2), (0, 0)))
    assert len(places(ctx.memory)) == 2


def test_each_thing_of_a_count_has_a_box():
    (vase,) = memory_of([[boxed((0, 0), at)] for at in ROUND_IT]).distinct("vase")
    assert vase.box.centre == pytest.approx((0, 0, 0.9), abs=0.02)
    assert vase.box.size == pytest.approx((0.4, 0.4, 0.4), abs=0.02)
