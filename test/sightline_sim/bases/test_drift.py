import math
from dataclasses import replace

import numpy as np
import pytest
from support.sim_worlds import Drive, block, room

from sightline.events import Capture
from sightline.geometry import wrap
from sightline_sim.sensing.sensors import scan_points
from sightline_sim.worlds.noise import LEVELS


def field(seed=0, kind="rgbd", world=None):
    return Drive(world or room(), kind, noise="field", seed=seed)


def error_m(body):
    return math.dist(body.told.xy, body.pose.xy)


@pytest.mark.parametrize("seed", range(3))
def test_the_told_pose_drifts_with_distance_and_with_turning(seed):
    body = field(seed).robot.body
    body.drive(0.5, 0, 4)
    assert (body.pose.x, error_m(body)) == pytest.approx((2, 0.04))
    body.drive(0, 1, 3)
    assert abs(wrap(body.told.yaw - body.pose.yaw)) == pytest.approx(0.03)


def test_it_is_put_back_every_eight_seconds():
    body, jumps, errors = field().robot.body, [], []
    for tick in range(1, 4001):
        before = np.subtract(body.told, body.pose)[:2]
        body.drive(0.5, 0.3, 0.1)
        if math.dist(before, np.subtract(body.told, body.pose)[:2]) > 0.003:
            jumps.append(tick)
            errors.append(error_m(body))
    assert jumps == list(range(80, 4001, 80))
    assert 0.045 < max(errors) <= 0.05


def test_scans_and_views_are_placed_by_the_told_pose():
    robot = field().robot
    robot.body.drive(0.5, 0, 7.5)
    shift = np.subtract(robot.body.told.xy, robot.body.pose.xy)
    assert np.abs(scan_points(robot.sweep(0)) - shift).max(axis=1) == pytest.approx(4.95, abs=0.001)
    views = [robot.capture(0, Capture("look", 0, 0))[0] for _ in range(20)]
    assert np.mean([v.origin for v in views], axis=0) == pytest.approx(robot.body.told.xy, abs=0.01)


def test_the_lidar_s_points_are_placed_by_the_told_pose():
    drifting, twin = field(kind="panorama").robot, field(kind="panorama").robot
    drifting.body.drive(0.5, 0, 7.5)
    twin.body.pose = drifting.body.pose
    moved = np.linalg.norm(drifting.points(3) - twin.points(3), axis=1)
    assert moved == pytest.approx(0.075, abs=0.001)


@pytest.mark.parametrize("kind", ["rgbd", "panorama"])
def test_a_goal_is_reached_by_the_told_pose(kind, monkeypatch):
    monkeypatch.setitem(LEVELS, "field", replace(LEVELS["field"], drift_of_distance=0.3))
    bodies = [field(seed, kind).send(2.5, 0).finish().robot.body for seed in range(4)]
    assert max(math.dist(body.told.xy, (2.5, 0)) for body in bodies) < 0.4
    assert max(math.dist(body.pose.xy, (2.5, 0)) for body in bodies) > 0.6


def test_collisions_are_judged_on_the_true_pose():
    for seed in range(4):
        body = field(seed, world=room(block("crate", 4.07, 0))).robot.body
        body.drive(0.5, 0, 7.9)
        assert (body.collisions, body.pose.x) == (1, pytest.approx(3.6))
