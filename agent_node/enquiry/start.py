"""Where a route begins."""

import math

import cv2
import numpy as np

from agent_node.place.packing import floor_of
from agent_node.planning.fit import least_clearance, room_in
from sightline.errors import InputError
from sightline.geometry import Pose
from sightline.place import Place
from sightline.settings.mission import RobotSettings

_FAIR_SHARE = 0.25  # of the largest stretch of free floor. A smaller one is a nook.
_SLACK_M = 0.5  # a robot may stand this far from where the map has room for it


def find_start(place: Place, robot: RobotSettings, given: Pose | None) -> Pose:
    """The free floor nearest to where the last errand or the footage ended, or to the origin.

    A hand-held camera may have ended over a table. A start that is `given` is never moved.
    """
    wanted = given or (place.errand.end if place.errand else Pose(0.0, 0.0, 0.0))
    if place.floor is None:
        return wanted
    floor = floor_of(place.floor)
    free = floor.known & ~floor.occupied & (room_in(floor.occupied) >= least_clearance(robot))
    if not free.any():
        return wanted
    if not given:
        parts = cv2.connectedComponents(free.view(np.uint8))[1]
        sizes = np.bincount(parts[free])
        free &= (sizes >= _FAIR_SHARE * sizes.max())[parts]
    points = floor.grid.points(free)
    x, y = points[np.linalg.norm(points - wanted.xy, axis=1).argmin()].round(3).tolist()
    is_near, cell = math.dist((x, y), wanted.xy) <= _SLACK_M, floor.grid.cells(wanted.xy)
    if given and (floor.occupied[cell] or not is_near):
        raise InputError(
            f"the start ({given.x:g}, {given.y:g}) is not on the map's free floor: "
            f"the nearest that is has the robot at ({x:.1f}, {y:.1f})"
        )
    return wanted if given or (is_near and free[cell]) else Pose(x, y, wanted.yaw)
