"""The floor that a user's name stands for, which depends on what is said about it."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from agent_node.objects.track import Track
from agent_node.place.names import find_name
from agent_node.planning.costmap import CostMap
from agent_node.reference_resolution.unseen import Unseen
from agent_node.rooms.layout import Layout, front_of
from sightline.geometry import Array
from sightline.instruction import Phrase
from sightline.language.rooms import ANY_ROOM, room_kind
from sightline.place import Name

_AT_M = 1.5  # a spot is where the robot stands, and what it is named after is this near
_BY_A_WALL_M, _WELL_INSIDE_M = 0.6, 0.35  # of the middle of a thing
_IN_REACH_M = 1.5  # floor further than this from any that the robot can reach is not searched
_SAMPLES_A_SIDE = 12


def shape_of(name: Name) -> BaseGeometry:
    return shapely.Point(name.position) if name.position else shapely.Polygon(name.region)


def is_a_rooms(name: Name) -> bool:
    """Whether it is a spot that stands for its room, as "kitchen" does in most files of poses."""
    return name.position is not None and room_kind(name.name) is not None


def floor_of(name: Name, layout: Layout, whole_room: bool) -> BaseGeometry:
    """A region; or the floor round a spot, or else all that is mapped of the spot's room."""
    if name.position is None:
        return shape_of(name)
    if not (whole_room and (room := int(layout.plan.at(name.position)))):
        return shape_of(name).buffer(_AT_M)
    part = layout.region(room, room_kind(name.name) or ANY_ROOM)
    return part if part.distance(shape_of(name)) < _AT_M else layout.plan.outline(room)


def containers(phrase: Phrase, layout: Layout) -> list[BaseGeometry]:
    """The floor of each name that the phrase's thing is said to be in."""
    anchors = (relation.anchors[0] for relation in phrase.relations if relation.kind == "in")
    return [floor_of(find_name(layout.names, one), layout, whole_room=True) for one in anchors]


def inside(region: BaseGeometry, tracks: list[Track], unseen: Unseen) -> Array:
    """For each track, then each unseen patch, the share of it that is in the region."""
    things = [holds(region, track, unseen.costmap) for track in tracks]
    vertices = np.bincount(unseen.patch, vertices_in(region, unseen.costmap))
    return np.concatenate([things, vertices / np.bincount(unseen.patch)])


def vertices_in(region: BaseGeometry, costmap: CostMap) -> Array:
    """If it lies beyond the map, the nearest stands for it, so that a search leads that way."""
    vertices = np.asarray(shapely.contains_xy(region, *costmap.xy.T))
    if not vertices.any():
        vertices[np.argmin(shapely.distance(region, shapely.points(costmap.xy)))] = True
    return vertices


def out_of_reach(region: BaseGeometry, unseen: Unseen) -> float:
    """The share of it that is far from all the known floor that the robot can get to."""
    left, bottom, right, top = region.bounds
    xs, ys = np.linspace((left, bottom), (right, top), _SAMPLES_A_SIDE).T
    grid = np.asarray(shapely.points(*(axis.ravel() for axis in np.meshgrid(xs, ys))))
    points = [region.representative_point(), *grid[shapely.contains(region, grid)]]
    costmap = unseen.costmap
    floor = costmap.xy[costmap.at(costmap.known) & shapely.contains_xy(region, *costmap.xy.T)]
    return float(1 - np.mean(shapely.dwithin(shapely.multipoints(floor), points, _IN_REACH_M)))


def holds(region: BaseGeometry, thing: Track, costmap: CostMap) -> bool:
    """By a wall, a thing belongs to the side that it faces. A room's outline may go round it."""
    by_a_wall = costmap.derived.near("at a wall", costmap.walls, _BY_A_WALL_M)
    if not by_a_wall[costmap.grid.cells(np.array(thing.centre))]:
        return bool(shapely.contains_xy(region, *thing.centre))
    well_inside = shapely.contains_xy(region.buffer(-_WELL_INSIDE_M), *thing.centre)
    return bool(well_inside or shapely.contains_xy(region, *front_of(thing)))
