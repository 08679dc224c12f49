"""The rgbd robot's camera and planar scanner. Errors are added by `noise.SensorNoise`."""

import math
from typing import NamedTuple

import numpy as np

from sightline.events import Scan
from sightline.geometry import Array, Point3, Pose
from sightline.settings.sim import SimSettings
from sightline.views import Pinhole
from sightline_sim.worlds import raycast
from sightline_sim.worlds.palette import Palette
from sightline_sim.worlds.world import World

WIDTH, HEIGHT = 640, 480
SCAN_HEIGHT_M = 0.15
SCAN_RANGE_M = 12.0
SCAN_RAYS = 360


class Frame(NamedTuple):
    bgr: Array  # uint8 (height, width, 3)
    depth_m: Array  # float32, exact, along the optical axis


class Rendering(NamedTuple):
    bgr: Array  # textured, or in the palette's colours in a world of boxes
    hits: raycast.Hits
    textured: bool

    @property
    def depth_m(self) -> Array:
        """Exact, along the optical axis."""
        return self.hits.reach

    @property
    def objects(self) -> Array:
        """For each pixel, its object's index in `World.boxes`, or -1."""
        return self.hits.objects


def photograph(
    world: World, palette: Palette, eye: Point3, directions: Array, slopes: Array
) -> Rendering:
    hits, bgr = world.photograph(eye, directions, slopes)
    return Rendering(palette.paint(hits.code) if bgr is None else bgr, hits, bgr is not None)


def render_view(world: World, pose: Pose, settings: SimSettings | None = None) -> Rendering:
    """What the rgbd camera sees from a pose. For many views, keep a `Camera`."""
    return Camera(world, Palette(world), settings or SimSettings()).render(pose)


class Camera:
    """A level pinhole camera above the robot's centre, facing forward."""

    def __init__(self, world: World, palette: Palette, settings: SimSettings) -> None:
        self._world, self._palette = world, palette
        self.height_m = settings.camera_height_m
        focal = WIDTH / 2 / math.tan(math.radians(settings.camera_fov_deg) / 2)
        self.pinhole = Pinhole(WIDTH, HEIGHT, focal, focal, (WIDTH - 1) / 2, (HEIGHT - 1) / 2)
        self._rightward = (np.arange(WIDTH) - self.pinhole.cx) / focal
        self._slopes = (self.pinhole.cy - np.arange(HEIGHT)) / focal

    def frame(self, pose: Pose) -> Frame:
        rendering = self.render(pose)
        return Frame(rendering.bgr, rendering.depth_m)

    def render(self, pose: Pose) -> Rendering:
        cos, sin = math.cos(pose.yaw), math.sin(pose.yaw)
        directions = np.stack([cos + self._rightward * sin, sin - self._rightward * cos], axis=-1)
        eye = (*pose.xy, self.height_m)
        return photograph(self._world, self._palette, eye, directions, self._slopes)

    def map_from_camera(self, pose: Pose) -> Array:
        cos, sin = math.cos(pose.yaw), math.sin(pose.yaw)
        return np.array(
            [[sin, 0, cos, pose.x], [-cos, 0, sin, pose.y], [0, -1, 0, self.height_m], [0, 0, 0, 1]]
        )

    def covers(self, forward: Array, left: Array, up: Array) -> Array:
        """Which offsets from the camera, in the robot's axes, are in its field of view."""
        return np.asarray(
            (np.abs(left) <= forward * self._rightward[-1])
            & (np.abs(up) <= forward * self._slopes[0])
        )


class Scanner:
    """A planar scanner that sees all round, from behind the robot and anticlockwise."""

    def __init__(self, world: World, height_m: float = SCAN_HEIGHT_M) -> None:
        self._world, self._height_m = world, height_m
        self.boxes = world.crossing(height_m)
        self._angles = np.linspace(-math.pi, math.pi, SCAN_RAYS, endpoint=False)
        self._last: tuple[Pose, Array] | None = None

    def scan(self, time: float, pose: Pose) -> Scan:
        if self._last is None or self._last[0] != pose:
            ranges = self._world.ranges((*pose.xy, self._height_m), self._angles + pose.yaw)
            ranges[ranges > SCAN_RANGE_M] = np.inf
            self._last = pose, ranges
        return Scan(time, pose, -math.pi, math.tau / SCAN_RAYS, SCAN_RANGE_M, self._last[1])


def scan_points(scan: Scan) -> Array:
    """A scan's returns (n, 2) in the map frame."""
    beams = np.flatnonzero(scan.ranges <= scan.range_max)
    angles = scan.sensor.yaw + scan.angle_min + scan.angle_step * beams
    return np.asarray(raycast.unit_vectors(angles) * scan.ranges[beams, None] + scan.sensor.xy)
