"""The floor that a tour is to cover, and how much of it is still to be seen."""

from dataclasses import dataclass

import numpy as np
import shapely

from agent_node.belief.ctx import Ctx
from agent_node.belief.world_model import AFRESH
from agent_node.mapping.grid import CELL, grown
from agent_node.objects.coverage import IN_PASSING
from agent_node.place.names import find_name
from agent_node.planning.costmap import CostMap
from agent_node.reference_resolution import named
from agent_node.reference_resolution.choice import Choice, Option
from agent_node.reference_resolution.unseen import Unseen
from sightline.geometry import Array, Pose

# The chance that a thing has gone unnoticed. Under the first, which takes about two good looks,
# floor needs no more. From the second, it counts as never seen.
WELL_SEEN, NEVER_SEEN = 0.2, 0.75
_UNTOUCHED = 0.99
_WHOLE_ANSWER_M2 = 40.0  # of unseen floor counts as a leg's whole answer, when a picture is weighed
_SAME_SURFACE_M, _UNPICTURED_DOUBT, _UNPICTURED_WORTH = 0.25, 0.7, 1.5
_HALF_DOOR_M, _STOOD_BY_M = 0.35, 0.6
_FRONTIER_M = (
    2.5  # into the unknown. Further in, the map is as likely to be guessing at the outdoors.
)
_BESIDE_M, _OPEN_FLOOR_WORTH = 0.65, 0.5  # things stand by walls and on furniture


@dataclass(frozen=True)
class Territory:
    """Its arrays are by vertex."""

    area: Array  # of the known floor that is to be covered
    doubt: Array  # the chance that a thing there has gone unnoticed
    worth: Array  # of seeing it, in square metres

    @classmethod
    def of(cls, ctx: Ctx, unseen: Unseen) -> "Territory":
        """Exploring counts what earlier missions have seen. A patrol counts only its own looks."""
        costmap, name = unseen.costmap, AFRESH if ctx.leg.kind == "patrol" else IN_PASSING
        known = costmap.at(costmap.known)
        # Unknown floor is worth a visit for the map's sake too, until the robot has stood by it.
        frontier = costmap.at(_beyond_openings(costmap))
        doubt = unseen.undetected(name)
        seen_before = (doubt < NEVER_SEEN) & (unseen.undetected(AFRESH) > _UNTOUCHED)
        doubt = np.where(frontier, 1.0, np.where(seen_before, np.minimum(doubt, WELL_SEEN), doubt))
        unpictured = known & ~seen_before & costmap.at(_by_unpictured_surfaces(costmap))
        doubt = np.where(unpictured, np.maximum(doubt, _UNPICTURED_DOUBT), doubt)
        area = costmap.area * _to_cover(ctx, unseen)
        is_open = known & (costmap.at(costmap.clearance) > _BESIDE_M)
        worth = area * np.where(is_open, _OPEN_FLOOR_WORTH, known | frontier)
        worth *= np.where(unpictured, _UNPICTURED_WORTH, 1.0)
        return cls(area * known, doubt, worth)

    @property
    def seen_share(self) -> float:
        return float(self.area[self.doubt < NEVER_SEEN].sum() / max(self.area.sum(), 1e-9))


def choose_tour(ctx: Ctx, unseen: Unseen) -> Choice:
    """Its goal is the way back, unless a later leg leads on. Its stakes are the unseen floor."""
    course, territory = ctx.leg_state.course, Territory.of(ctx, unseen)
    assert course is not None
    pose = Pose(*unseen.costmap.start, course.leg.yaw) if ctx.later_legs else course.leg
    way_back = Option((), 1.0, 1.0, 1.0, pose=pose, label="where the tour began")
    return Choice([way_back], {AFRESH: territory.worth * territory.doubt / _WHOLE_ANSWER_M2})


def covers(ctx: Ctx, xy: Array) -> Array:
    """Whether each point is on the floor to be covered: a user's region, one room, or all."""
    if not ctx.leg.phrases:
        return np.ones(len(xy), bool)
    phrase, layout = ctx.leg.phrases[0], ctx.layout()
    if phrase.is_named:
        region = named.floor_of(find_name(layout.names, phrase), layout, whole_room=True)
        return np.asarray(shapely.contains_xy(region, *xy.T))
    return np.asarray(layout.plan.under(xy) == layout.plan.at(ctx.leg_state.trail[0]))


def _beyond_openings(costmap: CostMap) -> Array:
    """The unknown cells just past each frontier that is as wide as a door, and not yet stood by.

    A narrower one is most often the unseen side of a cupboard. This does not depend on where the
    robot is, or else stops would come and go as it drove.
    """
    derived, known = costmap.derived, costmap.known
    solid = derived.near("beside an opening", costmap.occupied | costmap.far_walls, _HALF_DOOR_M)
    open_floor = costmap.in_reach & ~solid & ~known
    stood_by = derived.near("stood by an opening", costmap.trodden, _STOOD_BY_M)
    reached = costmap.in_reach & known & ~stood_by
    for _ in range(round(_FRONTIER_M / CELL)):
        reached = grown(reached, CELL) & open_floor
    return np.asarray(reached)


def _by_unpictured_surfaces(costmap: CostMap) -> Array:
    """Floor that has been seen may lie before a thing that only the scan has met."""
    derived, unpictured = costmap.derived, costmap.walls & ~costmap.seen_walls
    unpictured &= ~derived.near("pictured", costmap.occupied & ~unpictured, _SAME_SURFACE_M)
    return derived.near("unpictured", unpictured, _BESIDE_M)


def _to_cover(ctx: Ctx, unseen: Unseen) -> Array:
    """Unknown floor goes with the known floor that it is reached from."""
    return covers(ctx, unseen.costmap.xy[unseen.entry])
