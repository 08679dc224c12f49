import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from support.beliefs import scan_of_room

from agent_node.mapping.depth_frame import DepthFrame
from agent_node.mapping.occupancy import Occupancy
from agent_node.planning.drops import drop_zones
from sightline.geometry import Pose
from sightline.settings.mission import RobotSettings
from sightline.views import Pinhole, View

NARROW = Pinhole(320, 240, 280.0, 280.0, 159.5, 119.5)  # 60 degrees across
OPTICAL = np.array([[0, 0, 1], [-1, 0, 0], [0, -1, 0]])


def view_of(profile, x=0.0, height=0.5, pitch_deg=0.0):
    """Of a floor whose height is `profile(x)`, from a camera that is said to be level."""
    pose = np.eye(4)
    pose[:3, :3], pose[:3, 3] = OPTICAL, (x, 0, height)
    tilt = Rotation.from_euler("y", pitch_deg, degrees=True).as_matrix()
    slopes = (np.arange(NARROW.height) - NARROW.cy) / NARROW.fy
    rays = np.column_stack([np.ones_like(slopes), np.zeros_like(slopes), -slopes]) @ tilt.T
    depths = np.arange(0.3, 8.0, 0.005)[:, None]
    under = height + depths * rays[:, 2] <= profile(x + depths * rays[:, 0])
    rows = np.where(under.any(axis=0), depths[under.argmax(axis=0), 0], 0)
    depth = (rows * 1000).astype(np.uint16)[:, None].repeat(NARROW.width, axis=1)
    return View("", 0, 0.0, b"", "png", depth, NARROW, pose, Pose(0, 0, 0))


def mapped(*views, radius_m=0.2):
    floor = Occupancy(RobotSettings(radius_m=radius_m), (0.0, 0.0))
    floor.add_pose((0.0, 0.0))
    for view in views:
        floor.add_frame(DepthFrame(view))
    return floor


def drops(floor):
    return drop_zones(floor.ground, RobotSettings())


def flat(x):
    return 0 * x


def step_down(x):
    return np.where(x > 2.0, -0.17, 0.0)


def test_one_step_down_is_a_drop_from_its_edge():
    (zone,) = drops(mapped(view_of(step_down)))
    assert 1.7 < zone.core.bounds[0] <= 2.05


@pytest.mark.parametrize(
    ("profile", "pitch_deg"),
    [
        (flat, -2.0),
        (flat, 2.0),
        (lambda x: np.minimum(-(x - 1.5) * math.tan(math.radians(4)), 0), 0.0),  # a ramp
        (lambda x: np.where(x > 2.0, -0.05, 0.0), 0.0),  # a sill
    ],
)
def test_a_tilt_a_ramp_or_a_sill_is_no_drop(profile, pitch_deg):
    assert not drops(mapped(view_of(profile, pitch_deg=pitch_deg)))


def test_a_drop_that_a_nearer_view_shows_to_be_floor_was_a_reflection():
    spot = np.array([(2.4, 0.0)])
    assert not mapped(view_of(step_down), view_of(flat, x=0.8)).ground.lacks_at(spot)
    assert mapped(view_of(step_down, x=0.8), view_of(flat, x=-1.5)).ground.lacks_at(spot)


@pytest.mark.parametrize("radius_m", [0.2, 0.45])
def test_a_narrow_camera_at_the_rim_vouches_for_the_way_ahead_and_not_for_the_way_back(radius_m):
    ground = mapped(view_of(flat, x=radius_m), radius_m=radius_m).ground
    ahead = np.array([(x, y * radius_m) for x in np.arange(0.1, 3, 0.1) for y in (-0.7, 0, 0.7)])
    assert not ground.lacks_at(ahead).any()
    assert ground.lacks_at(np.array([(-radius_m - 0.4, 0.0), (0.3, 1.5)])).all()


def test_an_edge_with_nothing_beyond_it_is_not_taken_for_shiny_floor():
    view = view_of(flat)
    ledge = replace(view, depth_mm=np.where(view.depth_mm > 2000, 0, view.depth_mm))
    patch = replace(view, depth_mm=np.where(abs(view.depth_mm - 2500.0) < 500, 0, view.depth_mm))
    beyond = np.array([(2.5, 0.0)])
    assert mapped(ledge).ground.lacks_at(beyond) and not mapped(patch).ground.lacks_at(beyond)


def test_a_camera_that_gives_no_depth_at_all_vouches_for_no_floor():
    view = view_of(flat)
    views = []
    for yaw in np.arange(0, math.tau, 0.7):
        turn = np.eye(4)
        turn[:3, :3] = Rotation.from_euler("z", yaw).as_matrix()
        pose = turn @ view.map_from_camera
        views.append(replace(view, depth_mm=0 * view.depth_mm, map_from_camera=pose))
    ground = mapped(*views).ground
    assert not ground.gives_no_depth and ground.lacks_at(np.array([(1.5, 0.0), (-1.0, 1.0)])).all()


def test_a_drop_is_kept_with_the_map_and_an_older_map_has_none():
    saved = mapped(view_of(step_down)).save()
    later, older = mapped(), mapped()
    later.restore(saved)
    older.restore(replace(saved, arrays={k: v for k, v in saved.arrays.items() if k != "footing"}))
    assert later.ground.lacks_at(np.array([(2.4, 0.0)])) and len(later.ground.doubts())
    assert not len(older.ground.doubts())


def test_an_obstacle_that_gives_no_depth_says_nothing_of_the_floor_behind_it():
    floor, view = mapped(), view_of(flat)
    floor.add_scan(scan_of_room(half=2.0))
    black = replace(view, depth_mm=np.where(view.depth_mm > 2000, 0, view.depth_mm))
    floor.add_frame(DepthFrame(black))
    assert not len(floor.ground.doubts()) and len(mapped(black).ground.doubts())
