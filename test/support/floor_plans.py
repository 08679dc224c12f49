"""Floors drawn from their walls, and things placed on them, for tests of rooms."""

import cv2
import numpy as np
from support.beliefs import seen

from agent_node.mapping.occupancy import Occupancy
from agent_node.objects.track import Observation, Track
from sightline.events import Map
from sightline.geometry import Pose
from sightline.settings.graph import COSTMAP_LETHAL
from sightline.settings.mission import RobotSettings

# Three rooms of 4 x 4 m in a row from x = -2, with 0.9 m doorways at y = 0.
THREE_ROOMS = [(x, side * 0.5, x, side * 2) for x in (2, 6) for side in (-1, 1)]
THREE_ROOMS_SIZE = (-2, -2, 10, 2)


def drawn_map(walls=THREE_ROOMS, size=THREE_ROOMS_SIZE, yaw=0.0, unknown_from=None):
    """A closed floor. Each wall, and `size`, is x0, y0, x1, y1. It is turned about (0, 0)."""
    corner = np.array(size[:2]) - 0.5

    def ends(line):
        return np.round((np.reshape(line, (2, 2)) - corner) / 0.05).astype(int).tolist()

    cells = np.full(np.add(ends(size)[1], 10)[::-1], -1, np.int8)
    cv2.rectangle(cells, *ends(size), 0, cv2.FILLED)
    cv2.rectangle(cells, *ends(size), 100)
    for wall in walls:
        cv2.line(cells, *ends(wall), 100)
    if unknown_from is not None:
        cells[:, round((unknown_from - corner[0]) / 0.05) :] = -1
    return Map(0.0, Pose(*turned(corner, yaw), yaw), 0.05, cells)


def turned(points, yaw):
    cos, sin = np.cos(yaw), np.sin(yaw)
    return np.asarray(points) @ [[cos, sin], [-sin, cos]]


def drawn_floor(*args, **kwargs):
    floor = Occupancy(RobotSettings(), (0.0, 0.0))
    floor.add_map(drawn_map(*args, **kwargs), (0.0, 0.0), COSTMAP_LETHAL)
    return floor


def believed(floor, name, x, y, seen_from=None):
    """A thing that has been boxed from close by, twice."""
    readings = []
    for number, step in enumerate((-0.5, 0.5)):
        from_x, from_y = seen_from or (x, y - np.copysign(1.2, y))
        box = seen(name, x, y, origin=(from_x + step, from_y))
        readings.append(Observation(box, box.lift, 1, (f"{name}-{number}", 0), 200.0))
    track = Track(readings[0], None, floor)
    track.add(readings[1])
    return track
