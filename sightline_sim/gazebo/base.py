"""The stand-in for Nav2, driving Gazebo's robot by velocity."""

import dataclasses
import math

import numpy as np

from sightline.errors import InputError
from sightline.events import Scan
from sightline.geometry import Pose
from sightline.settings import Settings
from sightline.settings.sim import SimSettings
from sightline_sim.bases.costmap import Costmap
from sightline_sim.bases.follower import Velocity
from sightline_sim.bases.navigator import Navigator
from sightline_sim.gazebo.server import RgbdFrame, StepReport, Sweep
from sightline_sim.sensing.sensors import scan_points
from sightline_sim.worlds.world import STEP_M, World

DEPTH_MARK_RANGE_M = 2.5  # Nav2's stock `obstacle_max_range`
SCAN_MARK_RANGE_M = 4.0  # Gazebo's lidar is 5 cm out at 8 m, and a mark is never cleared
_PIXEL_STEP = 4


def check_settings(settings: Settings) -> None:
    if settings.robot.kind != "rgbd":
        raise InputError(f"Gazebo has only the rgbd robot, not {settings.robot.kind}")
    if settings.sim.keepout_filter:
        raise InputError("sim.keepout_filter: Gazebo's stand-in base takes no keep-out mask")


class GazeboBase:
    """It knows the world's extent, and learns of obstacles from Gazebo's scans and depth alone."""

    def __init__(self, world: World, settings: SimSettings) -> None:
        self.navigator = Navigator(Costmap(world))
        self._camera_height_m, self._height_m = settings.camera_height_m, world.height_m

    def command(self, report: StepReport) -> Velocity:
        pose = report.motion.pose
        if report.sweep:
            near = dataclasses.replace(as_scan(report.sweep, pose), range_max=SCAN_MARK_RANGE_M)
            self.navigator.costmap.mark(scan_points(near))
        if report.shot:
            self._mark_depth(report.shot, pose)
        return self.navigator.command(report.motion.stamp, pose)

    def _mark_depth(self, shot: RgbdFrame, pose: Pose) -> None:
        """A table top, or a box that ends below the lidar, shows only here."""
        fx, _, cx, _, fy, cy = shot.k[:6]
        depth = shot.depth_m[::_PIXEL_STEP, ::_PIXEL_STEP]
        rows, columns = np.nonzero((depth > 0) & (depth < DEPTH_MARK_RANGE_M))
        forward = depth[rows, columns]
        left = (cx - columns * _PIXEL_STEP) / fx * forward
        height = self._camera_height_m + (cy - rows * _PIXEL_STEP) / fy * forward
        cos, sin = math.cos(pose.yaw), math.sin(pose.yaw)
        places = np.column_stack([forward * cos - left * sin, forward * sin + left * cos]) + pose.xy
        self.navigator.costmap.mark(places[(height > STEP_M) & (height < self._height_m)])


def as_scan(sweep: Sweep, pose: Pose) -> Scan:
    ranges = np.array(sweep.ranges, np.float32)
    ranges[ranges < sweep.range_min] = np.nan
    return Scan(sweep.stamp, pose, sweep.angle_min, sweep.angle_step, sweep.range_max, ranges)
