"""Stops the base before it enters a keep-out, or leaves the floor that is known to be there.

Way points keep clear of both, but a stock Nav2 knows of neither. It plans its own way to each
point, its controller strays from that, and its recoveries back up blind.
"""

from collections import deque

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from agent_node.belief.ctx import Ctx
from agent_node.execution.robot_interface import Breach, RobotInterface
from agent_node.mapping.grid import CELL
from agent_node.planning.drops import DROP, drop_zones, unmarked_edge
from agent_node.planning.keep_outs import KeepOut
from sightline.errors import SightlineError
from sightline.events import BaseRecovery, Input, Tick
from sightline.geometry import Array

_GRAZE_M = 0.08  # a zone's margin allows a path to cut its edge by this much
_RECOVERY_M = 0.45  # Nav2 backs up 0.3 m
_STOPPING_S = 0.4  # from the pose being taken to the base standing
_POSES = 5  # its velocity is judged over the first half of so many, and over the second
_CREEP_M_S = 0.03  # slower is no motion
_CREPT_M, _LAST_CHANCE_M = 0.05, 0.15  # nearer than at the last halt; and from the zone's margin
_WHEELS = np.array([0.0, -0.7, 0.7])  # from its centre line, as shares of its radius


def firm_zones(ctx: Ctx) -> list[KeepOut]:
    """The located keep-outs as of the last decision, and the drops as of now."""
    located = [zone for zone in ctx.avoid if zone.firm and zone.constraint != DROP]
    return [*located, *drop_zones(ctx.floor.ground, ctx.settings.robot)]


class Guard:
    def __init__(self, robot: RobotInterface, ctx: Ctx) -> None:
        self._robot, self._ctx = robot, ctx
        self._zones: list[KeepOut] = []
        self._barred: list[BaseGeometry] = []
        self._plan: Array | None = None  # the last that was found to be clear of those
        self._poses: deque[tuple[float, ...]] = deque(maxlen=_POSES)  # time, x and y
        self._halted_at: dict[str, float] = {}  # how far from each no-go zone, the last time

    def check(self, event: Input) -> None:
        """Call with each input, before anything else acts on it."""
        velocity = self._velocity() if isinstance(event, Tick) else None
        if not self._robot.has_goal:
            return
        if (zones := firm_zones(self._ctx)) != self._zones:
            # Fixed from here on, or a robot that is leaving a zone could creep deeper by degrees.
            self._barred = [zone.barred(self._robot.pose.xy).buffer(-_GRAZE_M) for zone in zones]
            self._zones, self._plan = zones, None
        breach = self._in_plan()
        if isinstance(event, BaseRecovery):
            breach = breach or self._in_recovery()
        elif velocity is not None:
            breach = breach or self._on_course(velocity)
        if breach:
            self._robot.overrule(breach)
            self._poses.clear()

    def _in_plan(self) -> Breach | None:
        plan, xy = self._robot.plan, self._robot.pose.xy
        if plan is None or plan is self._plan:
            return None
        self._plan = plan
        rest = plan[np.linalg.norm(plan - xy, axis=1).argmin() :]
        return self._meets(shapely.LineString(np.vstack([xy, rest])), "the base's plan crossed")

    def _in_recovery(self) -> Breach | None:
        reach = shapely.Point(self._robot.pose.xy).buffer(_RECOVERY_M, quad_segs=4)
        return self._meets(reach, "the base began a recovery beside")

    def _on_course(self, velocity: Array) -> Breach | None:
        xy, radius = self._robot.pose.xy, self._robot.settings.robot.radius_m
        course = shapely.LineString(xy + np.outer((0.0, _STOPPING_S), velocity))
        if breach := self._meets(course, "the base was heading into"):
            self._refuse_to_creep(course)
            return breach
        forward = velocity / np.linalg.norm(velocity)
        along = np.arange(CELL, course.length + radius + CELL / 2, CELL)
        across = radius * _WHEELS[:, None] * (-forward[1], forward[0])
        points = (xy + along[:, None, None] * forward + across).reshape(-1, 2)
        floor = self._ctx.floor
        halt_x, halt_y = course.coords[-1]
        edge = unmarked_edge(floor.ground, self._robot.settings.robot, xy, (halt_x, halt_y))
        lacking = np.vstack([points[floor.ground.lacks_at(points)], edge])
        near = floor.near(np.vstack([points, edge]), radius + CELL)
        for x, y in lacking[~near.grid.crosses(near.occupied, np.array(xy), lacking)].tolist():
            return Breach(f"no floor had been seen at ({x:.1f}, {y:.1f})", unseen=(x, y))
        return None

    def _refuse_to_creep(self, course: BaseGeometry) -> None:
        """A base that sets off the wrong way each time would enter a no-go zone by degrees."""
        here = shapely.Point(self._robot.pose.xy)
        for zone in (z for z in self._zones if z.standing and z.region.intersects(course)):
            gap = zone.core.distance(here)
            before, self._halted_at[zone.name] = self._halted_at.get(zone.name, 0.0), gap
            if gap < before - _CREPT_M and zone.region.distance(here) < _LAST_CHANCE_M:
                raise SightlineError(
                    f"the base keeps heading into {zone.name}, wherever it is sent"
                )

    def _meets(self, shape: BaseGeometry, how: str) -> Breach | None:
        for zone, barred in zip(self._zones, self._barred, strict=True):
            if barred.intersects(shape):
                return Breach(f"{how} {zone.name}")
        return None

    def _velocity(self) -> Array | None:
        """None unless it moves steadily: a correction to its localisation is a single step."""
        self._poses.append((self._robot.seconds, *self._robot.pose.xy))
        steps = np.diff(np.array(self._poses)[:: _POSES // 2], axis=0)
        if len(steps) < 2 or (steps[:, 0] <= 0).any():
            return None
        before, now = steps[:, 1:] / steps[:, :1]
        speed = min(np.linalg.norm(before), np.linalg.norm(now))
        return np.asarray(now) if speed > _CREEP_M_S and before @ now > 0 else None
