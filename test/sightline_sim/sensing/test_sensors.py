"""The camera's pitch error, for both robots."""

import math

import numpy as np
import pytest
from support.sim_worlds import Drive, block, furnished, room

from sightline.events import Capture
from sightline.geometry import Pose
from sightline_sim.worlds.noise import LEVELS
from sightline_sim.worlds.palette import Palette

PITCHES = [LEVELS["field"].pitch(seed) for seed in range(200)]
SEEDS = int(np.argmin(PITCHES)), int(np.argmax(PITCHES))


def test_the_pitch_is_within_two_degrees_and_only_at_field():
    assert np.percentile(np.degrees(PITCHES), [0, 50, 100]) == pytest.approx((-2, 0, 2), abs=0.3)
    assert np.abs(PITCHES).max() <= math.radians(2)
    assert {LEVELS[level].pitch(1) for level in ("none", "typical", "harsh")} == {0}


@pytest.mark.parametrize(("seed", "meshes"), list(zip(SEEDS, [False, True], strict=True)))
def test_depth_is_that_of_a_pitched_camera_and_the_robot_is_told_it_is_level(
    tmp_path, seed, meshes
):
    robot = Drive(furnished(tmp_path) if meshes else room(), noise="field", seed=seed).robot
    depth = robot.camera.render(Pose(0, 3, 0)).depth_m
    v, u = np.indices(depth.shape)
    ahead, left, up = depth, (319.5 - u) / 320 * depth, (239.5 - v) / 320 * depth
    cos, sin = math.cos(PITCHES[seed]), math.sin(PITCHES[seed])
    x, y, z = ahead * cos - up * sin, left + 3, ahead * sin + up * cos + 0.85
    assert np.abs([x - 4.95, y - 4.95, z, z - 2.6]).min(axis=0).max() < 0.01
    assert robot.camera.map_from_camera(Pose(0, 3, 0))[2, 2] == 0
    levelled = robot.capture(0, Capture("look", 0, 0))[0]  # by the robot's own floor fit
    assert levelled.map_from_camera[2, 2] == pytest.approx(sin, abs=0.003)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_panorama_s_horizon_drops_ahead_as_it_rises_behind(seed):
    places = [(3, 0), (0, 3), (-3, 0)]
    world = room(*(block("dot", *place, (0.1, 0.1, 0.1), bottom=0.8) for place in places))
    shown = Palette(world).decode(Drive(world, "panorama", noise="field", seed=seed).robot.image())
    drops = [np.nonzero(shown == index)[0].mean() - 319.5 for index in range(3)]
    pixels = PITCHES[seed] * 1920 / math.tau
    assert drops == pytest.approx([pixels, 0, -pixels], abs=0.7)
