"""Reference paths: the shortest ways between stops, for a robot that knows the map."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from shapely.ops import nearest_points

from flats.layout import footprint
from sightline.geometry import Array, Point, ahead, bearing
from sightline.truth.scene import Box
from sightline_sim.bases.costmap import Costmap, true_map
from sightline_sim.bases.planner import plan
from sightline_sim.worlds.world import World

_ROOM_M = 0.35  # clear floor round a stop
_REACH_M = 0.9  # from a stop to its object


class ReferenceRouter:
    def __init__(self, boxes: list[Box]) -> None:
        world = World(boxes)
        self._costmap = Costmap(world)
        self._costmap.mark(self._costmap.centres(*np.nonzero(true_map(world).cells)))
        self._walls = shapely.union_all([footprint(box) for box in boxes if box.label == "wall"])

    def walled(self, one: Point, other: Point) -> bool:
        return self._walls.intersects(shapely.LineString([one, other]))

    def stop_by(self, box: Box) -> list[Point] | None:
        """The clear floor nearest to an object, on its own side of any wall."""
        centre = box.center[:2]
        window = self._costmap.window(centre, centre, max(box.size[:2]) / 2 + _REACH_M)
        rows, columns = np.nonzero(self._costmap.clearance[window] >= _ROOM_M)
        places = self._costmap.centres(rows + window[0].start, columns + window[1].start)
        for x, y in places[np.argsort(np.hypot(*(places - centre).T))].tolist():
            close = footprint(box).distance(shapely.Point(x, y)) <= _REACH_M
            if close and not self.walled(centre, (x, y)):
                return [(x, y)]
        return None

    def stops_through(self, one: Box, other: Box) -> list[Point] | None:
        """Before, in and beyond the gap between two objects, if it is open."""
        a, b = (point.coords[0] for point in nearest_points(footprint(one), footprint(other)))
        middle, across = ((a[0] + b[0]) / 2, (a[1] + b[1]) / 2), bearing(a, b) + math.pi / 2
        stops = [ahead(middle, across, distance) for distance in (-0.8, 0.0, 0.8)]
        walled = self.walled(one.center[:2], other.center[:2])
        open_floor = min(map(self._costmap.clearance_at, stops)) >= _ROOM_M
        return stops if open_floor and not walled else None

    def route(self, legs: list[list[Point]], zones: Sequence[shapely.Polygon] = ()) -> Array | None:
        """From the origin by way of each leg's stops, which are taken from the nearer end."""
        polygons = [np.array(zone.exterior.coords) for zone in zones]
        self._costmap.set_mask(self._costmap.draw(polygons))
        path = np.zeros((1, 2))
        for stops in legs:
            ways = [way for order in (stops, stops[::-1]) if (way := self._via(path[-1], order))]
            if not ways:
                return None
            path = np.vstack([path, min(ways, key=lambda way: way.length).coords[1:]])
        return path

    def _via(self, start: Array, stops: list[Point]) -> shapely.LineString | None:
        points = [(start[0], start[1])]
        for stop in stops:
            part = plan(self._costmap, points[-1], stop)
            if part is None or math.dist(part[-1], stop) > 0.01:
                return None
            points += map(tuple, part[1:].tolist())
        return shapely.LineString(points)
