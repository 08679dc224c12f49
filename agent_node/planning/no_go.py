"""A place's standing no-go zones, as one mission holds them. The whole body stays out of each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from agent_node.mapping.grid import CELL
from agent_node.mapping.occupancy import Occupancy
from agent_node.planning.costmap import CostMap
from agent_node.planning.drops import drop_zones
from agent_node.planning.keep_outs import ON_THE_LINE_M, ROOM_MARGIN_M, KeepOut
from sightline.geometry import Point, Pose
from sightline.instruction import Constraint
from sightline.place import Name
from sightline.records import KeepOutReport, KeepOutState
from sightline.settings.mission import RobotSettings
from sightline.spatial.rigid import Rigid

_WAY_OUT_M = 0.4  # to each side of the shortest way out
_UNCHECKED = "the stored map was never recognised, so it may not be where the robot kept out of"


@dataclass
class _HeldZone:
    zone: Name
    shapes: list[KeepOut]  # the first is where the map has it, and the rest were carried by jumps
    since: int  # the point of the track from which it has held
    entry: str = ""  # how it was entered, on an earlier track
    lifted: bool = False
    was_at: KeepOut | None = None  # where it was from the robot, before a correction in doubt
    behind: list[Point] = field(default_factory=list)  # the earlier tracks


class NoGoZones:
    """Each method takes the mission's track, which begins again after a jump in localisation."""

    def __init__(self, robot: RobotSettings) -> None:
        self._robot = robot
        self._held: list[_HeldZone] = []

    def hold(self, zones: Iterable[Name], track: Sequence[Point]) -> bool:
        """These are all that are now in force. Returns whether any floor has changed hands."""
        wanted, changed = {(zone.name, zone.region): zone for zone in zones}, False
        for held in self._in_force:
            if wanted.pop((held.zone.name, held.zone.region), None) is None:
                held.entry, held.lifted, changed = self._entry(held, track), True, True
        self._held += (_HeldZone(z, [self._keep_out(z)], len(track) - 1) for z in wanted.values())
        return changed or bool(wanted)

    def end_track(self, track: Sequence[Point], jump: Rigid) -> None:
        for held in self._in_force:
            held.behind = [*map(jump.point, (*held.behind, *track[held.since :]))]
            held.entry, held.since = self._entry(held, track), 0

    def realign(self, zones: Iterable[Name]) -> None:
        """The stored map has turned out to lie elsewhere. The robot may have been in them there."""
        by_name = {zone.name: zone for zone in zones}
        for held in self._in_force:
            held.zone, held.was_at = by_name[held.zone.name], None
            held.shapes[0] = self._keep_out(held.zone)
            held.entry = held.entry or self._entry_on(held, held.behind)

    def carry(self, old: Pose, new: Pose) -> None:
        """Either pose may be the wrong one, so each also holds where it was from the robot."""
        for held in self._in_force:
            held.shapes, held.was_at = [*held.shapes, *filter(None, [held.was_at])], None
            held.shapes += [shape.carried(old, new) for shape in held.shapes]

    def doubt(self, correction: Rigid) -> None:
        """The localiser may be wrong, so each also holds where it was from the robot."""
        for held in self._in_force:
            held.was_at = (held.was_at or held.shapes[0]).moved(correction)
            held.shapes[1:] = [shape.moved(correction) for shape in held.shapes[1:]]

    def suspect(self, move: Rigid) -> None:
        """The stored map may lie that far from where it is taken to, so each also holds there."""
        for held in self._in_force:
            held.was_at = held.shapes[0].moved(move)

    def confirm(self) -> bool:
        """The stored map has borne the corrections out. Returns whether any floor is freed."""
        doubted = [held for held in self._held if held.was_at]
        for held in doubted:
            held.was_at = None
        return bool(doubted)

    def keep_outs(self, floor: Occupancy, xy: Point) -> list[KeepOut]:
        """A robot that is in one may leave by the shortest way, and never by crossing it."""
        zones = [s for held in self._in_force for s in (*held.shapes, held.was_at) if s]
        here = shapely.Point(xy)
        inside = [zone for zone in zones if zone.core.distance(here) < ON_THE_LINE_M]
        way_out = self._way_out(floor, xy, zones, inside) if inside else None
        return [replace(zone, way_out=way_out) if zone in inside else zone for zone in zones]

    def reports(self, track: Sequence[Point], is_placed: bool) -> tuple[KeepOutReport, ...]:
        """They are not `is_placed` if nothing has shown that the robot is on their map."""
        return tuple(self._report(held, track, is_placed) for held in self._held)

    @property
    def _in_force(self) -> list[_HeldZone]:
        return [held for held in self._held if not held.lifted]

    def _keep_out(self, zone: Name) -> KeepOut:
        core, margin_m = shapely.Polygon(zone.region), self._robot.radius_m + ROOM_MARGIN_M
        rule = Constraint(kind="avoid_near", phrases=(), text=f'the no-go zone "{zone.name}"')
        region = core.buffer(margin_m, quad_segs=4)
        return KeepOut(rule, (), core, region, 1.0, least_m=margin_m - CELL, standing=True)

    def _way_out(
        self, floor: Occupancy, xy: Point, zones: list[KeepOut], inside: list[KeepOut]
    ) -> BaseGeometry:
        """Walls count, so it is by a room's door. From beside one, it does not go in at all."""
        here = shapely.Point(xy)
        others = [z for z in zones if z not in inside] + [*drop_zones(floor.ground, self._robot)]
        costmap = CostMap(floor, self._robot, xy, others, (), False, ())
        beside = shapely.union_all([z.core for z in inside if not z.core.intersects(here)])
        barred = shapely.union_all([zone.region for zone in zones]).buffer(CELL)
        within = shapely.contains_xy(barred, *costmap.xy.T)
        # By lines of sight, since a thin zone may hold no cell's centre.
        lines = np.stack(np.broadcast_arrays(np.array(xy), costmap.xy[within]), axis=1)
        across = np.zeros_like(within)
        across[within] = shapely.intersects(beside, shapely.linestrings(lines))
        across[costmap.vertex_at(xy)] = False
        if not len(outside := np.flatnonzero(~within & ~costmap.behind(across))):
            return here.buffer(CELL / 2)  # it stays where it is
        route = costmap.route(int(outside[costmap.cost[outside].argmin()]))
        strip = shapely.LineString(route).buffer(_WAY_OUT_M, quad_segs=2) - beside
        parts: list[BaseGeometry] = [*shapely.get_parts(strip)]
        return min(parts, key=here.distance)

    def _entry(self, held: _HeldZone, track: Sequence[Point]) -> str:
        if held.entry or held.lifted:
            return held.entry
        return self._entry_on(held, track[held.since :])

    def _entry_on(self, held: _HeldZone, driven: Sequence[Point]) -> str:
        if not driven:
            return ""
        apart = np.asarray(shapely.distance(held.shapes[0].core, shapely.points(driven)))
        if not len(inside := np.flatnonzero(apart < self._robot.radius_m)):
            return ""
        how = "found itself in it" if inside[0] == 0 else "drove into it"
        return "the robot {} at ({:.1f}, {:.1f})".format(how, *driven[inside[0]])

    def _report(self, held: _HeldZone, track: Sequence[Point], is_placed: bool) -> KeepOutReport:
        state: KeepOutState = "kept"
        reason = "until it was lifted or moved" * held.lifted
        if entry := self._entry(held, track):
            state, reason = "entered", entry
        elif not is_placed:
            state, reason = "unseen", _UNCHECKED
        text = held.shapes[0].constraint.text
        return KeepOutReport(text=text, state=state, reason=reason, no_go=held.zone.region)
