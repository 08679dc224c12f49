"""How far a leg's search got, and what keeps it from showing that there is nothing more."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import cv2
import numpy as np
import shapely

from agent_node.mapping.grid import CELL
from agent_node.resolving import named
from agent_node.resolving.phrase_fit import is_definite
from agent_node.resolving.room_words import kind_of, means_this_room, to_box
from agent_node.rooms.layout import NAMED
from agent_node.routing.barriers import narrows
from agent_node.routing.fit import least_clearance
from sightline.geometry import Array, Point
from sightline.instruction import Phrase
from sightline.language.rooms import ANY_ROOM

if TYPE_CHECKING:
    from agent_node.deciding.moment import Moment

# The expected number left unseen at which a search is complete, and above which one that found
# no more looks worth taking is not.
LITTLE_UNSEEN, _TOO_MUCH_UNSEEN = 0.05, 0.3
_SEEN_FLOOR_M2 = 1.0  # of a stretch out of reach. With less, it is a nook or a hole in the map.
_UNSEARCHED_M2 = 2.0
_FOUND_BELIEF, _BY_LANDMARK_M = 0.5, 2.0


def account(moment: Moment) -> str:
    """How far the search got, and why it went no further."""
    names = [phrase.name for phrase in to_box(moment.ctx.leg)]
    share = min((moment.now.unseen.searched_share(name) for name in names), default=0.0)
    searched = f"about {math.floor(max(share, 0.0) * 20) / 20:.0%} of what is in reach was searched"
    if cause := cut_short(moment):
        return f"{searched} before {cause}"
    return searched + too_narrow(moment)


def cut_short(moment: Moment) -> str:
    """What has put an end to the leg's looks, if anything."""
    if moment.now.in_hand(moment.spent)[1] <= 0:
        return "the cap on model calls was reached"
    return "time ran short" if moment.leg.hurried else ""


def too_narrow(moment: Moment, to: Point | None = None) -> str:
    """A note on any gap that keeps the robot from that point, or from more floor."""
    gap = narrows(moment.now.terrain, to)
    if gap is None:
        return ""
    (x, y), robot_m = gap.xy, 2 * moment.ctx.settings.robot.radius_m
    where = f"the gap at ({x:.1f}, {y:.1f})"
    return f"; {where} is about {gap.width_m:.1f} m wide, too tight for a robot of {robot_m:.2f} m"


def unseen(moment: Moment) -> float:
    """How many more that suit the leg's words are expected on the floor in reach."""
    return float(moment.now.choice(moment.ctx.leg).elsewhere[:, -1].sum())


def doubts(moment: Moment) -> list[str]:
    """Why there may be more than were found, for a leg that is about every one."""
    ctx, phrase, left = moment.ctx, moment.ctx.leg.phrases[0], unseen(moment)
    why = []
    if cut_short(moment) and left > LITTLE_UNSEEN:
        why.append("the search was cut short")
    elif left > _TOO_MUCH_UNSEEN:
        why.append("there may be more where it could not look")
    kind = kind_of(phrase)
    if kind not in ("", ANY_ROOM) and ctx.layout().chance(kind)[1:].max(initial=0.0) < NAMED:
        why.append(f"no {kind} was recognised")
    if spot := _out_of_reach(moment, phrase):
        why.append("the floor at ({:.1f}, {:.1f}) could not be reached".format(*spot))
    return why


def _out_of_reach(moment: Moment, phrase: Phrase) -> Point | None:
    """The middle of a stretch of floor that the robot has seen, and could not go to and search."""
    terrain, coverage = moment.now.terrain, moment.ctx.coverage
    roomy = terrain.clearance >= least_clearance(terrain.robot)
    _, parts = cv2.connectedComponents((roomy & terrain.guessed & ~terrain.in_reach).view(np.uint8))
    seen = np.bincount(parts[terrain.known], minlength=1) * CELL**2
    for part in np.flatnonzero(seen[1:] >= _SEEN_FLOOR_M2) + 1:
        xy = terrain.grid.centres(*np.nonzero(parts == part))
        left = coverage.unseen(phrase.name, coverage.grid.cells(xy)) * _may_hold(moment, phrase, xy)
        if left.sum() * CELL**2 > _UNSEARCHED_M2:
            x, y = left @ xy / left.sum()
            return x, y
    return None


def _may_hold(moment: Moment, phrase: Phrase, xy: Array) -> Array:
    """Whether a thing at each point could suit the words, given the rooms and landmarks found."""
    ctx, may = moment.ctx, np.ones(len(xy), bool)
    if means_this_room(phrase):
        may &= ctx.layout().plan.at(xy) == ctx.layout().plan.at(moment.leg.trail[0])
    for region in named.containers(phrase, ctx.layout()):
        may &= shapely.contains_xy(region, *xy.T)
    clauses = (relation for relation in phrase.relations if not relation.is_superlative)
    for anchor in (a for clause in clauses for a in clause.anchors if is_definite(a)):
        found = [t.footprint for t in ctx.memory.of(anchor.name) if t.belief > _FOUND_BELIEF]
        if found:
            may &= shapely.dwithin(shapely.union_all(found), shapely.points(xy), _BY_LANDMARK_M)
    return may
