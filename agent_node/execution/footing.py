"""Look at the floor before driving onto it. A glance is read for its depth, and by no model."""

import math

import numpy as np
import shapely

from agent_node.execution.look import turn_by
from agent_node.execution.robot_interface import Activity, RobotInterface
from agent_node.mapping.ground import Ground
from agent_node.planning.drops import drop_zones
from sightline.geometry import Array, Point, bearing, wrap

COURSE_M = 2.4  # how much of the way ahead is kept in view
_NEW_SPOT_M, _NEW_HEADING_RAD = 0.7, 0.5
_IN_VIEW_SHARE = 0.8  # of the camera's field
_SETTING_OFF_M = 0.4
_ARC_RAD = 0.5  # a base that sets off this far askew swings wide
_SWEEP_S = 1.2  # for a lidar to show what it now faces


def glance_ahead(robot: RobotInterface, ground: Ground, course: Array) -> None:
    """Take a glance on the move, if the camera faces a part of the course that has not shown."""
    camera, last = robot.camera, robot.pictured_from
    if camera is None or robot.is_glancing:
        return
    moved, turned = math.dist(last.xy, robot.pose.xy), abs(wrap(last.yaw - robot.pose.yaw))
    x, y = (course - robot.pose.xy).T
    off = np.cos(np.arctan2(y, x) - robot.pose.yaw - camera.offset)
    in_view = course[off > math.cos(_IN_VIEW_SHARE * camera.field / 2)]
    is_new = moved > _NEW_SPOT_M or turned > _NEW_HEADING_RAD
    if is_new and len(in_view) and ground.unseen_at(in_view).any():
        robot.ask_for_glance()


def first_unseen(robot: RobotInterface, ground: Ground, course: Array) -> Point | None:
    """Where the course lacks floor so soon that the guard could not stop the base in time."""
    apart = np.linalg.norm(course - robot.pose.xy, axis=1)
    near = course[apart < robot.settings.robot.radius_m + _SETTING_OFF_M]
    lacking = near[ground.lacks_at(near)] if len(near) else near
    return tuple(lacking[0].tolist()) if len(lacking) else None


def find_floor(robot: RobotInterface, ground: Ground, spot: Point) -> Activity[bool]:
    """Stand and look toward a spot. Returns whether it has floor; if not, it is now a drop."""

    def is_there() -> bool:
        return not ground.lacks_at(np.array([spot]))[0]

    toward = bearing(robot.pose.xy, spot)
    yield from _look(robot, toward)
    if not (is_there() or ground.is_seen_near(robot.pose.xy)):
        # Either the robot faces an edge, or the floor that it stands on gives no depth either.
        field = _IN_VIEW_SHARE * robot.camera.field if robot.camera else math.tau
        for turn in np.arange(field, math.tau, field):
            if not (ground.gives_no_depth or ground.is_seen_near(robot.pose.xy)):
                yield from _look(robot, toward + turn)
    if is_there():
        return True
    ground.give_up_on(spot)
    return False


def turn_from_drop(robot: RobotInterface, ground: Ground, heading: float) -> Activity[None]:
    """Beside a drop, face the way on before setting off: a controller would turn as it drives."""
    here, askew = shapely.Point(robot.pose.xy), wrap(heading - robot.pose.yaw)
    zones = drop_zones(ground, robot.settings.robot)
    if abs(askew) > _ARC_RAD and any(zone.region.intersects(here) for zone in zones):
        yield from turn_by(robot, askew)


def _look(robot: RobotInterface, heading: float) -> Activity[None]:
    if robot.camera is None or robot.camera.all_round:
        yield from robot.wait(_SWEEP_S)
    else:
        yield from turn_by(robot, wrap(heading - robot.pose.yaw - robot.camera.offset))
        yield from robot.glance()
