import shapely
from support.beliefs import context, searched, seen, show, situation


def test_a_zone_allows_for_the_side_of_its_thing_that_was_not_seen():
    """Only the front edge of a table, 1.2 m long, has been seen, at x = 3."""
    ctx = context("Go to the sofa, avoiding the table.")
    table = seen("table", 3, 0, size=1.2, role="anchor")
    edge = table.lift.model_copy(update={"outline": ((3, -0.6), (3, 0.6)), "top": 0.7})
    show(ctx, table.model_copy(update={"lift": edge}))
    (zone,) = situation(searched(ctx)).keep_outs
    pad = ctx.settings.mission.keep_out_m
    assert zone.region.contains(shapely.Point(3.4 + pad, 0))
    assert not zone.region.contains(shapely.Point(2.6 - pad, 0))
