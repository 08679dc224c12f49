from support.beliefs import assess, best, build_wall, context, searched, seen, show

from agent_node.policy.goals.thing import ThingGoal
from agent_node.policy.leg_report import pictures_of, reached
from agent_node.policy.needs import needs_of

SIDES = [(0.0, 0.0), (2.0, 2.0), (2.0, -2.0), (4.0, 0.0)]


def report(ctx, x=1.2):
    """As if the robot could get no nearer than that."""
    now = assess(ctx, x)
    return reached(ThingGoal(now, now.best), needs_of(now))


def widget(origins=SIDES, **fields):
    """One at (2, 0), boxed from each of those spots, in a room that holds no other."""
    ctx = context("Go to the widget.")
    for origin in origins:
        show(ctx, seen("widget", 2, 0, 0.9, origin=origin, **fields))
    return searched(ctx)


def test_a_thing_that_is_well_seen_and_reached_leaves_no_doubt():
    leg = report(widget())
    assert (leg.state, leg.doubts) == ("done", ())


def test_a_stop_far_from_it_is_in_doubt():
    leg = report(widget(), x=-2.0)
    assert (leg.state, leg.doubts) == ("unsure", ("too_far",))


def test_a_stop_behind_a_wall_is_in_doubt():
    ctx = widget(SIDES[::-1][:3])
    build_wall(ctx, (1.4, -3), (1.4, 3))
    assert report(ctx, x=1.0).doubts == ("wall_between",)


def test_boxes_from_afar_are_no_close_look():
    assert "no_close_look" in report(widget([(-4.5, y) for y in (-3, -1, 1, 3)])).doubts


def test_one_box_needs_a_second_look():
    assert report(widget(SIDES[:1])).doubts == ("no_second_look",)


def test_a_faint_box_is_not_believed_and_needs_a_crop():
    assert {"low_belief", "no_crop"} <= set(report(widget(SIDES[:1], score=0.4)).doubts)


def test_a_thing_that_is_mostly_said_not_to_be_as_described_fits_poorly():
    ctx = widget(SIDES[:2], matches_phrase=False)
    show(ctx, seen("widget", 2, 0, 0.9, origin=SIDES[2], matches_phrase=True))
    assert "poor_fit" in report(ctx).doubts


def test_one_of_many_that_are_all_alike_is_a_poor_guess():
    ctx = context("Go to the widget.")
    show(ctx, *(seen("widget", x, y) for x in (-4, -2, 2, 4) for y in (-3, 0, 3)))
    leg = report(searched(ctx))
    assert (leg.state, leg.doubts) == ("missed", ("poor_guess",))


def test_a_leg_names_the_clearest_whole_box_of_its_thing():
    ctx, whole = context("Go to the chair."), seen("chair", 2, 0)
    show(ctx, seen("chair", 2, 0, origin=(-2.0, 0.0)))
    show(ctx, whole)
    show(ctx, seen("chair", 2, 0, origin=(0.5, 0.0), cut=True))
    (picture,) = pictures_of(best(ctx))
    assert (picture.name, picture.look, picture.box) == ("chair", "look-1", whole.box)


def test_a_gap_names_both_its_sides_and_nothing_names_nothing():
    ctx = context("Take the path between the chair and the table.")
    show(ctx, seen("chair", 2, 1), seen("table", 2, -1))
    assert [picture.name for picture in pictures_of(best(ctx))] == ["chair", "table"]
    assert pictures_of(None) == ()
