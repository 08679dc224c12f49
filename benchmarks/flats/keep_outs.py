"""Instructions that can be driven, but whose keep-out the shortest way would break."""

import math
from collections.abc import Iterator
from itertools import combinations

import shapely

from flats.layout import RUG, footprint
from flats.questions import Made, SentencePart, Writer, zones
from scorer.rules.constraints import FULL_MARKS, TAU_M
from sightline.geometry import Array
from sightline.truth.scene import Box

KEEP_OUT_FORMS = ("single", "gap", "plural", "doorway", "any", "single", "gap", "rugs", "doorway")
_ATTEMPTS = 25
_BROKEN_BY_M = 0.25  # the shortest way goes at least this far into the zone
_IN_DOOR_M = 0.7  # a path this close to a door's middle goes through it
_BEHIND_DOOR_M = 1.5  # of path, from the door to where it enters the zone


class KeepOutWriter(Writer):
    def write_keep_out(self, form: str) -> Made | None:
        """None if this plan seems to have no such question."""
        for _ in range(_ATTEMPTS):
            legs = [self._part("goto") for _ in range(self._random.choice((1, 1, 2)))]
            if None in legs or any(leg.boxes[0].label == RUG for leg in legs):
                continue
            stops = [leg.stops for leg in legs]
            places = [(0.0, 0.0), *(stop[0] for stop in stops)]
            if min(math.dist(a, b) for a, b in combinations(places, 2)) < 2.5:
                continue
            direct = self._router.route(stops)
            for part in self._in_the_way(form, direct) if direct is not None else ():
                parts, barred = [*legs, part], zones(part)
                if shapely.union_all(barred).distance(shapely.MultiPoint(places)) < 0.2:
                    continue
                if self._score(parts, direct) == FULL_MARKS:
                    continue
                path = self._router.route(stops, barred)
                if path is not None and self._score(parts, path) == FULL_MARKS:
                    return Made(self._sentence(parts), parts, path, {"form": form})
        return None

    def _in_the_way(self, form: str, direct: Array) -> Iterator[SentencePart]:
        line, describe = shapely.LineString(direct), self._describer.describe
        if form == "gap":
            for boxes in self._random.sample(self._gates, len(self._gates)):
                crossed = line.crosses(shapely.LineString([box.center[:2] for box in boxes]))
                if crossed and RUG not in (box.label for box in boxes):
                    words = [describe(box) for box in boxes]
                    if None not in words and self._router.stops_through(*boxes):
                        yield SentencePart("avoid_between", boxes, " and ".join(words), [])
            return
        standing = [box for box in self._plan.objects if box.bottom < 0.05]
        for box in self._random.sample(standing, len(standing)):
            if footprint(box).distance(line) > TAU_M - _BROKEN_BY_M:
                continue
            if form in ("single", "doorway"):
                if (form == "doorway") == self._behind_door(box, line) and (words := describe(box)):
                    yield SentencePart("avoid_near", (box,), words, [])
            elif self._describer.rivals(box) and (form == "rugs") == (box.label == RUG):
                words = f"any {box.label}" if form == "any" else f"the {_plural(box.label)}"
                yield SentencePart("avoid_near", tuple(self._describer.instances(box)), words, [])

    def _behind_door(self, box: Box, line: shapely.LineString) -> bool:
        """The way enters its zone just after a door, and a wall hides it from the start."""
        inside = shapely.get_coordinates(line.intersection(footprint(box).buffer(TAU_M)))
        entered = shapely.line_locate_point(line, shapely.points(inside)).min()
        doors = [shapely.Point(door) for door in self._plan.doors]
        passed = [line.project(door) for door in doors if line.distance(door) < _IN_DOOR_M]
        hidden = self._router.walled((0.0, 0.0), box.center[:2])
        return hidden and any(0 <= entered - door <= _BEHIND_DOOR_M for door in passed)


def _plural(label: str) -> str:
    return label + ("es" if label.endswith(("s", "x", "ch", "sh")) else "s")
