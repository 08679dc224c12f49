"""Where to look from next."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from agent_node.deciding.ctx import Ctx
from agent_node.deciding.view_gain import Interests
from agent_node.objects.sightings import lead_position
from agent_node.resolving.unseen import lattice
from agent_node.routing.route_map import Terrain
from sightline.geometry import Array, Point, ahead, bearing

_SPACING = 0.7
_BATCH = 50
_BATCHES = 4


@dataclass(frozen=True)
class Viewpoint:
    place: int | None  # None is where the robot stands
    gain: float  # the share of the answer that a look from there is expected to settle
    seconds: float


def best_viewpoint(
    interests: Interests, terrain: Terrain, stops: Array, speed: float, look_seconds: float
) -> Viewpoint:
    """The look that settles most for its time, among the places in `stops`."""
    places = np.flatnonzero(stops & (np.linalg.norm(terrain.xy - terrain.start, axis=1) > 0.95))
    if len(places):
        places = places[np.argsort(terrain.toll[places].round(1), kind="stable")]
        places = places[np.unique(lattice(terrain.xy[places], _SPACING), return_index=True)[1]]
    origins = np.vstack([terrain.start, terrain.xy[places]])
    travel = np.concatenate([[0.0], 2.0 + terrain.seconds(places, speed)])
    # A long drive may have to be driven back, so finish with what is near first.
    seconds = look_seconds + travel + 0.7 * np.maximum(travel - 12.0, 0.0)
    weights, opened = interests.weights, interests.opened(origins)
    opened[0] = 0.0
    # Lines of sight are the slow part, so try the spots in order of what they could gain at most.
    ceiling = np.maximum(interests.hoped(origins), opened) @ weights / seconds
    frontier_first = ceiling + 3 * opened @ weights / seconds
    waiting, gain = np.argsort(-frontier_first, kind="stable"), np.zeros(len(origins))
    for _ in range(_BATCHES):
        batch, waiting = waiting[:_BATCH], waiting[_BATCH:]
        gain[batch] = np.maximum(interests.shown(origins[batch]), opened[batch]) @ weights
        waiting = waiting[ceiling[waiting] > (gain / seconds).max()]
        if not len(waiting):
            break
    best = int(np.argmax(gain / seconds))
    place = int(places[best - 1]) if best else None
    return Viewpoint(place, float(gain[best]), look_seconds + float(travel[best]))


def wander(ctx: Ctx, terrain: Terrain, stops: Array, reach: float) -> tuple[int, str] | None:
    """The baseline's search: the model's way, else a lead, else floor far from any look."""
    looked = [visit.xy for visit in ctx.visited if visit.step == ctx.step] or [terrain.start]
    novelty = cdist(terrain.xy, looked).min(axis=1)
    fresh = stops & (novelty > 1.0)
    if not fresh.any():
        return None

    def toward(aim: Point) -> int | None:
        distance = np.where(fresh, np.linalg.norm(terrain.xy - aim, axis=1), np.inf)
        return int(np.argmin(distance)) if distance.min() < 1.2 else None

    if ctx.way and (place := toward(ahead(ctx.way.origin, ctx.way.bearing, reach))) is not None:
        return place, "the model boxed a way on"
    for lead in ctx.leads():
        at = lead_position(lead)
        if at and min(math.dist(at, spot) for spot in looked) > 1.5:
            step = min(reach, math.dist(terrain.start, at))
            place = toward(ahead(terrain.start, bearing(terrain.start, at), step))
            if place is not None:
                return place, f"an earlier sighting leads this way: {lead.what}"
    appeal = np.where(fresh, np.minimum(novelty, reach) - 0.1 * terrain.cost, -np.inf)
    return int(np.argmax(appeal)), "this floor is far from every look so far"
