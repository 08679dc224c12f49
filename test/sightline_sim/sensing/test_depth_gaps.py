import numpy as np
import pytest
from support.sim_worlds import Drive, block, furnished, room

from sightline.geometry import Pose
from sightline_sim.sensing.depth_gaps import DepthGaps
from sightline_sim.worlds.noise import LEVELS


def panel(label):
    return block(label, 2, 0, (0.05, 1.6, 1.2), bottom=0.3)


def missing(world, index, seed=0, level="field", pose=None):
    """Which pixels show the object, and which have no depth."""
    robot = Drive(world, noise=level, seed=seed).robot
    robot.body.pose = pose or robot.body.pose
    return robot.camera.render(robot.body.pose).objects == index, robot.frame().depth_m == 0


@pytest.mark.parametrize("label", ["window", "Mirror", "television"])
def test_most_of_a_shiny_thing_has_no_depth_in_patches(label):
    looks = [missing(room(panel(label)), 0, seed) for seed in range(8)]
    assert np.mean([holes[shown].mean() for shown, holes in looks]) == pytest.approx(0.7, abs=0.05)
    shown, holes = looks[0]
    assert (holes != np.roll(holes, 1, axis=1))[shown].mean() < 0.05
    assert not holes[:, 32:][~shown[:, 32:]].any()


def test_it_is_so_for_meshes_and_only_at_field(tmp_path):
    world = furnished(tmp_path, ("tv", panel("")))
    shown, holes = missing(world, 6)
    assert 0.5 < holes[shown].mean() < 0.9
    assert not missing(world, 6, level="typical")[1].any()


def test_the_patches_stay_on_the_object_as_the_robot_moves():
    world = room(panel("tv"))
    first, second = missing(world, 0), missing(world, 0, pose=Pose(0, 1.975 / 8, 0))
    assert (first[1] == np.roll(second[1], -40, axis=1))[first[0]].mean() > 0.97


def test_a_tenth_of_other_objects_has_gaps_too():
    world = room(*[panel("tv cabinet")] * 2000)
    affected = DepthGaps(world, LEVELS["field"], 0).affects(np.arange(2006))
    assert affected[:2000].mean() == pytest.approx(0.1, abs=0.02)
    shells = [DepthGaps(room(), LEVELS["field"], seed).any for seed in range(20)]
    assert not any(shells)


def test_the_left_of_the_picture_has_no_depth():
    holes = missing(room(), 0)[1]
    assert holes[:, :32].all()
    assert not holes[:, 32:].any()


def test_the_lidar_loses_the_same_share():
    def returns(level, seed):
        points = Drive(room(panel("window")), "panorama", noise=level, seed=seed).robot.points(1.0)
        return (np.abs(points - (2, 0, 0.9)) < (0.1, 0.8, 0.6)).all(axis=1).sum()

    kept = [returns("field", seed) / returns("typical", seed) for seed in range(8)]
    assert np.mean(kept) == pytest.approx(0.3, abs=0.06)
