"""The rgbd robot's camera and planar scanner. Errors are added by `noise.SensorNoise`."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from sightline.events import Scan
from sightline.geometry import Array, Point3, Pose
from sightline.settings.sim import SimSettings
from sightline.views import Pinhole
from sightline_sim.sensing.depth_gaps import DepthGaps
from sightline_sim.worlds import raycast
from sightline_sim.worlds.noise import LEVELS
from sightline_sim.worlds.palette import Palette
from sightline_sim.worlds.world import World

WIDTH, HEIGHT = 640, 480
SCAN_HEIGHT_M = 0.15
SCAN_RANGE_M = 12.0
SCAN_RAYS = 360


class RenderedFrame(NamedTuple):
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

    def resampled(self, x: Array, y: Array) -> "Rendering":
        """With each pixel taken from column `x` and row `y`. Only textures are blended."""

        def remap(picture: Array, blend: bool = False) -> Array:
            method = cv2.INTER_LINEAR if blend else cv2.INTER_NEAREST
            return cv2.remap(picture, x, y, method, borderMode=cv2.BORDER_WRAP)

        hits = raycast.Hits(remap(self.hits.reach), remap(self.hits.code))
        return Rendering(remap(self.bgr, self.textured), hits, self.textured)


def photograph(
    world: World, palette: Palette, eye: Point3, directions: Array, slopes: Array
) -> Rendering:
    hits, bgr = world.photograph(eye, directions, slopes)
    return Rendering(palette.paint(hits.code) if bgr is None else bgr, hits, bgr is not None)


def render_view(world: World, pose: Pose, settings: SimSettings | None = None) -> Rendering:
    """What the rgbd camera sees from a pose. For many views, keep a `Camera`."""
    return Camera(world, Palette(world), settings or SimSettings()).render(pose)


class Camera:
    """A pinhole camera above the robot's centre, facing forward, and level but for `pitch`."""

    def __init__(self, world: World, palette: Palette, settings: SimSettings) -> None:
        self._world, self._palette = world, palette
        self.height_m = settings.camera_height_m
        focal = WIDTH / 2 / math.tan(math.radians(settings.camera_fov_deg) / 2)
        self.pinhole = Pinhole(WIDTH, HEIGHT, focal, focal, (WIDTH - 1) / 2, (HEIGHT - 1) / 2)
        self._rightward = (np.arange(WIDTH) - self.pinhole.cx) / focal
        self._slopes = (self.pinhole.cy - np.arange(HEIGHT)) / focal
        noise = LEVELS[settings.noise]
        self.pitch = noise.pitch(settings.seed)
        self._gaps = DepthGaps(world, noise, settings.seed, settings.shiny_floor)
        self._blind_columns = round(noise.blind_left * WIDTH)
        # For each row, its rays' forward and upward parts.
        self._forward = math.cos(self.pitch) - self._slopes * math.sin(self.pitch)
        self._upward = math.sin(self.pitch) + self._slopes * math.cos(self.pitch)

    def frame(self, pose: Pose) -> RenderedFrame:
        rendering = self.render(pose)
        return RenderedFrame(rendering.bgr, rendering.depth_m)

    def render(self, pose: Pose) -> Rendering:
        if not self.pitch:
            return self._render_level(pose, self._rightward)
        # A pitched camera's rows are those of a level one, each stretched sideways a little.
        columns = self._rightward / self._forward[:, None] * self.pinhole.fx
        half = math.ceil(columns.max())
        level = self._render_level(pose, np.arange(-half, half + 1) / self.pinhole.fx)
        level.hits.reach[:] /= self._forward[:, None]
        rows = np.arange(HEIGHT, dtype=np.float32).repeat(WIDTH).reshape(HEIGHT, WIDTH)
        return level.resampled((columns + half).astype(np.float32), rows)

    def readable_depth(self, pose: Pose, seen: Rendering) -> Array:
        """The exact depth, with 0 where the camera can get no reading."""
        if not (self._gaps.any or self._blind_columns):
            return seen.depth_m
        depth, objects = seen.depth_m.copy(), seen.objects
        depth[:, : self._blind_columns] = 0
        rows, columns = np.nonzero(self._gaps.affects(objects))
        rays = np.column_stack([self._rightward[columns], -self._upward[rows], self._forward[rows]])
        level = self.map_from_camera(pose)
        points = (rays * depth[rows, columns, None]) @ level[:3, :3].T + level[:3, 3]
        missing = self._gaps.missing(objects[rows, columns], points)
        depth[rows[missing], columns[missing]] = 0
        return depth

    def _render_level(self, pose: Pose, rightward: Array) -> Rendering:
        cos, sin = math.cos(pose.yaw), math.sin(pose.yaw)
        directions = np.stack([cos + rightward * sin, sin - rightward * cos], axis=-1)
        eye, slopes = (*pose.xy, self.height_m), self._upward / self._forward
        return photograph(self._world, self._palette, eye, directions, slopes)

    def map_from_camera(self, pose: Pose) -> Array:
        """As the robot is told it, which is level."""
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
        self._last: tuple[tuple[Pose, int], Array] | None = None

    def scan(self, time: float, pose: Pose) -> Scan:
        if self._last is None or self._last[0] != (pose, self._world.revision):
            ranges = self._world.ranges((*pose.xy, self._height_m), self._angles + pose.yaw)
            ranges[ranges > SCAN_RANGE_M] = np.inf
            self._last = (pose, self._world.revision), ranges
        return Scan(time, pose, -math.pi, math.tau / SCAN_RAYS, SCAN_RANGE_M, self._last[1])


def scan_points(scan: Scan) -> Array:
    """A scan's returns (n, 2) in the map frame."""
    beams = np.flatnonzero(scan.ranges <= scan.range_max)
    angles = scan.sensor.yaw + scan.angle_min + scan.angle_step * beams
    return np.asarray(raycast.unit_vectors(angles) * scan.ranges[beams, None] + scan.sensor.xy)
