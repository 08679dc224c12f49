"""The `panorama` robot: the CMU VLN Challenge's, with no Nav2 and no depth camera."""

import cv2

from grounding_node.camera.panorama import CUT, CUTS, Panorama, cut_view
from sightline.events import BaseResult, Capture, Cloud, Goto, KeepOuts
from sightline.geometry import Array, Pose
from sightline.settings import Settings
from sightline.spatial.sensor_events import thin
from sightline.views import View
from sightline_sim.bases.body import Body
from sightline_sim.bases.way_point_base import SPEED_M_S, WayPointBase
from sightline_sim.sensing.panorama_sensors import LIDAR_HEIGHT_M, Lidar, photograph_panorama
from sightline_sim.worlds.noise import LEVELS, SensorNoise, stream
from sightline_sim.worlds.palette import Palette
from sightline_sim.worlds.viewpoints import Viewpoints
from sightline_sim.worlds.world import World

# In one process a sweep is cast only when it is used. One for a capture stands for the few that
# the real lidar makes as the robot comes to rest.
_SWEEP_STEP_DEG, _CAPTURE_STEP_DEG = 1.5, 0.6


class PanoramaRobot:
    def __init__(
        self, world: World, palette: Palette, viewpoints: Viewpoints, settings: Settings
    ) -> None:
        self.body = Body(world, SPEED_M_S)
        self.base = WayPointBase(world)
        self.noise = SensorNoise(LEVELS[settings.sim.noise], settings.sim.seed)
        self.lidar = Lidar(world, self.noise, stream(settings.sim.seed, "lidar"))
        self.field_of_view = CUT.field_of_view
        self._world, self._palette, self._viewpoints = world, palette, viewpoints
        self._panorama = Panorama(settings.camera)
        self._swept: tuple[Pose, Array] | None = None
        self._pictured: tuple[Pose, Array] | None = None

    @property
    def moving(self) -> bool:
        return self.base.busy

    def step(self, time: float, seconds: float) -> list[BaseResult]:
        """Move on from `time`. Nothing reports arrival."""
        self.body.drive(*self.base.command(time, self.body.pose), seconds)
        return []

    def goto(self, time: float, goto: Goto) -> None:
        self.base.send(goto.pose.xy)

    def halt(self, time: float) -> None:
        """The only way to stop it is a way point where it stands, which it may move too."""
        self.base.send(self.body.pose.xy)

    def keep_out(self, keep_outs: KeepOuts) -> None:
        """This base takes no keep-outs."""

    def image(self) -> Array:
        """The panorama. The stand-in is handed ids for each view that will be cut from it."""
        pose = self.body.pose
        if self._pictured is None or self._pictured[0] != pose:
            seen = photograph_panorama(self._world, self._palette, pose)
            ids = self._palette.paint(seen.hits.code) if seen.textured else seen.bgr
            for index in range(CUTS):
                cuts = cut_view(seen.bgr, index), cut_view(ids, index, cv2.INTER_NEAREST)
                self._viewpoints.note(pose.xy, *cuts)
            self._pictured = pose, seen.bgr
        return self._pictured[1]

    def sweep(self, time: float) -> Cloud:
        pose = self.body.pose
        if self._swept is None or self._swept[0] != pose:
            points = self.lidar.points(pose, _SWEEP_STEP_DEG)
            self._panorama.add_points(points)
            self._swept = pose, thin(points)
        return Cloud(time, (*pose.xy, LIDAR_HEIGHT_M), self._swept[1])

    def capture(self, time: float, capture: Capture) -> tuple[View, ...]:
        pose = self.body.pose
        self._panorama.add_points(self.lidar.points(pose, _CAPTURE_STEP_DEG))
        return self._panorama.views(capture.look, time, self.image(), self.noise.pose(pose))
