"""What a tour still needs, and what it says at its end: what it saw, and what it could not."""

import math
from collections.abc import Iterator

import cv2
import numpy as np
import shapely

from agent_node.mapping.grid import CELL
from agent_node.objects import hull
from agent_node.planning.fit import least_clearance
from agent_node.policy import completeness
from agent_node.policy.assessment import Assessment
from agent_node.policy.need import Need
from agent_node.policy.tour.territory import NEVER_SEEN, covers
from agent_node.reference_resolution.choice import LIKELY
from agent_node.reference_resolution.explanations import listed_places
from agent_node.reference_resolution.room_words import rooms_found
from sightline.geometry import Array, Point, ahead
from sightline.language.labels import label_fits

_OUT_OF_REACH_M2 = 2.0  # of seen floor with room for the robot. Less is a nook, or a map's error.
_UNSEEN_M2 = 4.0  # in one stretch
_ROOM_M2 = 60.0  # a wider stretch lies beyond many gaps, and no one of them is to blame
_BEHIND_M = 0.8
_MOST_LISTED = 6


def needs(now: Assessment) -> Iterator[Need]:
    if now.ctx.leg.seconds and now.over_budget and now.budget.calls > 0:
        return  # it has toured for as long as it was asked to
    if now.tour.stops and (cause := completeness.cut_short(now)):
        left = f"it stopped when {cause}"
        again = ", and it goes on from there if asked again" * (now.ctx.leg.kind == "explore")
        yield Need("cut_short", left + again)
    elif now.tour.stops:
        yield Need("search_incomplete", "there is more to see", "tour")


def doubts(now: Assessment) -> Iterator[Need]:
    """Floor that seems to be in reach, and that no look showed, as where the base would not go."""
    costmap, territory = now.costmap, now.territory
    unseen = (territory.area > 0) & (territory.doubt >= NEVER_SEEN) & costmap.at(costmap.known)
    if not now.tour.stops and (
        left := _stretches(now, costmap.grid.mask(costmap.xy[unseen]), _UNSEEN_M2)
    ):
        yield Need("search_incomplete", f"it got no view of {_listed(now, left)}")


def notes(now: Assessment) -> list[str]:
    """A tour is of what can be reached, so what cannot is news, and no doubt."""
    ctx, costmap = now.ctx, now.costmap
    roomy = costmap.known & (costmap.clearance >= least_clearance(costmap.robot))
    beyond = _stretches(now, roomy & ~costmap.in_reach, _OUT_OF_REACH_M2)
    found = [] if ctx.leg.phrases else [rooms_found(ctx.layout())]
    unreached = []
    if beyond:
        why = completeness.too_narrow(now, beyond[0][0]) if beyond[0][1] < _ROOM_M2 else ""
        unreached.append(f"it could not reach {_listed(now, beyond)}{why}")
    if doors := _doors_to_the_unknown(now):
        unreached.append(f"it could not see behind {len(doors)} of the doors{listed_places(doors)}")
    return found + (unreached or ["no floor that it knows of is out of reach"])


def _doors_to_the_unknown(now: Assessment) -> list[Point]:
    """Most are shut. One may also be a cupboard's, or stand open against an outer wall."""
    things, doors = now.ctx.memory.things, []
    for door in (t for t in things if label_fits(t.noun, "door") and t.presence > LIKELY):
        box = hull.oriented_box(door.hull)
        middle, normal = box.centre[:2], box.heading + math.pi / 2 * (box.size[1] < box.size[0])
        sides = np.array([ahead(middle, normal, way * _BEHIND_M) for way in (1, -1)])
        if covers(now.ctx, sides).any() and not now.ctx.floor.known_at(sides).all():
            doors.append(middle)
    return doors


def _stretches(now: Assessment, mask: Array, least_m2: float) -> list[tuple[Point, float]]:
    """A point in each part of a mask that the tour is to cover, and its area. The largest first."""
    count, parts, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    areas, found = stats[:, cv2.CC_STAT_AREA] * CELL**2, []
    for part in sorted(range(1, count), key=lambda part: -areas[part]):
        if areas[part] < least_m2:
            break
        xy = now.costmap.grid.points(parts == part)
        middle = xy[np.linalg.norm(xy - xy.mean(axis=0), axis=1).argmin()]
        if covers(now.ctx, middle[None])[0] and not _is_outdoors(xy, now.costmap.xy):
            found.append(((float(middle[0]), float(middle[1])), float(areas[part])))
    return found


def _is_outdoors(stretch: Array, in_reach: Array) -> bool:
    """A robot's own map may show all that lies round the building as free."""
    lower, higher = (
        stretch.min(axis=0) < in_reach.min(axis=0),
        stretch.max(axis=0) > in_reach.max(axis=0),
    )
    return bool(lower.all() and higher.all())


def _listed(now: Assessment, stretches: list[tuple[Point, float]]) -> str:
    said = [
        f"{area:.0f} square metres at ({x:.1f}, {y:.1f}){_zone_at(now, (x, y))}"
        for (x, y), area in stretches[:_MOST_LISTED]
    ]
    more = len(stretches) - _MOST_LISTED
    return ", ".join(said) + f" and {more} smaller stretches" * (more > 0)


def _zone_at(now: Assessment, xy: Point) -> str:
    barring = (z for z in now.keep_outs if z.firm and shapely.contains_xy(z.region, *xy))
    return next((f" because of {zone.name}" for zone in barring), "")
