import math

import numpy as np

from sightline.settings.sim import SimSettings
from sightline.spatial.rotations import quaternion_from_yaw
from sightline_sim.gazebo.base import GazeboBase
from sightline_sim.gazebo.server import Motion, RgbdFrame, StepReport, Sweep
from sightline_sim.worlds.world import World

FACING_NORTH = Motion(1.0, (0.5, -1.0, 0.0), quaternion_from_yaw(math.pi / 2), (0.0, 0.0))


def marks(sweep=None, shot=None):
    base = GazeboBase(World([]), SimSettings())
    base.command(StepReport(FACING_NORTH, 0, sweep, shot))
    costmap = base.navigator.costmap
    return costmap.centres(*np.nonzero(costmap.clearance == 0))


def test_near_returns_are_marked_and_readings_out_of_range_are_not():
    sweep = Sweep(1.0, "lidar", 0.0, math.pi / 2, 0.1, 12.0, [1.0, -math.inf, math.inf, 0.05])
    np.testing.assert_allclose(marks(sweep=sweep), [(0.5, 0.0)], atol=0.03)


def test_depth_marks_only_what_the_robot_could_touch():
    depth = np.full((480, 640), np.inf, np.float32)
    depth[300, 160] = 1.0  # a table's edge, ahead and to the left
    depth[400, 320] = 1.7  # the floor
    depth[100, 320] = 1.0  # a shelf overhead
    k = [320.0, 0.0, 320.0, 0.0, 320.0, 240.0, 0.0, 0.0, 1.0]
    shot = RgbdFrame(1.0, "camera_optical", 640, 480, b"", depth.tobytes(), k)
    np.testing.assert_allclose(marks(shot=shot), [(0.0, 0.0)], atol=0.03)
