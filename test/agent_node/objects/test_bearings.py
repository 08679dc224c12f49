import math
from dataclasses import replace

import numpy as np
import pytest
from support.beliefs import context, show
from support.looks import wall_view

from sightline.geometry import Pose, bearing
from sightline.records import Detection

TABLE = (3.0, 1.0)


def look(ctx, origin, at=TABLE, height=0.7, depth_mm=0):
    """A box with no lift round a thing on the floor, from a camera that faces it."""
    yaw = bearing(origin, at)
    view = wall_view(yaw=yaw, depth_mm=depth_mm)
    view.map_from_camera[:2, 3] = origin
    (_, top, _), (_, bottom, _) = view.to_pixels(np.array([(*at, height), (*at, 0.0)]))
    half = 320 * 0.5 / math.dist(origin, at)
    box = (319.5 - half, top, 319.5 + half, bottom)
    found = Detection(
        role="candidate", name="table", image_index=0, box=box, origin=origin, bearing=yaw
    )
    show(ctx, found, view=replace(view, base=Pose(*origin, yaw)))
    return ctx.memory.of("table")


def test_two_bearings_place_a_glass_table():
    ctx = context("Go to the table.")
    assert not look(ctx, (0, 0))
    (track,) = look(ctx, (1, -1))
    assert track.position == pytest.approx((*TABLE, 0.35), abs=0.02)
    assert track.best.lift.inferred


@pytest.mark.parametrize(
    "second",
    [
        {"origin": (0.3, 0)},
        {"origin": (1, -1), "at": (6, 4)},
        {"origin": (1, -1), "height": 2.0},
        {"origin": (1, -1), "depth_mm": 1500},
    ],
    ids=["too narrow an angle", "another far beyond it", "another height", "behind a wall"],
)
def test_bearings_that_merely_cross_place_nothing(second):
    ctx = context("Go to the table.")
    look(ctx, (0, 0))
    assert not look(ctx, **second)
