import math

import numpy as np
from support.beliefs import context, show, situation
from support.looks import wall_view


def build_wall(ctx, start, end, seen_over=False):
    cells = ctx.floor.grid.cells(np.linspace(start, end, 200))
    ctx.floor._scanned[cells], ctx.floor._seen_over[cells] = 4, seen_over


def search_of(ctx):
    now = situation(ctx)
    return now.interests().add(now.choice(ctx.leg))


def test_lines_of_sight_stay_put_when_the_map_grows_during_a_drive():
    ctx = context("Go to the chair.")
    build_wall(ctx, (1.5, -3), (1.5, 3))
    show(ctx, view=wall_view(depth_mm=3000, yaw=math.pi))
    interests, origins = search_of(ctx), np.array([[0.0, 0.0], [-2.0, 1.0]])
    before = interests.visible_gain(origins)
    ctx.floor.grid.window((-12.0, -9.0), 1.0)
    assert before.any() and np.array_equal(interests.visible_gain(origins), before)
