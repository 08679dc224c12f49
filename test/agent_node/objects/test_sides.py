import math

import numpy as np
import pytest
from support.beliefs import context, show
from support.looks import wall_view

SPOT = np.array([[2.0, 0.0]])


def unseen_after(*origins):
    ctx = context("Go to the sofa.", **{"sensor.blind_share": 0.1})
    for x, y in origins:
        view = wall_view(yaw=math.atan2(-y, 2 - x), depth_mm=7000)
        view.map_from_camera[:2, 3] = x, y
        show(ctx, view=view)
    return ctx, float(ctx.coverage.unseen("sofa", ctx.coverage.grid.cells(SPOT))[0])


def test_looks_from_one_side_leave_a_doubt_that_only_another_side_removes():
    ctx, one_side = unseen_after((-2, 0), (-1, 0), (0, 0))
    assert one_side == pytest.approx(0.1, rel=0.1)
    assert unseen_after((-2, 0), (-1, 0), (2, 2))[1] < 0.02
    nearer, across = ctx.coverage.most_settled("sofa", np.array([(0.7, 0), (2, 2)]), SPOT)[:, 0]
    assert nearer < 0.1 < 0.9 < across
