"""How well a camera at each of some spots would show a thing or a room, and which way it faces."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from agent_node.objects.track import Track
from agent_node.planning import approach
from agent_node.planning.costmap import CostMap
from sightline.geometry import Array

# By how far out towards the picture's edge the thing reaches. Its size is only an estimate.
_REACHES, _REACH_WORTH = (0.0, 0.65, 0.85, 1.0, 2.0), (0.0, 1.0, 1.0, 0.6, 0.1)
_LEAST_RANGE_M = 0.6  # from its edge: a depth camera is blind close up
_OFF_ITS_FRONT = 0.6  # the worth lost at right angles to its open side
_BEHIND_FURNITURE, _OWN_DEPTH_M = 0.7, 0.6  # the map cannot tell how tall that is
_INSET = 0.8  # a point for a test of depth lies this far out from the middle

_ROOM_SAMPLES_A_SIDE = 14
_HEADINGS = np.linspace(-math.pi, math.pi, 36, endpoint=False)
_THINGS_WORTH = 2.0  # all the things that a room is known by, against all its floor
_TOO_NEAR_M, _BY_THE_ROOM_M, _BY_A_WALL_M = 1.5, 0.7, 0.3


class Frustum(NamedTuple):
    field: float  # across, in radians
    slopes: tuple[float, float]  # rise over run along the bottom and top of the picture
    height: float


class Framing(NamedTuple):
    worth: Array  # from 0, where it does not show
    headings: Array


def of_thing(thing: Track, costmap: CostMap, camera: Frustum, spots: Array) -> Framing:
    """The best has the whole of it, large, from its open side and with nothing in between."""
    away = np.subtract(thing.centre, spots)
    toward = np.arctan2(away[:, 1], away[:, 0])
    rim = shapely.get_coordinates(thing.footprint)[None] - spots[:, None]
    sides = _wrapped(np.arctan2(rim[..., 1], rim[..., 0]) - toward[:, None])
    left, right = sides.max(axis=1), sides.min(axis=1)
    gap = shapely.distance(thing.footprint, shapely.points(spots))
    low, high = np.subtract((thing.bottom, thing.top), camera.height)[:, None] / (gap + 1e-3)
    middle, half = sum(camera.slopes) / 2, (camera.slopes[1] - camera.slopes[0]) / 2
    reach = np.max(
        [(left - right) / camera.field, (high - middle) / half, (middle - low) / half], 0
    )
    in_sight = approach.on_its_side(thing, costmap, spots) & (gap >= _LEAST_RANGE_M)
    worth = np.interp(reach, _REACHES, _REACH_WORTH) * in_sight
    hidden = costmap.grid.crosses(costmap.occupied, spots, np.array(thing.front), _OWN_DEPTH_M)
    worth *= np.where(hidden, _BEHIND_FURNITURE, 1.0) * _face_on(thing, toward, in_sight)
    return Framing(worth, toward + (left + right) / 2)


def of_room(
    region: BaseGeometry, things: Sequence[Track], costmap: CostMap, camera: Frustum, spots: Array
) -> Framing:
    """The best takes in most of its floor, and of the things in it, by their size."""
    xs, ys = np.linspace(region.bounds[:2], region.bounds[2:], _ROOM_SAMPLES_A_SIDE).T
    floor = np.column_stack([axis.ravel() for axis in np.meshgrid(xs, ys)])
    floor = floor[shapely.contains_xy(region, *floor.T)]
    own = [thing for thing in things if region.distance(thing.footprint) < _BY_THE_ROOM_M]
    parts = [floor, *map(_plan_points, own)]
    sizes = np.array([thing.size for thing in own])
    shares = [1.0, *(_THINGS_WORTH * sizes / sizes.sum())]
    points = np.vstack(parts)
    weights = np.concatenate(
        [
            np.ones(len(part)) * share / max(len(part), 1)
            for part, share in zip(parts, shares, strict=True)
        ]
    )
    away = points[None] - spots[:, None]
    shows = ~costmap.grid.crosses(costmap.seen_walls, spots[:, None], points[None], _BY_A_WALL_M)
    shows &= np.linalg.norm(away, axis=-1) > _TOO_NEAR_M
    off = _wrapped(np.arctan2(away[..., 1], away[..., 0])[..., None] - _HEADINGS) / (
        camera.field / 2
    )
    seen = np.einsum("sp,sph->sh", shows * weights, np.clip(1 - off**4, 0.0, 1.0))
    return Framing(seen.max(axis=1), _HEADINGS[seen.argmax(axis=1)])


def points_in(thing: Track) -> Array:
    """Some (n, 3) that a good picture of it has in view."""
    shares = 0.5 + _INSET * np.array([-0.5, 0.0, 0.5])
    heights = thing.bottom + shares * (thing.top - thing.bottom)
    return np.array([(*xy, z) for xy in _plan_points(thing) for z in heights])


def _plan_points(thing: Track) -> Array:
    rim = shapely.get_coordinates(shapely.oriented_envelope(thing.footprint))[:4]
    return np.vstack([thing.centre, thing.centre + _INSET * (rim - thing.centre)])


def _face_on(thing: Track, toward: Array, in_sight: Array) -> Array:
    """A thing is taken to face the open floor, and a flat one shows nothing from its edge."""
    rays = np.column_stack([np.cos(toward), np.sin(toward)])
    usual = rays[in_sight].mean(axis=0) if in_sight.any() else np.zeros(2)
    length = np.linalg.norm(usual)  # near 0 for a thing that stands free
    frontal = np.clip(1 - 2 * _OFF_ITS_FRONT * (length - rays @ usual), 0.1, 1.0)
    rim = shapely.get_coordinates(thing.footprint)
    widths = np.ptp(rim @ np.array([-rays[:, 1], rays[:, 0]]), axis=0) + 1e-3
    return np.asarray(frontal * np.sqrt(widths / widths.max()))


def _wrapped(angles: Array) -> Array:
    return (angles + math.pi) % math.tau - math.pi
