import numpy as np
import pytest

from sightline.geometry import Pose
from sightline_sim.worlds.noise import LEVELS, SensorNoise


@pytest.mark.parametrize(
    ("level", "reach", "sigma", "holes"),
    [("none", 8, 0, 0), ("typical", 8, 0.004, 0.05), ("harsh", 6, 0.008, 0.15)],
)
def test_depth_has_its_range_its_error_and_its_holes(level, reach, sigma, holes):
    truth = np.array([0.29, reach + 0.01, 0.31, 2, 4, reach - 0.01], np.float32)
    depth = SensorNoise(LEVELS[level], 1).depth_mm(truth[:, None].repeat(20_000, axis=1))
    assert depth.dtype == np.uint16
    assert not depth[:2].any()
    for metres, row in zip(truth[2:], depth[2:], strict=True):
        assert np.mean(row == 0) == pytest.approx(holes, abs=0.01)
        errors = row[row > 0] / 1000 - metres
        assert errors.std() == pytest.approx(sigma * metres**2, rel=0.03, abs=2e-4)
        assert abs(errors.mean()) < 0.03 * errors.std() + 2e-4


def test_each_frame_has_errors_of_its_own():
    noise, truth = SensorNoise(LEVELS["typical"], 1), np.full((100, 100), 3, np.float32)
    first, second = noise.depth_mm(truth).ravel(), noise.depth_mm(truth).ravel()
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.05


@pytest.mark.parametrize(
    ("level", "metres", "degrees"), [("none", 0, 0), ("typical", 0.01, 0.5), ("harsh", 0.03, 1.5)]
)
def test_the_pose_at_capture_is_off(level, metres, degrees):
    noise = SensorNoise(LEVELS[level], 1)
    poses = np.array([noise.pose(Pose(1, 2, 0.5)) for _ in range(4000)])
    assert poses.std(axis=0) == pytest.approx([metres, metres, np.radians(degrees)], 0.05, 1e-9)
    assert poses.mean(axis=0) == pytest.approx([1, 2, 0.5], abs=0.002)
