import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from sightline.spatial import rotations

QUATERNIONS = np.vstack([np.eye(4), np.random.default_rng(0).normal(size=(50, 4))])
TURNS = Rotation.from_quat(QUATERNIONS)


def test_a_quaternion_is_xyzw_and_the_turn_comes_before_the_shift():
    quarter_turn_about_z = rotations.matrix_from((1, 2, 3), (0, 0, 5, 5))
    np.testing.assert_allclose(quarter_turn_about_z @ (1, 0, 0, 1), (1, 3, 3, 1))


def test_stacks_keep_their_shape_and_invert():
    matrices = rotations.matrix_from((1, 2, 3), QUATERNIONS.reshape(6, 9, 4))
    assert rotations.quaternion_from_matrix(matrices).shape == (6, 9, 4)
    np.testing.assert_allclose(rotations.invert(matrices), np.linalg.inv(matrices), atol=1e-12)


def test_the_yaw_of_a_tilted_pose_is_the_heading_of_its_x_axis():
    x, y, _ = TURNS.apply((1, 0, 0))[4:].T
    yaws = [rotations.yaw_from_quaternion(turn) for turn in QUATERNIONS[4:]]
    np.testing.assert_allclose(yaws, np.arctan2(y, x))


def test_quaternions_come_back_from_matrices_even_at_half_turns():
    back = rotations.quaternion_from_matrix(TURNS.as_matrix())
    np.testing.assert_allclose(np.abs(np.sum(back * TURNS.as_quat(), axis=1)), 1)
    assert (back[:, 3] >= 0).all()
    assert rotations.quaternion_from_matrix(np.eye(4)).tolist() == [0, 0, 0, 1]


@pytest.mark.parametrize("yaw", [-3.0, 0.0, 1.2])
def test_yaw(yaw):
    turn = rotations.quaternion_from_yaw(yaw)
    assert rotations.yaw_from_quaternion(turn) == pytest.approx(yaw)
    pose = rotations.pose_from_matrix(rotations.matrix_from((1, 2, 3), turn))
    assert pose == pytest.approx((1, 2, yaw))


def test_poses_are_interpolated_the_short_way_and_held_beyond_the_ends():
    poses = np.array(
        [(x, 0, 0, *rotations.quaternion_from_yaw(yaw)) for x, yaw in [(0, 3), (4, -3)]]
    )
    found = rotations.interpolate(np.array([10.0, 12.0]), poses, np.array([9.0, 10.5, 13.0]))
    expected = [(0, 0, 3), (1, 0, 3 + (2 * np.pi - 6) / 4), (4, 0, -3)]
    np.testing.assert_allclose([rotations.pose_from_matrix(one) for one in found], expected)
