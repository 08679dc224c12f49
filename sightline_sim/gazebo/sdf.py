"""Any `world.txt` as an SDF world, with the `rgbd` robot in it. It names no outside file."""

import math
import re
from collections.abc import Iterable
from pathlib import Path

import jinja2

from sightline.scene import Box
from sightline.settings.sim import SimSettings
from sightline_sim import body, sensors
from sightline_sim.palette import SKY, Palette
from sightline_sim.world import HEIGHT_M, RADIUS_M, STEP_M, World

WORLD_NAME = "sightline"
PHYSICS_STEP_S = 0.01
SCAN_PERIOD_S = 0.2
CAMERA_FRAME = "camera_optical"
LIDAR_FRAME = "lidar"

_THINNEST_M = 0.001  # Gazebo refuses a box with no thickness


def world_sdf(world: World, settings: SimSettings, stepped: bool = False) -> str:
    """A `stepped` world runs as fast as it is told to, and takes a picture only when asked."""
    colours, solid = Palette(world).colours, set(world.obstacles.tolist())
    template = Path(__file__).with_name("world.sdf.j2").read_text(encoding="utf-8")
    return jinja2.Template(template, trim_blocks=True, undefined=jinja2.StrictUndefined).render(
        world_name=WORLD_NAME,
        stepped=stepped,
        step_s=PHYSICS_STEP_S,
        odometry_hz=1000 if stepped else 50,  # odometry at every step tells when stepping is over
        sky=_linear(SKY),
        boxes=[_box(box, colours[index], index in solid) for index, box in enumerate(world.boxes)],
        radius=RADIUS_M,
        height=HEIGHT_M,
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
            "rate": 1 / SCAN_PERIOD_S,
            "rays": sensors.SCAN_RAYS,
            "first": -math.pi,
            "last": math.pi - math.tau / sensors.SCAN_RAYS,
        },
    )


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
