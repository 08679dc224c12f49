"""Turns and shifts of the plane, and what they do to the records that hold positions."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sightline.geometry import Array, Point, Point3, Pose, wrap
from sightline.records import Detection, Lift
from sightline.views import View

_LEVER_M = 2.0  # a turn counts for as much as it moves a thing this far off


class Rigid(NamedTuple):
    """A turn about the origin, and then a shift: the pose of one frame in another."""

    x: float = 0.0
    y: float = 0.0
    yaw: float = 0.0

    @classmethod
    def between(cls, old: Pose, new: Pose) -> "Rigid":
        """The one that takes `old` to `new`."""
        return cls(*new).after(cls(*old).inverse)

    @property
    def inverse(self) -> "Rigid":
        return Rigid(*Rigid(yaw=-self.yaw).point((-self.x, -self.y)), -self.yaw)

    def after(self, first: "Rigid") -> "Rigid":
        return Rigid(*self.pose(Pose(*first)))

    def part(self, share: float, about: Point) -> "Rigid":
        """That share of its turn, and of how far it moves that point."""
        (x, y), (to_x, to_y) = about, self.point(about)
        part_way = Pose(x + share * (to_x - x), y + share * (to_y - y), share * wrap(self.yaw))
        return Rigid.between(Pose(x, y, 0.0), part_way)

    def size_at(self, xy: Point) -> float:
        """The most that it moves what is round a robot there, in metres."""
        return math.dist(self.point(xy), xy) + _LEVER_M * abs(wrap(self.yaw))

    def point(self, xy: Point) -> Point:
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return self.x + cos * xy[0] - sin * xy[1], self.y + sin * xy[0] + cos * xy[1]

    def point3(self, xyz: Point3) -> Point3:
        return (*self.point(xyz[:2]), xyz[2])

    def points(self, xy: Array) -> Array:
        """For an array (..., 2)."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return np.asarray(xy @ np.array([[cos, sin], [-sin, cos]]) + (self.x, self.y))

    def pose(self, pose: Pose) -> Pose:
        return Pose(*self.point(pose.xy), wrap(pose.yaw + self.yaw))

    def shape(self, shape: BaseGeometry) -> BaseGeometry:
        return shapely.transform(shape, self.points)

    def lift(self, lift: Lift) -> Lift:
        outline = tuple(map(self.point, lift.outline))
        return lift.model_copy(update={"position": self.point3(lift.position), "outline": outline})

    def detection(self, box: Detection) -> Detection:
        placed = {"origin": self.point(box.origin), "bearing": wrap(box.bearing + self.yaw)}
        return box.model_copy(update=placed | {"lift": box.lift and self.lift(box.lift)})

    def view(self, view: View) -> View:
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        matrix = np.eye(4)
        matrix[:2] = (cos, -sin, 0.0, self.x), (sin, cos, 0.0, self.y)
        camera = matrix @ view.map_from_camera
        return replace(view, map_from_camera=camera, base=self.pose(view.base))
