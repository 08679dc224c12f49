"""The likelihood that a speaker says "on your left" or "in the corner" of a thing at each site."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import shapely
from scipy.special import expit
from shapely.geometry.base import BaseGeometry

from agent_node.reference_resolution.relation_model import Sites
from agent_node.rooms.floor_plan import FloorPlan
from sightline.geometry import Array, Point, Pose, bearing
from sightline.instruction import Side, Spot

_FALSE = 0.01
# People say "on the left" from other standpoints than the robot's, so it is never plainly false.
# Alone, this is too little for an arrival to be sure.
_DOUBTFUL = 0.21

# By degrees from the way that the robot faces.
_BESIDE = ((0, 8, 30, 125, 172), (_FALSE, 0.3, 1.0, 1.0, 0.05))
_AHEAD = ((15, 35, 55, 85), (1.0, 0.6, 0.2, _FALSE))
_BEHIND = ((90, 115, 140, 160), (_FALSE, 0.2, 0.7, 1.0))
_ASIDE_M, _ASIDE_SLACK_M = 0.2, 0.08  # off the robot's course, for a row along it
_PASSED_M = 0.5  # a row begins no further behind the robot than this

_IN_A_GROUP = 0.3  # the least fit
_GROUP_RAD = 1.75  # things that one look takes in
_GROUP_SLACK = 0.08  # of its width

_CORNER = ((0.6, 1.1, 1.8), (1.0, 0.3, _FALSE))  # by metres from a thing's edge to the corner
_WALL_SLACK_M = 0.45  # a smaller jog in a room's outline is no corner
_CORNER_SINE = 0.7
_MIDDLE = ((0.3, 0.55, 0.85), (1.0, 0.3, _FALSE))  # by the share of the way out to the walls
_ACROSS = ((1.0, 2.5), (_DOUBTFUL, 1.0))  # by metres from the robot
_WRONG_SIDE = {"left": 0.25, "right": 0.25, "front": 0.5, "back": 0.5}
_SIDE_SLACK_M = 0.15
_FREE_STANDING_M = 1.0  # from its room's middle, where a thing has no front of its own


@dataclass(frozen=True)
class Standpoint:
    """What "your left" and "the other one" are measured from."""

    pose: Pose
    been_to: tuple[Point, ...] = ()  # the things that earlier legs went to


def at_spot(
    spot: Spot, sites: Sites, fit: Array, pose: Pose, plan: Callable[[], FloorPlan], in_a_row: bool
) -> Array:
    """`in_a_row` is for "the second on the left", which may be almost straight ahead."""
    if spot in ("corner", "middle"):
        return _in_its_room(sites, plan(), _by_a_corner if spot == "corner" else _in_the_middle)
    forward, leftward = offsets(sites.xy, pose)
    if spot == "across":
        is_here = plan().at(sites.xy) == plan().at(pose.xy)
        return np.where(is_here, np.interp(np.hypot(forward, leftward), *_ACROSS), _FALSE)
    aside = leftward if spot.endswith("left") else -leftward
    degrees = np.degrees(np.arctan2(aside, forward))
    if spot in ("ahead", "behind"):
        return np.asarray(np.interp(abs(degrees), *(_AHEAD if spot == "ahead" else _BEHIND)))
    if in_a_row:
        in_it = expit((aside - _ASIDE_M) / _ASIDE_SLACK_M) * (forward > -_PASSED_M)
        return np.asarray(np.maximum(in_it, _FALSE))
    of_the_robot = np.asarray(np.interp(degrees, *_BESIDE))
    return (
        of_the_robot if spot.startswith("your") else _loosely(spot, sites, fit, pose, of_the_robot)
    )


def offsets(xy: Array, pose: Pose) -> tuple[Array, Array]:
    """How far each point is ahead of a pose, and to its left."""
    x, y = (xy - pose.xy).T
    cos, sin = np.cos(pose.yaw), np.sin(pose.yaw)
    return x * cos + y * sin, y * cos - x * sin


def toward_the_group(sites: Sites, fit: Array, pose: Pose) -> Pose | None:
    """Turned to face the likely things, if there are several and one look takes them all in."""
    xy = sites.xy[sites.seen][fit[sites.seen] > _IN_A_GROUP * fit[sites.seen].max(initial=0.0)]
    if len(xy) < 2:
        return None
    turned = Pose(*pose.xy, bearing(pose.xy, tuple(xy.mean(axis=0))))
    angles = bearings_from(turned, xy)
    middle = turned.yaw + (angles.max() + angles.min()) / 2
    return Pose(*pose.xy, float(middle)) if np.ptp(angles) < _GROUP_RAD else None


def bearings_from(pose: Pose, xy: Array) -> Array:
    """In radians, to the left."""
    return np.asarray(np.arctan2(*offsets(xy, pose)[::-1]))


def facing(xy: Point, robot: Point, plan: FloorPlan) -> Pose:
    """Where one stands to face a thing: in the middle of its room, or else where the robot is."""
    room = int(plan.at(xy))
    middle = plan.outline(room).centroid.coords[0] if room else xy
    eye = robot if np.hypot(*np.subtract(middle, xy)) < _FREE_STANDING_M else middle[:2]
    return Pose(eye[0], eye[1], bearing((eye[0], eye[1]), xy))


def on_side(side: Side, things: Sites, anchors: Sites, robot: Point, plan: FloorPlan) -> Array:
    """For each site (row), that it is on that side of each anchor. The model has the last word."""
    likelihood = np.ones((len(things.xy), len(anchors.xy)))
    for column, anchor in enumerate(anchors.tracks):
        yaw = _square_to(anchor.footprint, facing(anchor.centre, robot, plan).yaw)
        beyond, leftward = offsets(things.xy, Pose(*anchor.centre, yaw))
        way = {"left": leftward, "right": -leftward, "front": -beyond, "back": beyond}[side]
        wrong = _WRONG_SIDE[side]
        likelihood[:, column] = wrong + (1 - wrong) * expit(way / _SIDE_SLACK_M)
    return likelihood


def _square_to(footprint: BaseGeometry, yaw: float) -> float:
    """The bearing square to one of its sides that is nearest to `yaw`."""
    x, y = np.diff(shapely.get_coordinates(shapely.oriented_envelope(footprint)), axis=0).T
    if not len(x):
        return yaw
    edge = np.arctan2(y[0], x[0])
    return float(edge + np.round((yaw - edge) / (np.pi / 2)) * np.pi / 2)


def _loosely(spot: Spot, sites: Sites, fit: Array, pose: Pose, of_the_robot: Array) -> Array:
    """ "On the left" is of a group that is seen together, and otherwise of the robot."""
    group = toward_the_group(sites, fit, pose)
    if group is None:
        seen = of_the_robot[sites.seen] * fit[sites.seen]
        floor = _FALSE if seen.max(initial=0.0) > _IN_A_GROUP else _DOUBTFUL
        return np.asarray(np.maximum(of_the_robot, floor))
    angles = bearings_from(group, sites.xy[sites.seen]) * (1 if spot == "left" else -1)
    likely = fit[sites.seen] > _IN_A_GROUP * fit[sites.seen].max()
    slack = _GROUP_SLACK * max(float(np.ptp(angles[likely])), _GROUP_RAD / 10)
    in_the_group = np.maximum(expit(angles / slack - 1), _FALSE)
    return np.concatenate([in_the_group, of_the_robot[sites.unseen]])


def _in_its_room(
    sites: Sites, plan: FloorPlan, likelihood: Callable[[BaseGeometry, Array], Array]
) -> Array:
    """Where no room is mapped, nothing can be told."""
    centres = shapely.points(sites.xy[sites.unseen])
    patches = shapely.buffer(centres, sites.patch_size / 2, quad_segs=1)
    shapes = np.concatenate([sites.of_tracks("footprint").astype(object), patches])
    rooms = plan.at(np.vstack([*(track.front for track in sites.tracks), sites.xy[sites.unseen]]))
    found = np.full(len(rooms), _DOUBTFUL)
    for room in np.unique(rooms[rooms > 0]).tolist():
        found[rooms == room] = likelihood(plan.outline(room), shapes[rooms == room])
    return found


def _by_a_corner(room: BaseGeometry, shapes: Array) -> Array:
    """Tall furniture bites into a room's outline, so the corners of its box count too."""
    ring = shapely.get_coordinates(shapely.orient_polygons(room.simplify(_WALL_SLACK_M)))[:-1]
    into, out = ring - np.roll(ring, 1, axis=0), np.roll(ring, -1, axis=0) - ring
    turns = into[:, 0] * out[:, 1] - into[:, 1] * out[:, 0]
    is_a_corner = turns > _CORNER_SINE * np.hypot(*into.T) * np.hypot(*out.T)
    box = shapely.get_coordinates(shapely.oriented_envelope(room))
    box = box[shapely.dwithin(room, shapely.points(box), _CORNER[0][1])]
    corners = shapely.multipoints(np.vstack([ring[is_a_corner], box]))
    return np.asarray(np.interp(np.nan_to_num(shapely.distance(corners, shapes)), *_CORNER))


def _in_the_middle(room: BaseGeometry, shapes: Array) -> Array:
    hull, centres = room.convex_hull, shapely.centroid(shapes)
    inward, outward = shapely.distance(hull.centroid, centres), hull.boundary.distance(centres)
    share = np.where(hull.contains(centres), inward / np.maximum(inward + outward, 1e-9), 1.0)
    return np.asarray(np.interp(share, *_MIDDLE))
