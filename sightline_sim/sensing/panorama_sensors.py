"""The challenge robot's sensors: an equirectangular camera, and a lidar that leans forward."""

import math

import numpy as np

from sightline.geometry import Array, Pose
from sightline_sim.sensing.sensors import Rendering, photograph
from sightline_sim.worlds import raycast
from sightline_sim.worlds.noise import SensorNoise
from sightline_sim.worlds.palette import Palette
from sightline_sim.worlds.world import World

WIDTH, HEIGHT = 1920, 640
CAMERA_HEIGHT_M = 0.85
LIDAR_HEIGHT_M = 0.75

_LOWEST_AHEAD, _LOWEST_BEHIND = math.radians(-32), math.radians(9)
_LIDAR_SPAN = math.radians(59)  # from its lowest ray to its highest


def render_panorama(world: World, palette: Palette, pose: Pose) -> Array:
    """BGR, 360 by 120 degrees. Its middle looks ahead, and azimuth grows to the left."""
    return photograph_panorama(world, palette, pose).bgr


def photograph_panorama(world: World, palette: Palette, pose: Pose) -> Rendering:
    """As `render_panorama`, with what each pixel shows."""
    step = math.tau / WIDTH
    azimuths = (WIDTH / 2 - 0.5 - np.arange(WIDTH)) * step
    slopes = np.tan((HEIGHT / 2 - 0.5 - np.arange(HEIGHT)) * step)
    directions = raycast.unit_vectors(azimuths + pose.yaw)
    return photograph(world, palette, (*pose.xy, CAMERA_HEIGHT_M), directions, slopes)


def lidar_covers(forward: Array, left: Array, up: Array) -> Array:
    """Which offsets from the lidar, in the robot's axes, are outside its blind zones."""
    level = np.maximum(np.hypot(forward, left), 1e-6)
    middle, tilt = (_LOWEST_AHEAD + _LOWEST_BEHIND) / 2, (_LOWEST_AHEAD - _LOWEST_BEHIND) / 2
    above_lowest = np.arctan2(up, level) - (middle + tilt * forward / level)
    return np.asarray((above_lowest >= 0) & (above_lowest <= _LIDAR_SPAN))


class Lidar:
    """Its rays fall between those of the sweep before, so sweeps add up even while it stands."""

    def __init__(self, world: World, noise: SensorNoise, random: np.random.Generator) -> None:
        self._world, self._noise, self._random = world, noise, random

    def points(self, pose: Pose, step_deg: float = 1.0) -> Array:
        """One sweep: float32 (n, 3) in the map frame. Ranges have the errors of depth."""
        step = math.radians(step_deg)
        across, up = self._random.random(2) * step
        azimuths = np.arange(across, math.tau, step)
        elevations = np.arange(_LOWEST_AHEAD + up, _LOWEST_BEHIND + _LIDAR_SPAN, step)
        eye, own = (*pose.xy, LIDAR_HEIGHT_M), raycast.unit_vectors(azimuths)
        directions, slopes = raycast.unit_vectors(azimuths + pose.yaw), np.tan(elevations)
        reach = self._world.cast(eye, directions, slopes).reach
        cos, sin = raycast.unit_vectors(elevations).T
        ranges = self._noise.depth_mm(reach / cos[:, None])
        lit = lidar_covers(own[:, 0], own[:, 1], slopes.astype(np.float32)[:, None])
        rows, columns = np.nonzero(lit & (ranges > 0))
        metres = ranges[rows, columns] * np.float32(0.001)
        level = directions[columns] * (metres * cos[rows])[:, None]
        return np.asarray(np.column_stack([level, metres * sin[rows]]) + eye, np.float32)
