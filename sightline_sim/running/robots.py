"""Puts a robot and the stand-in model into a world."""

from sightline.settings import Settings
from sightline_sim.bodies.panorama_robot import PanoramaRobot
from sightline_sim.bodies.rgbd_robot import RgbdRobot
from sightline_sim.fake_vlm.stand_in import StandIn
from sightline_sim.worlds.noise import LEVELS
from sightline_sim.worlds.palette import Palette
from sightline_sim.worlds.viewpoints import Viewpoints
from sightline_sim.worlds.visited import VisitedWorld
from sightline_sim.worlds.world import World

Robot = RgbdRobot | PanoramaRobot


def build(world: World, settings: Settings) -> tuple[Robot, StandIn]:
    if LEVELS[settings.sim.noise].person:
        world = VisitedWorld(world)
    if world.textured and settings.sim.stand_in:
        # It is handed these pictures' ids, so they need not be PNG, which is ten times the size.
        camera = settings.camera.model_copy(update={"picture_format": "jpeg"})
        settings = settings.model_copy(update={"camera": camera})
    palette, viewpoints = Palette(world), Viewpoints()
    kind = RgbdRobot if settings.robot.kind == "rgbd" else PanoramaRobot
    robot = kind(world, palette, viewpoints, settings)
    return robot, StandIn(world, palette, viewpoints, settings.sim, robot.field_of_view)
