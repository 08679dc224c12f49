import math

import numpy as np
import pytest
from support import depth_scenes
from support.depth_scenes import dark, shoot

from agent_node.mapping.consensus import Consensus
from agent_node.mapping.depth_frame import DepthFrame
from agent_node.mapping.occupancy import Occupancy
from sightline.settings import Settings

CHAIR = (-0.25, 0.25, -0.25, 0.25, 0.3, 0.8)  # there is floor to see under it
BEARINGS = np.arange(8) * math.tau / 8 + 0.2


def from_round(bearing, blocks, camera=shoot):
    """A hand-held view of the origin from 2 m off. The renderer's camera stays at the origin."""
    x, y = -2 * math.cos(bearing), -2 * math.sin(bearing)
    moved = [np.subtract(block, (x, x, y, y, 0, 0)) for block in blocks]
    floor = [depth_scenes.FLOOR]  # it boxes something in each view
    view, _ = camera(moved or floor, floor, yaw=bearing, down=0.5, height=1.6)
    view.map_from_camera[:2, 3] = x, y
    return view


def mapped(views):
    settings = Settings()
    floor = Occupancy(settings.robot, (0.0, 0.0))
    consensus = Consensus(floor, settings.robot, settings.sensor)
    for view in views:
        consensus.add(DepthFrame(view))
    consensus.settle()
    return floor


def test_a_chair_that_gives_no_depth_is_an_obstacle_and_no_drop():
    floor = mapped(from_round(bearing, [CHAIR], dark) for bearing in BEARINGS)
    solid = floor.grid.points(floor.occupied)
    assert len(solid) >= 16 and abs(solid).max() < 0.45
    assert not len(floor.ground.marked_drops())


def test_a_floor_that_gives_no_depth_is_no_obstacle():
    views = [from_round(bearing, []) for bearing in BEARINGS]
    for view in views:
        view.depth_mm[view.depth_mm < 6000] = 0
    assert not mapped(views).occupied.any()


def test_what_only_the_last_view_shows_is_outvoted():
    views = [from_round(bearing, []) for bearing in BEARINGS]
    passing = from_round(0.0, [CHAIR])
    assert mapped([passing]).occupied.any() and not mapped([*views, passing]).occupied.any()


def test_one_view_that_sees_through_a_chair_does_not_clear_it():
    views = [from_round(bearing, [CHAIR]) for bearing in BEARINGS]
    floor = mapped([*views, from_round(0.0, [])])
    assert floor.clearance_at(np.zeros((1, 2)))[0] == 0


@pytest.mark.parametrize(("showing", "is_drop"), [(8, True), (1, False)])
def test_a_drop_takes_several_views(monkeypatch, showing, is_drop):
    """One view of a glossy floor may mirror a room under it."""
    level = [from_round(bearing, []) for bearing in BEARINGS[showing:]]
    monkeypatch.setattr(depth_scenes, "FLOOR", (-30, 30, -30, 30, -2, -0.6))
    rim = [(-9, -0.6, -9, 9), (0.6, 9, -9, 9), (-9, 9, -9, -0.6), (-9, 9, 0.6, 9)]
    holed = [from_round(b, [(*side, -1, 0) for side in rim]) for b in BEARINGS[:showing]]
    drops = mapped([*level, *holed]).ground.marked_drops()
    assert len(drops) > 80 if is_drop else not len(drops)
