"""Where the furniture on a given map sends a search."""

import numpy as np
import pytest
from support.beliefs import assess, context
from support.floor_plans import drawn_map

from sightline.settings.graph import COSTMAP_LETHAL
from sightline.spatial.rigid import Rigid

WALLS = [(x, side * 0.5, x, side * 3) for x in (-2, 2) for side in (-1, 1)]
LONG = [(4, y, 6, y) for y in np.arange(-0.4, 0.41, 0.05)]  # in the room to the east
SMALL = [(-5.2, y, -4.9, y) for y in np.arange(-0.15, 0.16, 0.05)]  # and to the west


def mapped(noun, furniture=LONG + SMALL):
    ctx = context(f"Go to the {noun}.")
    ctx.lose_bearings((0.0, 0.0), Rigid())  # and with them the scanned room
    ctx.floor.add_map(drawn_map(WALLS + furniture, (-8, -3, 8, 3)), (0.0, 0.0), COSTMAP_LETHAL)
    return ctx


def share_east(ctx, noun):
    now = assess(ctx)
    x, stakes = now.costmap.xy[:, 0], now.unseen.in_search_order(noun, now.choice().unseen[noun])
    return stakes[x > 2].sum() / stakes[abs(x) > 2].sum()


@pytest.mark.parametrize(
    ("noun", "least", "most"),
    [("sofa", 0.65, 0.9), ("water cooler", 0.1, 0.35), ("cup", 0.6, 0.9), ("picture", 0.4, 0.65)],
)
def test_a_thing_is_sought_first_at_the_piece_that_could_be_it_or_hold_it(noun, least, most):
    assert least < share_east(mapped(noun), noun) < most


def test_one_side_of_a_piece_shows_what_it_is():
    ctx = mapped("sofa")
    grid = ctx.floor.grid
    near_side = grid.box(np.array([(3.5, -1.0), (6.5, -0.4)]))
    for layer in ctx.coverage._left("sofa"):
        layer[near_side] *= 0.1
    ctx.coverage._sides["sofa"]._span[:] = np.pi
    assert share_east(ctx, "sofa") < 0.55


def test_a_map_orders_the_search_and_rules_nothing_out():
    now = assess(mapped("sofa"))
    assert now.unseen.in_patches("sofa") == pytest.approx(now.unseen.prior_in_patches("sofa"))
    assert (now.unseen.in_search_order("sofa", now.unseen.by_vertex("sofa")) > 0).all()
