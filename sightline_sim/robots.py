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


def with_picture_format(world: World, settings: Settings) -> Settings:
    """The settings, with the format that an in-process run's pictures have in that world."""
    if world.textured and settings.sim.stand_in:
        kind = "jpeg"  # it is handed these pictures' ids, and PNG is ten times the size
    elif not world.textured and settings.robot.kind == "rgbd":
        kind = "png"  # that camera's flat colours are always sent without loss
    else:
        return settings
    camera = settings.camera.model_copy(update={"picture_format": kind})
    return settings.model_copy(update={"camera": camera})


def build(world: World, settings: Settings) -> tuple[Robot, StandIn]:
    world = world.for_robot(settings.robot)
    if LEVELS[settings.sim.noise].person:
        world = VisitedWorld(world)
    palette, viewpoints = Palette(world), Viewpoints()
    kind = RgbdRobot if settings.robot.kind == "rgbd" else PanoramaRobot
    robot = kind(world, palette, viewpoints, settings)
    return robot, StandIn(world, palette, viewpoints, settings.sim, robot.field_of_view)
