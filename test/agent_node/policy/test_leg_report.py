from support.beliefs import best, context, seen, show

from agent_node.policy.leg_report import pictures_of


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
