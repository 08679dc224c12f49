"""A scene as the scorer needs it: footprints, what stands on what, and walls."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from sightline.formats.text_files import version
from sightline.geometry import Array
from sightline.language.labels import label_fits, same_name
from sightline.language.rooms import ANY_ROOM, room_kind
from sightline.truth.scene import Box, find_annotation, find_file, read_boxes

EYE_HEIGHT_M = 0.85  # a wall hides things if it spans this height, so lintels and kerbs do not
RESTING_M = 0.15  # how far an annotated box may float above what it stands on
WIDEST_FURNITURE_M = 3.0  # a box wider than this both ways bounds part of a room
THICK_WALL_M = 0.3
FLOORS_AND_CEILINGS = ("floor", "ceiling", "carpet", "tatami", "mat", "roof", "ground")
NOT_FURNITURE = (*FLOORS_AND_CEILINGS, "wall", "stairs", "window", "door", "curtain", "unknown")
OPENINGS = ("door", "door frame", "window", "window frame")


class Scene:
    """The annotated boxes, the solid ones of `world.txt`, and the rooms of `regions.txt`."""

    def __init__(
        self,
        name: str,
        boxes: Sequence[Box],
        world: Sequence[Box] = (),
        regions: Sequence[Box] = (),
    ) -> None:
        self.name = name
        self.boxes = {box.id: box for box in boxes}
        self.labels = sorted({box.label for box in boxes})
        self.world = tuple(world)
        self.walls = [box for box in world if _is_wall(box)]
        self.regions = {box.id: box for box in regions}

    @cached_property
    def bounds(self) -> tuple[Array, Array]:
        """The least x and y of all its boxes, and the greatest."""
        corners = np.vstack([box.corners for box in (*self.boxes.values(), *self.world)])
        return corners.min(axis=0), corners.max(axis=0)

    def rooms(self, name: str) -> list[Box]:
        """The regions of the kind that `name` means."""
        kind = room_kind(name) or name
        return [
            room
            for room in self.regions.values()
            if kind in (ANY_ROOM, room_kind(room.label)) or same_name(room.label, name)
        ]

    def reach(self, box: Box) -> float:
        """How far `box` is from the edge of the furniture that it stands on, or else 0."""
        supports = [other for other in self.boxes.values() if _supports(other, box)]
        return max((_inset(box, support) for support in supports), default=0.0)

    def screens(self, box: Box) -> Array:
        """Segments (n, 2, 2) that hide `box`: the middle lines of walls.

        A picture sunk into a wall stays on its own side of that line. A door or a window belongs
        to both sides of the wall that holds it.
        """
        opening = any(label_fits(box.label, noun) for noun in OPENINGS)
        lines = []
        for wall in self.walls:
            if wall.id != box.id and not (opening and covers(wall, box)):
                a, b, c, d = wall.corners
                middles = [((a + d) / 2, (b + c) / 2), ((a + b) / 2, (c + d) / 2)]
                thin = min(wall.size[:2]) < THICK_WALL_M
                lines += [middles[wall.size[0] < wall.size[1]]] if thin else middles
        return np.array(lines).reshape(-1, 2, 2)


def load_scene(path: Path) -> Scene:
    """From a scene's folder or its annotation file. It is read again only if it has changed."""
    annotation = find_annotation(path).absolute()
    world, regions = (find_file(annotation.parent, name) for name in ("world.txt", "regions.txt"))
    return _read_scene(annotation, world, regions, (*map(version, (annotation, world, regions)),))


@lru_cache(maxsize=64)
def _read_scene(
    annotation: Path, world: Path | None, regions: Path | None, _versions: object
) -> Scene:
    name = annotation.parent.resolve().name
    return Scene(name, *(read_boxes(file) if file else () for file in (annotation, world, regions)))


def to_box_frame(points: Array, box: Box) -> Array:
    """Points (..., 2), along the box's own axes and from its centre."""
    cos, sin = np.cos(box.yaw), np.sin(box.yaw)
    return np.asarray((points - box.center[:2]) @ np.array([(cos, -sin), (sin, cos)]))


def _is_wall(box: Box) -> bool:
    return box.bottom < EYE_HEIGHT_M < box.top and label_fits(box.label, "wall")


def covers(outer: Box, inner: Box) -> bool:
    """Whether the middle of `inner` is over the footprint of `outer`."""
    offset = to_box_frame(np.array(inner.center[:2]), outer)
    return bool((np.abs(offset) <= np.array(outer.size[:2]) / 2).all())


def _supports(furniture: Box, box: Box) -> bool:
    # A shelf's box holds its books, and a sofa's its pillows, so the top is only an upper bound.
    return (
        furniture.bottom + RESTING_M <= box.bottom <= furniture.top + RESTING_M
        and furniture.size[2] >= RESTING_M
        and min(furniture.size[:2]) <= WIDEST_FURNITURE_M
        and covers(furniture, box)
        and not any(label_fits(furniture.label, noun) for noun in NOT_FURNITURE)
    )


def _inset(box: Box, furniture: Box) -> float:
    margins = np.array(furniture.size[:2]) / 2 - np.abs(to_box_frame(box.corners, furniture))
    return max(float(margins.min()), 0.0)
