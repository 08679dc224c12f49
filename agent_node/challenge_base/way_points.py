"""Way points for the challenge's base, which its local planner can follow.

The base moves a way point within 5 m to roomy floor of its terrain map, and leaves a further one
as it is. So it is sent a point of the route where that is predicted to stay near the route, and
otherwise a far one, which only gives it a bearing.
"""

import numpy as np
from scipy.spatial.distance import cdist

from agent_node.challenge_base.local_planner import bearing_for
from agent_node.challenge_base.model import UNMOVED_FROM_M, predict_targets, roomy_floor
from agent_node.planning.fit import standoff_for
from agent_node.planning.way_points import LEAST_MOVE_M, Aim, WayPoints
from sightline.events import Terrain
from sightline.geometry import Array, Point, Pose, ahead, bearing
from sightline.settings import Settings

FAR_M = UNMOVED_FROM_M + 0.8  # it must still be far when the next is sent
_AHEAD_M = (0.6, 3.2)  # of the route, where near way points are tried
_AIM_STRIDE = 3
_ON_ROUTE_M = 0.3
_LEAST_GAIN_M = 0.45
_CARROTS_M = (1.6, 1.2, 0.9, 0.6, 0.4)  # along the route, for a bearing

# Aiming where the route is tight.
_AIM_AROUND_M, _AIM_ROUTE_M = 5.0, 7.0  # how much of the map and the route is considered
_AIM_ROOM_M = 0.25
_AIM_MOVE_M, _AIM_PROGRESS_M = 0.4, 0.3  # at least
_OFF_ROUTE_WEIGHT = 2.0  # metres of progress that a metre off the route costs


def can_lead_far(settings: Settings) -> bool:
    return settings.mission.way_max_m > FAR_M


def far_way_point(xy: Point, wanted: float, terrain: Terrain | None) -> Point:
    """One that sets the base off along the `wanted` bearing."""
    return ahead(xy, bearing_for(wanted, xy, terrain) if terrain else wanted, FAR_M)


class Leader(WayPoints):
    def point_at(self, metres: float) -> Point:
        """Of the route, so far ahead."""
        return self._on_route(self._index(metres)).xy

    def lead(self, pose: Pose, terrain: Terrain | None) -> Point | None:
        if near := self._near(pose.xy, terrain):
            return near
        if can_lead_far(self._settings):
            return far_way_point(pose.xy, bearing(pose.xy, self._carrot(pose.xy)), terrain)
        aim = self.next(pose.xy)
        return aim.xy if aim else None

    def _near(self, xy: Point, terrain: Terrain | None) -> Point | None:
        """The furthest point of the route that the base would really drive straight to."""
        first, last = map(self._index, _AHEAD_M)
        aims = self._route[first : last + 1][::-_AIM_STRIDE]
        aims = aims[np.hypot(*(aims - xy).T) < self._settings.mission.way_max_m - _LEAST_GAIN_M]
        spots = roomy_floor(terrain) if terrain else self._roomy_on_own_map(xy)
        if not len(aims) or not len(spots):
            return None
        stops = predict_targets(aims, xy, spots)
        rest = self._route[self._at : last + 1]
        apart = cdist(stops, rest)
        joins = self._at + apart.argmin(axis=1)
        good = apart.min(axis=1) < _ON_ROUTE_M
        onward = np.hypot(*(stops - xy).T) > _LEAST_GAIN_M
        onward &= self._along[joins] > self.progress + _LEAST_GAIN_M
        at_end = np.hypot(*(stops - self._route[-1]).T) < _ON_ROUTE_M
        good &= (onward | (at_end & (self.remaining < _AHEAD_M[1]))) & self._clear_of_zones(
            xy, stops
        )
        for index in np.flatnonzero(good):
            if self._direct(xy, int(joins[index])):
                x, y = aims[index].tolist()
                return x, y
        return None

    def _carrot(self, xy: Point) -> Point:
        indices = np.array([self._index(metres) for metres in _CARROTS_M])
        for index in indices[self._clear_of_zones(xy, self._route[indices])]:
            if self._direct(xy, int(index)):
                return self._on_route(index).xy
        return self._on_route(indices[-1]).xy

    def _best_of(self, xy: Point, indices: Array, allowed: Array) -> Aim | None:
        """The base keeps a way point that has room round it, and moves any other."""
        standoff = standoff_for(self._settings.robot)
        roomy = allowed & (self._room(self._route[indices]) >= standoff)
        onward = indices[roomy & (indices >= self._index(LEAST_MOVE_M))]
        direct = [index for index in onward[::-1] if self._direct(xy, index)][:1]
        for index in direct or onward[:1].tolist():
            return self._on_route(index)
        # The route is tight from here on, so aim where the moved way point falls furthest along it.
        around, spots = self._around(xy), self._roomy_on_own_map(xy)
        aims = around[np.linalg.norm(around - xy, axis=1) <= self.reach_m][::3]
        aims = aims[self._floor.known_at(aims) & (self._room(aims) > _AIM_ROOM_M)]
        if not len(spots) or not len(aims):
            return None
        stops = predict_targets(aims, xy, spots)
        rest = self._route[self._at : self._index(_AIM_ROUTE_M) + 1]
        apart = np.linalg.norm(stops[:, None] - rest, axis=-1)
        joins = apart.argmin(axis=1)
        along = self._along[self._at + joins]
        good = np.linalg.norm(stops - xy, axis=1) > _AIM_MOVE_M
        good &= along > self.progress + _AIM_PROGRESS_M
        good &= self._clear_of_zones(xy, stops) & self._clear_of_zones(xy, aims)
        near = self._floor.near(np.vstack([stops, rest]))
        good &= ~near.grid.crosses(near.occupied, stops, rest[joins])
        if not good.any():
            # The base's own map is finer than ours, and may hold room that ours does not.
            last = indices[allowed][-1:]
            return self._on_route(int(last[0])) if len(last) else None
        worth = along - _OFF_ROUTE_WEIGHT * apart.min(axis=1)
        best = int(np.argmax(np.where(good, worth, -np.inf)))
        return Aim(tuple(aims[best].tolist()), float(along[best]))

    def _around(self, xy: Point) -> Array:
        grid = self._floor.grid
        return grid.window_centres(grid.window(xy, _AIM_AROUND_M))[::2, ::2].reshape(-1, 2)

    def _roomy_on_own_map(self, xy: Point) -> Array:
        around, standoff = self._around(xy), standoff_for(self._settings.robot)
        return np.asarray(around[(self._room(around) >= standoff) & self._floor.known_at(around)])
