"""A world, and a person who stands in it for a while."""

import numpy as np

from sightline.geometry import Array, Point, Point3, Pose
from sightline.truth.scene import Box
from sightline_sim.worlds.raycast import FACES, Hits
from sightline_sim.worlds.world import World

PERSON_ID = -1
PERSON_SIZE_M = (0.3, 0.5, 1.7)  # front to back, across, and up

# In a textured picture: shoes, trousers, a shirt and a head, as BGR, and the heights between them.
_CLOTHES = np.array([(40, 40, 40), (110, 75, 55), (70, 110, 70), (140, 165, 205)], np.uint8)
_CLOTHES_M = (0.08, 0.9, 1.45)


class VisitedWorld(World):
    """The person is the last of `boxes`, and is seen and solid only while standing somewhere."""

    def __init__(self, world: World) -> None:
        super().__init__(world.boxes)
        self._world, self.textured, self.obstacles = world, world.textured, world.obstacles
        self.radius_m, self.height_m = world.radius_m, world.height_m
        self.set_person(None)

    def set_person(self, pose: Pose | None) -> None:
        x, y, yaw = pose or (0.0, 0.0, 0.0)
        box = Box(PERSON_ID, (x, y, PERSON_SIZE_M[2] / 2), PERSON_SIZE_M, yaw, "person")
        self.boxes = (*self._world.boxes, box)
        self._person = World([box]) if pose else None
        self.revision += 1

    def cast(self, eye: Point3, directions: Array, slopes: Array) -> Hits:
        return self._with_person(self._world.cast(eye, directions, slopes), eye, directions, slopes)

    def photograph(
        self, eye: Point3, directions: Array, slopes: Array
    ) -> tuple[Hits, Array | None]:
        hits, bgr = self._world.photograph(eye, directions, slopes)
        hits = self._with_person(hits, eye, directions, slopes)
        if self._person and bgr is not None:
            rows, columns = np.nonzero(hits.objects == len(self._world.boxes))
            heights = eye[2] + hits.reach[rows, columns] * slopes[rows]
            bgr[rows, columns] = _CLOTHES[np.searchsorted(_CLOTHES_M, heights)]
        return hits, bgr

    def ranges(self, eye: Point3, angles: Array) -> Array:
        return np.asarray(np.min([world.ranges(eye, angles) for world in self._solid], axis=0))

    def in_sight(self, eye: Point3, points: Array) -> Array:
        return np.asarray(np.all([world.in_sight(eye, points) for world in self._solid], axis=0))

    def outline(self, which: Array) -> Array:
        return self._world.outline(which)

    def passing_outline(self) -> Array:
        return self._person.outline(np.arange(1)) if self._person else np.empty((0, 3))

    def footprints(self) -> tuple[list[Array], Array]:
        return self._world.footprints()

    def touched_at(self, point: Point, radius_m: float) -> Box | None:
        return next(filter(None, (each.touched_at(point, radius_m) for each in self._solid)), None)

    def clearance(self, point: Point) -> float:
        return min(world.clearance(point) for world in self._solid)

    def supports(self, points: Array) -> Array:
        return self._world.supports(points)

    def bounds(self, margin: float) -> tuple[Point, Point]:
        return self._world.bounds(margin)

    @property
    def _solid(self) -> list[World]:
        return [self._world, self._person] if self._person else [self._world]

    def _with_person(self, hits: Hits, eye: Point3, directions: Array, slopes: Array) -> Hits:
        if self._person is None:
            return hits
        person = self._person.cast(eye, directions, slopes)
        nearer = person.reach < hits.reach
        hits.reach[nearer] = person.reach[nearer]
        hits.code[nearer] = person.code[nearer] + FACES * len(self._world.boxes)
        return hits
