"""The `rgbd` robot: a depth camera, a planar scanner, and a base that behaves as Nav2 does."""

import dataclasses

import numpy as np

from grounding_node.camera.floor import levelled
from grounding_node.camera.images import encode_picture
from sightline.events import BaseResult, Capture, Goto, KeepOuts, Map, Scan
from sightline.geometry import Array, Pose, ahead
from sightline.settings import Settings
from sightline.spatial.rigid import Rigid
from sightline.views import View
from sightline_sim.bases.body import SPEED_M_S, SimulatedBody
from sightline_sim.bases.costmap import Costmap, true_map
from sightline_sim.bases.drift import Drift
from sightline_sim.bases.follower import NO_PATH, Velocity
from sightline_sim.bases.localiser import Localiser
from sightline_sim.bases.navigator import Navigator
from sightline_sim.bases.person import Person
from sightline_sim.sensing.obstacle_marks import Lookout
from sightline_sim.sensing.sensors import Camera, RenderedFrame, Scanner, scan_points
from sightline_sim.worlds.noise import LEVELS, SensorNoise
from sightline_sim.worlds.palette import Palette
from sightline_sim.worlds.viewpoints import Viewpoints
from sightline_sim.worlds.visited import VisitedWorld
from sightline_sim.worlds.world import World

_MARK_PERIOD_S = 0.3
_MARK_RANGE_M = 2.5  # Nav2's stock `obstacle_max_range`
_HALT_GOAL = -1
_COURSE_M = 2.0  # driven by velocity, it is taken to be going this far straight on


class RgbdRobot:
    """Call `step` to let its own base drive, or `drive` to drive it by velocity."""

    def __init__(
        self, world: World, palette: Palette, viewpoints: Viewpoints, settings: Settings
    ) -> None:
        noise, seed = LEVELS[settings.sim.noise], settings.sim.seed
        self.localiser = Localiser.if_set(noise, settings.sim)
        self.body = SimulatedBody(world, SPEED_M_S, self.localiser or Drift.of(noise, seed))
        self.camera = Camera(world, palette, settings.sim)
        self.scanner = Scanner(world)
        costmap = Costmap(world)
        self.navigator = Navigator(costmap, self.body.true_goal)
        self._person = Person(world, costmap) if isinstance(world, VisitedWorld) else None
        self.noise = SensorNoise(noise, seed)
        self.given_map = self.as_told(true_map(world)) if settings.sim.give_map else None
        self.field_of_view = self.camera.pinhole.field_of_view
        self._world, self._palette, self._viewpoints = world, palette, viewpoints
        self._picture_format = settings.camera.picture_format if world.textured else "png"
        self._rendered: tuple[tuple[Pose, int], RenderedFrame] | None = None
        self._fit_floor = settings.camera.fit_floor
        self._obeys_masks = settings.sim.keepout_filter
        unscanned = np.setdiff1d(world.obstacles, self.scanner.boxes)
        height = self.camera.height_m
        self._lookout = Lookout(world, unscanned, height, _MARK_RANGE_M, self.camera.covers)
        self._marked: tuple[float, Pose] | None = None

    @property
    def moving(self) -> bool:
        return self.navigator.busy

    @property
    def odom(self) -> Pose | None:
        """Where its localiser has the odom frame, if it has one."""
        return Pose(*self.localiser.link) if self.localiser else None

    @property
    def map_from_world(self) -> Rigid:
        return self.localiser.map_from_world if self.localiser else Rigid()

    def as_told(self, grid: Map) -> Map:
        """A map of the world, in the robot's map frame."""
        return dataclasses.replace(grid, origin=self.map_from_world.pose(grid.origin))

    def step(self, time: float, seconds: float) -> list[BaseResult]:
        """Move on from `time`, and return the results of goals that have ended."""
        if self._person:
            self._person.update(time, self.body.pose, self.navigator.path)
        self._mark(time)
        self.body.drive(*self.navigator.command(time, self.body.pose), seconds)
        return self.navigator.take_results()

    def plan(self) -> Array | None:
        """A path (n, 2) that the base has just planned, in the frame that the robot is told."""
        path = self.navigator.take_plan()
        if path is None:
            return None
        return self.body.told_points(np.column_stack([path, np.zeros(len(path))]))[:, :2]

    def drive(self, time: float, velocity: Velocity, seconds: float) -> None:
        pose = self.body.pose
        if self._person:
            course = np.linspace(pose.xy, ahead(pose.xy, pose.yaw, _COURSE_M))
            self._person.update(time, pose, course if velocity[0] > 0 else NO_PATH)
        self.body.drive(*velocity, seconds)

    def goto(self, time: float, goto: Goto) -> None:
        self.navigator.send(time, goto.goal, goto.pose)

    def halt(self, time: float) -> None:
        """Cancel. A base that drives on with no goal can be stopped only through a new one."""
        if not self.navigator.cancel(time) and self.navigator.busy:
            self.navigator.send(time, _HALT_GOAL, self.body.pose)
            self.navigator.cancel(time)

    def keep_out(self, keep_outs: KeepOuts) -> None:
        if self._obeys_masks:
            costmap = self.navigator.costmap
            rims = (np.array(zone.polygon) for zone in keep_outs.zones)
            costmap.set_mask(costmap.draw([*map(self.map_from_world.inverse.points, rims)]))

    def sweep(self, time: float) -> Scan:
        return dataclasses.replace(self.scanner.scan(time, self.body.pose), sensor=self.body.told)

    def frame(self) -> RenderedFrame:
        """What the camera sees now, with exact depth or none. Put it through `noise.depth_mm`."""
        pose = self.body.pose
        if self._rendered is None or self._rendered[0] != (pose, self._world.revision):
            seen = self.camera.render(pose)
            ids = self._palette.paint(seen.hits.code) if seen.textured else seen.bgr
            self._viewpoints.note(pose.xy, seen.bgr, ids)
            frame = RenderedFrame(seen.bgr, self.camera.readable_depth(pose, seen))
            self._rendered = (pose, self._world.revision), frame
        return self._rendered[1]

    def capture(self, time: float, capture: Capture) -> tuple[View, ...]:
        frame, believed = self.frame(), self.noise.pose(self.body.told)
        view = View(
            look=capture.look,
            image_index=capture.image_index,
            stamp=time,
            picture=encode_picture(frame.bgr, self._picture_format),
            picture_format=self._picture_format,
            depth_mm=self.noise.depth_mm(frame.depth_m),
            camera=self.camera.pinhole,
            map_from_camera=self.camera.map_from_camera(believed),
            base=believed,
        )
        return (levelled(view) if self._fit_floor else view,)

    def _mark(self, time: float) -> None:
        pose, last = self.body.pose, self._marked
        if last is None or (pose != last[1] and abs(time - last[0]) >= _MARK_PERIOD_S - 1e-6):
            if last is None or pose.xy != last[1].xy:
                self.navigator.costmap.mark(scan_points(self.scanner.scan(time, pose)))
            self.navigator.costmap.mark(self._lookout.look(pose))
            self._marked = time, pose
