"""Look at the floor before driving onto it. A glance is read for its depth, and by no model."""

import math

import numpy as np
import shapely

from agent_node.acting.look import turn_by
from agent_node.acting.robot_io import Activity, Body
from agent_node.mapping.ground import Ground
from agent_node.routing.drops import drop_zones
from sightline.geometry import Array, Point, bearing, wrap

COURSE_M = 2.4  # how much of the way ahead is kept in view
_NEW_SPOT_M, _NEW_HEADING_RAD = 0.7, 0.5
_IN_VIEW_SHARE = 0.8  # of the camera's field
_SETTING_OFF_M = 0.4
_ARC_RAD = 0.5  # a base that sets off this far askew swings wide
_SWEEP_S = 1.2  # for a lidar to show what it now faces


def glance_ahead(body: Body, ground: Ground, course: Array) -> None:
    """Take a glance on the move, if the camera faces a part of the course that has not shown."""
    eye, last = body.eye, body.pictured_from
    if eye is None or body.is_glancing:
        return
    moved, turned = math.dist(last.xy, body.pose.xy), abs(wrap(last.yaw - body.pose.yaw))
    x, y = (course - body.pose.xy).T
    off = np.cos(np.arctan2(y, x) - body.pose.yaw - eye.offset)
    in_view = course[off > math.cos(_IN_VIEW_SHARE * eye.field / 2)]
    is_new = moved > _NEW_SPOT_M or turned > _NEW_HEADING_RAD
    if is_new and len(in_view) and ground.unseen_at(in_view).any():
        body.ask_for_glance()


def first_unseen(body: Body, ground: Ground, course: Array) -> Point | None:
    """Where the course lacks floor so soon that the guard could not stop the base in time."""
    apart = np.linalg.norm(course - body.pose.xy, axis=1)
    near = course[apart < body.settings.robot.radius_m + _SETTING_OFF_M]
    lacking = near[ground.lacks_at(near)] if len(near) else near
    return tuple(lacking[0].tolist()) if len(lacking) else None


def find_floor(body: Body, ground: Ground, spot: Point) -> Activity[bool]:
    """Stand and look toward a spot. Returns whether it has floor; if not, it is now a drop."""

    def is_there() -> bool:
        return not ground.lacks_at(np.array([spot]))[0]

    toward = bearing(body.pose.xy, spot)
    yield from _look(body, toward)
    if not (is_there() or ground.is_seen_near(body.pose.xy)):
        # Either the robot faces an edge, or the floor that it stands on gives no depth either.
        field = _IN_VIEW_SHARE * body.eye.field if body.eye else math.tau
        for turn in np.arange(field, math.tau, field):
            if not (ground.gives_no_depth or ground.is_seen_near(body.pose.xy)):
                yield from _look(body, toward + turn)
    if is_there():
        return True
    ground.give_up_on(spot)
    return False


def turn_from_drop(body: Body, ground: Ground, heading: float) -> Activity[None]:
    """Beside a drop, face the way on before setting off: a controller would turn as it drives."""
    here, askew = shapely.Point(body.pose.xy), wrap(heading - body.pose.yaw)
    zones = drop_zones(ground, body.settings.robot)
    if abs(askew) > _ARC_RAD and any(zone.region.intersects(here) for zone in zones):
        yield from turn_by(body, askew)


def _look(body: Body, heading: float) -> Activity[None]:
    if body.eye is None or body.eye.all_round:
        yield from body.wait(_SWEEP_S)
    else:
        yield from turn_by(body, wrap(heading - body.pose.yaw - body.eye.offset))
        yield from body.glance()
