"""The poses of a camera that is carried from room to room, and looks round each."""

import math
from collections.abc import Iterator
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

import cv2
import numpy as np
from scipy.spatial.transform import Rotation
from shapely import LineString

from grounding_node.camera.rgbd import BODY_FROM_OPTICAL
from sightline.geometry import Array, Point, Pose, ahead, bearing
from sightline_sim.bases.costmap import RESOLUTION_M, Costmap, true_map
from sightline_sim.bases.planner import plan
from sightline_sim.worlds.world import World


class Carrier(NamedTuple):
    height_m: float
    down_deg: float
    wobble_deg: float  # of pitch and of roll


CARRIERS = {"head": Carrier(1.6, 22.0, 4.0), "robot": Carrier(0.85, 0.0, 0.0)}
_STRIDE_M = 0.45
_ROUND_FRAMES = 20  # for one look round
_CIRCLE_M = 0.6  # it walks a circle as it looks round, so that it sees things from several places
_SWAY_RAD = 0.7  # it looks from side to side as it walks
_ROOM_M = 0.6  # the least clear floor round a stop
_SERVES_M = 4.0  # one stop serves the floor in sight of it that is this near
_OVER_FURNITURE_M = 2.1


def walk(world: World, frames: int, carrier: str, random: Random) -> Array:
    """Optical poses (frames, 4, 4)."""
    height_m, down_deg, wobble_deg = CARRIERS[carrier]
    poses = np.tile(np.eye(4), (frames, 1, 1))
    for pose, (x, y, yaw) in zip(poses, islice(_steps(world, random), frames), strict=True):
        pitch, roll = (math.radians(random.gauss(mean, wobble_deg)) for mean in (down_deg, 0.0))
        pose[:3, :3] = Rotation.from_euler("ZYX", (yaw, pitch, roll)).as_matrix()
        pose[:3, 3] = x, y, height_m
    return poses @ BODY_FROM_OPTICAL


def _steps(world: World, random: Random) -> Iterator[Pose]:
    costmap, solid = Costmap(world), true_map(world).cells > 0
    costmap.mark(costmap.centres(*np.nonzero(solid)))
    here, yaw = (0.0, 0.0), 0.0
    for stop, clear_m in cycle(_stops(world, costmap, solid)):
        way = LineString(plan(costmap, here, stop))
        for number, along in enumerate(np.arange(0.0, way.length - _STRIDE_M, _STRIDE_M)):
            here, on = (way.interpolate(along + more).coords[0] for more in (0.0, _STRIDE_M))
            yaw = bearing(here, on) + _SWAY_RAD * math.sin(number * math.tau / 8)
            yield Pose(*here, yaw)
        radius_m = min(_CIRCLE_M, clear_m - costmap.lethal_m - RESOLUTION_M)
        for _ in range(_ROUND_FRAMES):
            yaw += math.tau / _ROUND_FRAMES * random.uniform(0.8, 1.3)
            yield Pose(*ahead(stop, yaw, -radius_m), yaw)
        here = stop


def _stops(world: World, costmap: Costmap, solid: Array) -> list[tuple[Point, float]]:
    """The middles of the open floor, each with its clearance, and each the nearest to the last."""
    clear_m = cv2.distanceTransform((~solid).astype(np.uint8), cv2.DIST_L2, 5) * RESOLUTION_M
    free = (costmap.clearance >= costmap.lethal_m).astype(np.uint8)
    _, regions = cv2.connectedComponents(free, connectivity=4)
    reached = regions == regions[costmap.cell((0.0, 0.0))]
    cells = np.nonzero(reached & (clear_m >= min(_ROOM_M, clear_m[reached].max())))
    left = np.column_stack([costmap.centres(*cells), clear_m[cells]])
    left, stops = left[world.supports(left[:, :2])], []
    while len(left):
        x, y, room_m = left[left[:, 2].argmax()].tolist()
        stops.append(((x, y), room_m))
        places = np.column_stack([left[:, :2], np.full(len(left), _OVER_FURNITURE_M)])
        apart_m = np.hypot(*(left[:, :2] - (x, y)).T)
        seen = world.in_sight((x, y, _OVER_FURNITURE_M), places)
        left = left[(apart_m > _ROOM_M) & ~(seen & (apart_m < _SERVES_M))]
    ordered: list[tuple[Point, float]] = []
    while stops:
        last = ordered[-1][0] if ordered else (0.0, 0.0)
        ordered.append(min(stops, key=lambda stop: len(plan(costmap, last, stop[0]))))
        stops.remove(ordered[-1])
    return ordered
