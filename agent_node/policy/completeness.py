"""How far a leg's search got, and what keeps it from showing that there is nothing more."""

import math
from collections.abc import Iterator

import cv2
import numpy as np
import shapely

from agent_node.mapping.grid import CELL
from agent_node.planning.barriers import narrows
from agent_node.planning.fit import least_clearance
from agent_node.policy.assessment import Assessment
from agent_node.policy.need import Need
from agent_node.reference_resolution import named
from agent_node.reference_resolution.asked_room import AskedRoom
from agent_node.reference_resolution.choice import LIKELY
from agent_node.reference_resolution.fitter import is_definite
from agent_node.reference_resolution.room_words import kind_of, rooms_found, to_box
from agent_node.rooms.layout import NAMED
from sightline.geometry import Array, Point
from sightline.instruction import Phrase
from sightline.language.rooms import ANY_ROOM

# The expected number left unseen at which a search is complete, and above which one that found
# no more looks worth taking is not.
_LITTLE_UNSEEN, _TOO_MUCH_UNSEEN = 0.05, 0.3
_SEEN_FLOOR_M2 = 1.0  # of a stretch out of reach. With less, it is a nook or a hole in the map.
_UNSEARCHED_M2 = 2.0
_BY_LANDMARK_M = 2.0


def account(now: Assessment) -> str:
    """How far the search got, and why it went no further."""
    names = [phrase.name for phrase in to_box(now.ctx.leg)]
    if what := _rooms_searched(now):  # for the thing, and not for those that tell a room's kind
        share = now.unseen.searched_share(names[0], now.choice().floor)
    else:
        what, share = "what is in reach", min(map(now.unseen.searched_share, names), default=0.0)
    searched = f"about {math.floor(max(share, 0.0) * 20) / 20:.0%} of {what} was searched"
    if cause := cut_short(now):
        return f"{searched} before {cause}"
    return searched + too_narrow(now)


def _rooms_searched(now: Assessment) -> str:
    """The room that the leg's search keeps to, if it does, in words."""
    floor, phrase = now.choice().floor, next(iter(now.ctx.leg.phrases), None)
    if not (phrase and isinstance(floor, np.ndarray) and floor.max() > NAMED):
        return ""
    if not phrase.room:
        return next((r.anchors[0].text for r in phrase.relations if r.kind == "in"), "the room")
    rooms = np.unique(now.ctx.layout().plan.under(now.costmap.xy[floor > NAMED]))
    count = np.count_nonzero(now.ctx.layout().chance(phrase.room)[rooms[rooms > 0]] > NAMED)
    return f"the {count} {phrase.room}s" if count > 1 else f"the {phrase.room}"


def cut_short(now: Assessment) -> str:
    """What has put an end to the leg's looks, if anything."""
    if now.budget.calls <= 0:
        return "the cap on model calls was reached"
    return "time ran short" if now.over_budget else ""


def too_narrow(now: Assessment, to: Point | None = None) -> str:
    """A note on any gap that keeps the robot from that point, or from more floor."""
    gap = narrows(now.costmap, to)
    if gap is None:
        return ""
    (x, y), robot_m = gap.xy, 2 * now.ctx.settings.robot.radius_m
    where = f"the gap at ({x:.1f}, {y:.1f})"
    return f"; {where} is about {gap.width_m:.1f} m wide, too tight for a robot of {robot_m:.2f} m"


def needs(now: Assessment) -> Iterator[Need]:
    """Why there may be more than were found, for a leg that is about every one."""
    ctx, phrase = now.ctx, now.ctx.leg.phrases[0]
    left = now.choice().elsewhere[:, -1].sum()  # expected on the floor in reach
    if left > _LITTLE_UNSEEN and cut_short(now):
        yield Need("cut_short", "the search was cut short")
    elif left > _LITTLE_UNSEEN:
        text = "there may be more where it could not look"
        yield Need("search_incomplete" if left > _TOO_MUCH_UNSEEN else None, text, "search")
    kind = kind_of(phrase)
    if kind not in ("", ANY_ROOM) and ctx.layout().chance(kind)[1:].max(initial=0.0) < NAMED:
        yield Need("unknown_room", f"no {kind} was recognised ({rooms_found(ctx.layout())})")
    if spot := _out_of_reach(now, phrase):
        yield Need(
            "out_of_reach", "the floor at ({:.1f}, {:.1f}) could not be reached".format(*spot)
        )


def _out_of_reach(now: Assessment, phrase: Phrase) -> Point | None:
    """The middle of a stretch of floor that the robot has seen, and could not go to and search."""
    costmap, coverage = now.costmap, now.ctx.coverage
    roomy = costmap.clearance >= least_clearance(costmap.robot)
    _, parts = cv2.connectedComponents((roomy & costmap.guessed & ~costmap.in_reach).view(np.uint8))
    seen = np.bincount(parts[costmap.known], minlength=1) * CELL**2
    for part in np.flatnonzero(seen[1:] >= _SEEN_FLOOR_M2) + 1:
        xy = costmap.grid.centres(*np.nonzero(parts == part))
        left = coverage.unseen(phrase.name, coverage.grid.cells(xy)) * _may_hold(now, phrase, xy)
        if left.sum() * CELL**2 > _UNSEARCHED_M2:
            x, y = left @ xy / left.sum()
            return x, y
    return None


def _may_hold(now: Assessment, phrase: Phrase, xy: Array) -> Array:
    """Whether a thing at each point could suit the words, given the rooms and landmarks found."""
    ctx, may = now.ctx, np.ones(len(xy), bool)
    if kind_of(phrase):
        may &= AskedRoom(phrase, ctx.layout(), now.unseen, ctx.leg_state.trail[0]).chance_at(xy) > 0
    for region in named.containers(phrase, ctx.layout()):
        may &= shapely.contains_xy(region, *xy.T)
    clauses = (r for r in phrase.relations if not (r.is_superlative or r.kind in ("far", "facing")))
    for anchor in (a for clause in clauses for a in clause.anchors if is_definite(a)):
        found = [t.footprint for t in ctx.memory.of(anchor.name) if t.belief > LIKELY]
        if found:
            may &= shapely.dwithin(shapely.union_all(found), shapely.points(xy), _BY_LANDMARK_M)
    return may
