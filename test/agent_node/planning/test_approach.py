import numpy as np
import pytest
from support.beliefs import assess, context, seen, show

from agent_node.objects.record import record_of
from agent_node.planning.approach import approach_vertex


@pytest.mark.parametrize(
    ("seen_tall", "will_look", "remembered", "goes_round"),
    [
        (False, True, False, False),
        (False, False, False, True),
        (True, True, False, True),
        (False, True, True, True),
    ],
)
def test_a_long_way_round_is_taken_only_for_a_wall_that_a_look_cannot_disprove(
    seen_tall, will_look, remembered, goes_round
):
    ctx = context("Go to the shelf.")
    show(ctx, seen("shelf", 2.6, -4.0, 0.3, bottom=1.2))
    floor = ctx.floor
    barrier = floor.grid.cells(np.linspace((1.9, -5.0), (1.9, 4.0), 200))
    floor._scanned[barrier], floor._seen_over[barrier] = 4, -seen_tall
    now = assess(ctx, 0.0, -4.0)
    (shelf,) = ctx.memory.of("shelf")
    shelf.records = [record_of(shelf.thing, 0.0)] if remembered else []
    vertex = approach_vertex(shelf, now.costmap, now.reachable, True, will_look)
    assert (now.costmap.xy[vertex][0] > 1.9) == goes_round
