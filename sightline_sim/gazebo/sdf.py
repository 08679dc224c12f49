"""SDF worlds with the `rgbd` robot in them: from a scene, or from a user's own world."""

import math
import re
from collections.abc import Iterable
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import jinja2

from sightline.errors import InputError
from sightline.formats.text_files import read_text
from sightline.settings.mission import RobotSettings
from sightline.settings.sim import SimSettings
from sightline.truth.scene import Box, find_world
from sightline_sim.bases import body
from sightline_sim.sensing import sensors
from sightline_sim.worlds.loading import load_world
from sightline_sim.worlds.palette import SKY, Palette
from sightline_sim.worlds.world import STEP_M, World

WORLD_NAME = "sightline"
PHYSICS_STEP_S = 0.01
SCAN_PERIOD_S = 0.5  # when stepped; a scan costs as much to render as a picture
USUAL_ROBOT = RobotSettings()
CAMERA_FRAME = "camera_optical"
LIDAR_FRAME = "lidar"

# Shapes collide if their masks share a bit. Wheels meet the ground alone, and so clear a rug.
_MASKS = {"wheels": "0x01", "meshes": "0x02"}
_THINNEST_M = 0.001  # Gazebo refuses a box with no thickness
_MAX_MEGABYTES = 64
_SYSTEMS = {"physics": "Physics", "contact": "Contact", "sensors": "Sensors"}
_GUI_SYSTEMS = {"scene-broadcaster": "SceneBroadcaster", "user-commands": "UserCommands"}


def load_scene(scene_dir: Path, robot: RobotSettings = USUAL_ROBOT) -> tuple[World, Element]:
    """A scene, and its SDF. Gazebo reads a `world.glb` itself, from where it lies."""
    world, path = load_world(scene_dir).for_robot(robot), find_world(scene_dir)
    if path is None or type(world) is World:
        return world, scene_sdf(world)
    return world, _render("meshes.sdf.j2", glb=path.resolve(), masks=_MASKS)


def scene_sdf(world: World) -> Element:
    """The boxes as one static model. It names no outside file."""
    colours, solid = Palette(world).colours, set(world.obstacles.tolist())
    boxes = [_box(box, colours[index], index in solid) for index, box in enumerate(world.boxes)]
    return _render("scene.sdf.j2", sky=_linear(SKY), boxes=boxes)


def read_sdf(path: Path) -> Element:
    """A user's own world, which must leave the robot's name free."""
    try:
        sdf = ElementTree.fromstring(read_text(path, _MAX_MEGABYTES).lstrip())
    except ElementTree.ParseError as error:
        raise InputError(f"{path}: not valid XML: {error}") from None
    if len(sdf.findall("world")) != 1:
        raise InputError(f"{path}: expected SDF with one <world>")
    if sdf.find("world/model[@name='robot']") is not None:
        raise InputError(f"{path}: already has a model called robot")
    return sdf


def with_robot(
    sdf: Element, settings: SimSettings, robot: RobotSettings, stepped: bool = False
) -> str:
    """Adds the robot at the origin, and the systems that it needs, and gives the whole as text.

    A `stepped` world runs as fast as it is told to, and takes a picture only when asked.
    """
    world = sdf.findall("world")[0]
    if stepped:
        world.set("name", WORLD_NAME)
        for physics in world.findall("physics"):
            world.remove(physics)
    if world.find("physics") is None:
        physics = SubElement(world, "physics", name="default", type="dart")
        SubElement(physics, "max_step_size").text = str(PHYSICS_STEP_S)
        SubElement(physics, "real_time_factor").text = "0" if stepped else "1"
    present = {plugin.get("name", "").rpartition("::")[2] for plugin in world.findall("plugin")}
    for file, system in (_SYSTEMS if stepped else _SYSTEMS | _GUI_SYSTEMS).items():
        if system not in present:
            names = {"filename": f"gz-sim-{file}-system", "name": f"gz::sim::systems::{system}"}
            SubElement(world, "plugin", names)
    world.append(_robot(settings, stepped, robot))
    ElementTree.indent(sdf)
    return f'<?xml version="1.0"?>\n{ElementTree.tostring(sdf, "unicode")}\n'


def _robot(settings: SimSettings, stepped: bool, robot: RobotSettings) -> Element:
    return _render(
        "robot.sdf.j2",
        stepped=stepped,
        masks=_MASKS,
        odometry_hz=1000 if stepped else 50,  # odometry at every step tells when stepping is over
        radius=robot.radius_m,
        height=robot.height_m,
        clearance=STEP_M,
        speed=body.SPEED_M_S,
        turn=body.TURN_RAD_S,
        camera={
            "frame": CAMERA_FRAME,
            "height": settings.camera_height_m,
            "fov": math.radians(settings.camera_fov_deg),
            "columns": sensors.WIDTH,
            "rows": sensors.HEIGHT,
        },
        lidar={
            "frame": LIDAR_FRAME,
            "height": sensors.SCAN_HEIGHT_M,
            "range": sensors.SCAN_RANGE_M,
            "rate": 1 / SCAN_PERIOD_S if stepped else 5,
            "rays": sensors.SCAN_RAYS,
            "first": -math.pi,
            "last": math.pi - math.tau / sensors.SCAN_RAYS,
        },
    )


def _render(name: str, **values: object) -> Element:
    text = Path(__file__).with_name(name).read_text(encoding="utf-8")
    template = jinja2.Template(text, undefined=jinja2.StrictUndefined, autoescape=True)
    return ElementTree.fromstring(template.render(values))


def _box(box: Box, colour: Iterable[int], solid: bool) -> dict[str, object]:
    """What the robot clears, or passes under, is drawn but not solid, as in the embedded world."""
    return {
        "name": "_".join(["box", str(box.id), *re.findall("[a-z0-9]+", box.label.lower())]),
        "pose": _numbers((*box.center, 0.0, 0.0, box.yaw)),
        "size": _numbers(max(side, _THINNEST_M) for side in box.size),
        "colour": _linear(colour),
        "solid": solid,
    }


def _linear(rgb: Iterable[int]) -> str:
    """The light that Gazebo's camera, which encodes sRGB, turns back into this colour."""
    shares = (int(channel) / 255 for channel in rgb)
    return _numbers(s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)


def _numbers(values: Iterable[float]) -> str:
    return " ".join(f"{value:.6g}" for value in values)
