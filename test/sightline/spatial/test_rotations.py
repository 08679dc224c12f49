import numpy as np
import pytest
from scipy.spatial.transform import Rotation, Slerp

from sightline.spatial import rotations

QUATERNIONS = np.vstack([np.eye(4), np.random.default_rng(0).normal(size=(50, 4))])
TURNS = Rotation.from_quat(QUATERNIONS)


def test_matrices_agree_with_scipy_and_invert():
    matrices = rotations.matrix_from((1, 2, 3), QUATERNIONS)
    np.testing.assert_allclose(matrices[:, :3, :3], TURNS.as_matrix(), atol=1e-12)
    np.testing.assert_allclose(rotations.invert(matrices), np.linalg.inv(matrices), atol=1e-12)


def test_quaternions_come_back_from_matrices_even_at_half_turns():
    back = rotations.quaternion_from_matrix(TURNS.as_matrix())
    np.testing.assert_allclose(np.abs(np.sum(back * TURNS.as_quat(), axis=1)), 1)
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
