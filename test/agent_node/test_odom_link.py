import pytest

from agent_node.odom_link import OdomLink
from sightline.geometry import Pose
from sightline.settings.sensor import SensorModel
from sightline.spatial.rigid import Rigid
from sightline.spatial.rotations import pose_from_matrix, quaternion_from_yaw
from sightline.spatial.transforms import TransformBuffer


def followed(link_at, scan_hz=5, seconds=8):
    """Drives along odom's x axis, by real TF. Gives the poses to go by, and the corrections."""
    transforms, link = TransformBuffer(), OdomLink(SensorModel())
    for scan in range(seconds * scan_hz + 1):
        x, y, yaw = link_at(scan / scan_hz)
        transforms.add("map", "odom", scan / scan_hz, (x, y, 0), quaternion_from_yaw(yaw))
    poses, corrections = [], []
    for time in (tick / 10 for tick in range(seconds * 10)):
        odom = pose_from_matrix(transforms.lookup("map", "odom", time))
        pose, correction = link.follow(time, Rigid(*odom).pose(Pose(time / 2, 0, 0)), odom)
        poses.append(pose)
        corrections += filter(None, [correction])
    return poses, corrections


@pytest.mark.parametrize("scan_hz", [2, 5, 10])
@pytest.mark.parametrize("step", [(0, 0.3, 0), (0, 1.5, 0), (0.1, -0.4, 0.2)])
def test_a_step_in_the_link_is_one_whole_correction_however_tf_spreads_it(scan_hz, step):
    _, corrections = followed(lambda time: step if time >= 3 else (0, 0, 0), scan_hz)
    assert corrections == [pytest.approx(step)]


def test_the_robot_goes_by_odometry_until_a_correction_is_over():
    poses, _ = followed(lambda time: (0, 1.5 * (time >= 3), 0))
    assert {round(pose.y, 6) for pose in poses} == {0, 1.5}


def test_small_steps_in_quick_succession_add_up():
    _, corrections = followed(lambda time: (0, min(max(time - 3, 0), 1) * 0.6, 0))
    assert corrections == [pytest.approx((0, 0.6, 0))]


@pytest.mark.parametrize(
    "link_at",
    [
        lambda time: (0, 0.05 * time, 0),  # it keeps up with the drift, so nothing was misplaced
        lambda time: (0.08 * (round(time * 5) % 2), 0, 0),
        lambda time: (0, 1.0 * (3 <= time < 3.1), 0),
    ],
    ids=["creep", "jitter", "stray"],
)
def test_what_leaves_the_pose_as_it_was_is_no_correction(link_at):
    assert followed(link_at, seconds=8)[1] == []


def test_a_correction_that_is_too_large_to_carry_is_left_in_the_pose():
    poses, corrections = followed(lambda time: (0, 8.0 * (time >= 3), 0))
    assert corrections == [] and poses[30].y == pytest.approx(8)
