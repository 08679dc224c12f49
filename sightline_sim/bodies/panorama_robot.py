"""The `panorama` robot: the CMU VLN Challenge's, with no Nav2 and no depth camera."""

import cv2
import numpy as np

from grounding_node.camera.panorama import CUT, CUTS, Panorama, cut_view
from sightline.events import BaseResult, Capture, Cloud, Goto, KeepOuts
from sightline.geometry import Array, Pose
from sightline.settings import Settings
from sightline.spatial.sensor_events import thin
from sightline.views import View
from sightline_sim.bases.body import SimulatedBody
from sightline_sim.bases.costmap import true_map
from sightline_sim.bases.drift import Drift
from sightline_sim.bases.person import Person
from sightline_sim.bases.way_point_base import RADIUS_M, SPEED_M_S, WayPointBase
from sightline_sim.sensing.depth_gaps import DepthGaps
from sightline_sim.sensing.panorama_sensors import LIDAR_HEIGHT_M, Lidar, photograph_panorama
from sightline_sim.worlds.noise import LEVELS, SensorNoise, stream
from sightline_sim.worlds.palette import Palette
from sightline_sim.worlds.viewpoints import Viewpoints
from sightline_sim.worlds.visited import VisitedWorld
from sightline_sim.worlds.world import World

# In one process a sweep is cast only when it is used. One for a capture stands for the few that
# the real lidar makes as the robot comes to rest.
_SWEEP_STEP_DEG, _CAPTURE_STEP_DEG = 1.5, 0.6
_OBSTACLE_M = 0.5  # any height over the base's threshold will do


class PanoramaRobot:
    def __init__(
        self, world: World, palette: Palette, viewpoints: Viewpoints, settings: Settings
    ) -> None:
        noise, seed = LEVELS[settings.sim.noise], settings.sim.seed
        self.body = SimulatedBody(world, SPEED_M_S, Drift.of(noise, seed), RADIUS_M)
        self.base = WayPointBase(world, self.body.true_goal)
        self.noise = SensorNoise(noise, seed)
        self.given_map = true_map(world) if settings.sim.give_map else None
        gaps = DepthGaps(world, noise, seed, settings.sim.shiny_floor)
        self.lidar = Lidar(world, self.noise, stream(seed, "lidar"), gaps)
        self._pitch = noise.pitch(seed)
        self._person = Person(world, self.base.costmap) if isinstance(world, VisitedWorld) else None
        self.field_of_view = CUT.field_of_view
        self._world, self._palette, self._viewpoints = world, palette, viewpoints
        self._panorama = Panorama(settings.camera)
        self._swept: tuple[tuple[Pose, int], Array] | None = None
        self._pictured: tuple[tuple[Pose, int], Array] | None = None

    @property
    def moving(self) -> bool:
        return self.base.busy

    def step(self, time: float, seconds: float) -> list[BaseResult]:
        """Move on from `time`. Nothing reports arrival."""
        if self._person:
            self._person.update(time, self.body.pose, self.base.path)
        self.body.drive(*self.base.command(time, self.body.pose), seconds)
        return []

    def goto(self, time: float, goto: Goto) -> None:
        self.base.send(goto.pose.xy)

    def halt(self, time: float) -> None:
        """The only way to stop it is a way point where it stands."""
        self.base.send(self.body.told.xy)

    def keep_out(self, keep_outs: KeepOuts) -> None:
        """This base takes no keep-outs."""

    def image(self) -> Array:
        """The panorama. The stand-in is handed ids for each view that will be cut from it."""
        pose = self.body.pose
        if self._pictured is None or self._pictured[0] != (pose, self._world.revision):
            seen = photograph_panorama(self._world, self._palette, pose, self._pitch)
            ids = self._palette.paint(seen.hits.code) if seen.textured else seen.bgr
            for index in range(CUTS):
                cuts = cut_view(seen.bgr, index), cut_view(ids, index, cv2.INTER_NEAREST)
                self._viewpoints.note(pose.xy, *cuts)
            self._pictured = (pose, self._world.revision), seen.bgr
        return self._pictured[1]

    def points(self, step_deg: float) -> Array:
        """One sweep of the lidar, in the map frame as the robot is told it."""
        return self.body.told_points(self.lidar.points(self.body.pose, step_deg))

    def terrain_points(self) -> Array:
        """The base's terrain map (n, 4): x, y, z, and as intensity the height above the floor."""
        terrain = self.base.terrain
        xy = np.vstack([terrain.floor, terrain.obstacles])
        heights = _OBSTACLE_M * (np.arange(len(xy)) >= len(terrain.floor))
        points = self.body.told_points(np.column_stack([xy, heights]))
        return np.column_stack([points, heights]).astype(np.float32)

    def sweep(self, time: float) -> Cloud:
        told = self.body.told
        if self._swept is None or self._swept[0] != (told, self._world.revision):
            points = self.points(_SWEEP_STEP_DEG)
            self._panorama.add_points(points)
            self._swept = (told, self._world.revision), thin(points)
        return Cloud(time, (*told.xy, LIDAR_HEIGHT_M), self._swept[1])

    def capture(self, time: float, capture: Capture) -> tuple[View, ...]:
        self._panorama.add_points(self.points(_CAPTURE_STEP_DEG))
        picture, believed = self.image(), self.noise.pose(self.body.told)
        return self._panorama.views(capture.look, time, picture, believed)
