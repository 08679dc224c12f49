"""The baseline's test of one clause: from positions alone, with no memory or probabilities."""

import math
from collections.abc import Sequence

from sightline.geometry import Point3
from sightline.instruction import RelationKind


def anchor_distance(candidate: Point3, anchors: Sequence[Point3]) -> float:
    """Along the floor, to the nearest anchor."""
    return min(math.dist(candidate[:2], anchor[:2]) for anchor in anchors)


def resolve_relation(
    kind: RelationKind, candidates: Sequence[Point3], anchors: Sequence[Point3]
) -> int | None:
    """The index of the candidate that fits best, or None with nothing to compare."""
    if not candidates or not anchors:
        return None

    def misfit(index: int) -> tuple[bool, float]:
        candidate = candidates[index]
        ranked = sorted(anchors, key=lambda anchor: anchor_distance(candidate, [anchor]))
        distance = anchor_distance(candidate, ranked[:1])
        if kind in ("farthest", "far"):
            return False, -distance
        if kind == "between":
            return False, distance + anchor_distance(candidate, ranked[1:2] or ranked)
        rise = candidate[2] - ranked[0][2]
        upside_down = {"on": rise < 0, "above": rise < 0, "supports": rise > 0, "below": rise > 0}
        return upside_down.get(kind, False), distance

    return min(range(len(candidates)), key=misfit)


def relation_holds(
    kind: RelationKind, candidate: Point3, anchors: Sequence[Point3], max_m: float
) -> bool:
    """False demotes a candidate, even a lone one. With no anchor in sight, it holds."""
    if kind in ("farthest", "facing") or not anchors:
        return True
    return (anchor_distance(candidate, anchors) <= max_m) != (kind == "far")
