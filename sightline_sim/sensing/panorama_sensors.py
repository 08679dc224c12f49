"""The challenge robot's sensors: an equirectangular camera, and a lidar that leans forward."""

import functools
import math

import numpy as np

from sightline.geometry import Array, Pose
from sightline_sim.sensing.depth_gaps import DepthGaps
from sightline_sim.sensing.sensors import Rendering, photograph
from sightline_sim.worlds import raycast
from sightline_sim.worlds.noise import SensorNoise
from sightline_sim.worlds.palette import Palette
from sightline_sim.worlds.world import World

WIDTH, HEIGHT = 1920, 640
CAMERA_HEIGHT_M = 0.85
LIDAR_HEIGHT_M = 0.75

_PIXEL_RAD = math.tau / WIDTH
_LOWEST_AHEAD, _LOWEST_BEHIND = math.radians(-32), math.radians(9)
_LIDAR_SPAN = math.radians(59)  # from its lowest ray to its highest


def photograph_panorama(
    world: World, palette: Palette, pose: Pose, pitch: float = 0.0
) -> Rendering:
    """360 by 120 degrees, from a camera that looks up by `pitch`.

    The picture's middle looks ahead, and azimuth grows to the left.
    """
    rows = HEIGHT + 2 * math.ceil(abs(pitch) / _PIXEL_RAD)
    directions = raycast.unit_vectors(_angles(WIDTH) + pose.yaw)
    eye = (*pose.xy, CAMERA_HEIGHT_M)
    level = photograph(world, palette, eye, directions, np.tan(_angles(rows)))
    return level.resampled(*_pitch_table(pitch, rows)) if pitch else level


def _angles(pixels: int) -> Array:
    return (pixels / 2 - 0.5 - np.arange(pixels)) * _PIXEL_RAD


@functools.lru_cache(maxsize=1)
def _pitch_table(pitch: float, level_rows: int) -> tuple[Array, Array]:
    """For each pixel of a pitched panorama, its column and row in a level one."""
    azimuth, elevation = _angles(WIDTH), _angles(HEIGHT)[:, None]
    forward, left = np.cos(elevation) * np.cos(azimuth), np.cos(elevation) * np.sin(azimuth)
    cos, sin, up = math.cos(pitch), math.sin(pitch), np.sin(elevation)
    forward, up = forward * cos - up * sin, forward * sin + up * cos
    x = WIDTH / 2 - 0.5 - np.arctan2(left, forward) / _PIXEL_RAD
    y = level_rows / 2 - 0.5 - np.arcsin(up) / _PIXEL_RAD
    return x.astype(np.float32), y.astype(np.float32)


def lidar_covers(forward: Array, left: Array, up: Array) -> Array:
    """Which offsets from the lidar, in the robot's axes, are outside its blind zones."""
    level = np.maximum(np.hypot(forward, left), 1e-6)
    middle, tilt = (_LOWEST_AHEAD + _LOWEST_BEHIND) / 2, (_LOWEST_AHEAD - _LOWEST_BEHIND) / 2
    above_lowest = np.arctan2(up, level) - (middle + tilt * forward / level)
    return np.asarray((above_lowest >= 0) & (above_lowest <= _LIDAR_SPAN))


class Lidar:
    """Its rays fall between those of the sweep before, so sweeps add up even while it stands."""

    def __init__(
        self,
        world: World,
        noise: SensorNoise,
        random: np.random.Generator,
        gaps: DepthGaps,
    ) -> None:
        self._world, self._noise, self._random, self._gaps = world, noise, random, gaps

    def points(self, pose: Pose, step_deg: float = 1.0) -> Array:
        """One sweep: float32 (n, 3) in the map frame. Ranges have the errors of depth."""
        step = math.radians(step_deg)
        across, up = self._random.random(2) * step
        azimuths = np.arange(across, math.tau, step)
        elevations = np.arange(_LOWEST_AHEAD + up, _LOWEST_BEHIND + _LIDAR_SPAN, step)
        eye, own = (*pose.xy, LIDAR_HEIGHT_M), raycast.unit_vectors(azimuths)
        directions, slopes = raycast.unit_vectors(azimuths + pose.yaw), np.tan(elevations)
        hits = self._world.cast(eye, directions, slopes)
        cos, sin = raycast.unit_vectors(elevations).T
        ranges = self._noise.depth_mm(hits.reach / cos[:, None])
        lit = lidar_covers(own[:, 0], own[:, 1], slopes.astype(np.float32)[:, None])
        if self._gaps.any:
            rows, columns = np.nonzero(lit & self._gaps.affects(hits.objects))
            rays = np.column_stack([directions[columns], slopes[rows]])
            points = rays * hits.reach[rows, columns, None] + eye
            lit[rows, columns] = ~self._gaps.missing(hits.objects[rows, columns], points)
        rows, columns = np.nonzero(lit & (ranges > 0))
        metres = ranges[rows, columns] * np.float32(0.001)
        level = directions[columns] * (metres * cos[rows])[:, None]
        return np.asarray(np.column_stack([level, metres * sin[rows]]) + eye, np.float32)
