import numpy as np
import pytest
from scipy.spatial.transform import Rotation, Slerp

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


MOTIONS = rotations.normalised(np.vstack([np.arange(162).reshape(3, -1) % 7, QUATERNIONS.T]))


def matrices(motions):
    return rotations.matrix_from(motions[:3].T, motions[3:].T)


def test_motions_compose_and_reverse_as_their_matrices_do():
    one, other = MOTIONS, MOTIONS[:, ::-1]
    ours = matrices(rotations.compose(rotations.reverse(one), other))
    np.testing.assert_allclose(ours, np.linalg.inv(matrices(one)) @ matrices(other), atol=1e-9)


def test_turns_are_interpolated_the_short_way_as_scipy_does():
    ours = rotations.interpolate(MOTIONS[:, 4:-1], MOTIONS[:, 5:], np.full(49, 0.3))
    theirs = Slerp(range(50), TURNS[4:])(np.arange(49) + 0.3)
    np.testing.assert_allclose(matrices(ours)[:, :3, :3], theirs.as_matrix(), atol=1e-9)
