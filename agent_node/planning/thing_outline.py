"""The floor that a thing most likely covers, and which floor is in the same room with it."""

import math

import numpy as np
import shapely
from scipy.ndimage import label
from shapely.geometry.base import BaseGeometry
from skimage.graph import MCP_Geometric

from agent_node.mapping.grid import CELL
from agent_node.mapping.layers import Layers
from agent_node.objects.track import Track
from sightline.geometry import Array

SAME_OBSTACLE_M = 0.35  # one that reaches further out of the circle round a thing is more than it
_ROUND_IT_M = 0.6  # a way to a point beside it is longer than a line, by this and its own width


def likely_outline(thing: Track, floor: Layers) -> BaseGeometry:
    """Every box of a rug holds some floor too, so a rug is what most of its boxes cover."""
    if not thing.is_lying:
        near = floor.near(np.array([thing.centre]), 2 * thing.radius + 2 * SAME_OBSTACLE_M)
        return shapely.GeometryCollection([thing.footprint, as_mapped(thing, near)]).convex_hull
    views = [view for view in thing.views if not view.detection.cut] or thing.views
    points = floor.grid.centres(*floor.grid.cells_in(thing.footprint))
    votes = np.sum([shapely.contains_xy(view.footprint, *points.T) for view in views], axis=0)
    if not np.any(votes):
        return thing.footprint
    return shapely.MultiPoint(points[votes > votes.max() / 2]).convex_hull.buffer(CELL / 2)


def on_its_side(thing: Track, points: Array, floor: Layers) -> Array:
    """Which points (n, 2) the robot could reach from a side that it saw, by no way round a wall."""
    fronts = [view.front for view in thing.views if view.close] or [thing.front]
    near = floor.near(np.vstack([points, fronts]), thing.radius + _ROUND_IT_M)
    starts = near.grid.cells(np.array(fronts))
    costs = np.where(near.walls, np.inf, CELL)
    costs[starts] = CELL
    ways, _ = MCP_Geometric(costs, fully_connected=False).find_costs(np.transpose(starts))
    lines = abs(points - thing.centre).sum(axis=1)  # along the grid, as the ways are
    return np.asarray(ways[near.grid.cells(points)] < lines + 2 * thing.radius + 2 * _ROUND_IT_M)


def as_mapped(thing: Track, floor: Layers) -> BaseGeometry:
    """The obstacle that it makes in the map, which has sides that no box has shown."""
    if thing.is_lying:
        return shapely.MultiPoint()
    obstacles, _ = label(floor.occupied & ~floor.walls, np.ones((3, 3)))
    touched = obstacles[floor.grid.cells_in(thing.footprint.buffer(CELL))]
    reach, own = shapely.minimum_bounding_circle(thing.footprint).buffer(SAME_OBSTACLE_M), []
    for number in np.unique(touched[touched > 0]):
        cells = shapely.MultiPoint(floor.grid.centres(*np.nonzero(obstacles == number)))
        # If only its front was boxed, it may be as deep as it is wide.
        square = math.sqrt(2) * thing.radius + CELL
        if reach.contains(cells) or shapely.minimum_bounding_radius(cells) < square:
            own.append(cells)
    return shapely.GeometryCollection(own)
