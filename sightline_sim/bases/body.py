"""The robot's body: a differential drive that cannot pass through the true world, or fly."""

import math

import numpy as np

from sightline.geometry import Array, Pose, wrap
from sightline_sim.bases.drift import Drift
from sightline_sim.worlds.world import World

SPEED_M_S = 0.5
TURN_RAD_S = 1.0

_STRIDE_M = 0.05  # short enough that no wall is stepped over
_RELEASE_M = 0.02  # a contact lasts, and counts once, until the robot is this far clear


class SimulatedBody:
    """`pose` is the truth. The robot is given `told`, and sets its goals in that frame."""

    def __init__(
        self,
        world: World,
        speed_m_s: float = SPEED_M_S,
        drift: Drift | None = None,
        least_radius_m: float = 0.0,
    ) -> None:
        """It has the size of the world's robot, or `least_radius_m` where that can start."""
        self._radius_m = max(world.radius_m, min(least_radius_m, world.clearance((0.0, 0.0))))
        self._world, self._speed_m_s, self._drift = world, speed_m_s, drift
        self._revision = world.revision
        self.pose = Pose(0.0, 0.0, 0.0)
        self.velocity = (0.0, 0.0)  # forward and turning, as achieved
        self.collisions = 0
        self.fallen = False  # which is a collision, and the last
        self._touching = False
        self._measured_at, self._room = self.pose.xy, -math.inf

    @property
    def told(self) -> Pose:
        return self._drift.told(self.pose) if self._drift else self.pose

    def told_points(self, points: Array) -> Array:
        return self._drift.told_points(self.pose, points) if self._drift else points

    def true_goal(self, goal: Pose) -> Pose:
        return self._drift.true_goal(self.pose, goal) if self._drift else goal

    def put_at(self, pose: Pose) -> None:
        self.pose = pose
        self.drive(0.0, 0.0, 0.0)  # which brings the told pose up to date

    def drive(self, forward: float, turn: float, seconds: float) -> None:
        """Move at a velocity, within the robot's limits. A collision stops it where it is."""
        before = self.pose
        self._move(forward, turn, seconds)
        if self._drift:
            self._drift.advance(before, self.pose, seconds)

    def _move(self, forward: float, turn: float, seconds: float) -> None:
        if self.fallen or not (math.isfinite(forward) and math.isfinite(turn)):
            forward = turn = 0.0
        forward = max(-self._speed_m_s, min(self._speed_m_s, forward))
        turn = max(-TURN_RAD_S, min(TURN_RAD_S, turn))
        self.velocity = (forward, turn)
        if forward == 0 and turn == 0:
            return
        strides = max(1, math.ceil(abs(forward) * seconds / _STRIDE_M - 1e-6))
        length, angle = forward * seconds / strides, turn * seconds / strides
        for _ in range(strides):
            x, y, yaw = self.pose
            x, y = x + length * math.cos(yaw + angle / 2), y + length * math.sin(yaw + angle / 2)
            if length and not self._fits(x, y):
                self.collisions += not self._touching
                self._touching, self.velocity = True, (0.0, 0.0)
                return
            self.pose = Pose(x, y, wrap(yaw + angle))
            if length and not self._world.supports(np.array([(x, y)]))[0]:
                self.collisions += 1
                self.fallen, self.velocity = True, (0.0, 0.0)
                return

    def _fits(self, x: float, y: float) -> bool:
        changed, self._revision = self._revision != self._world.revision, self._world.revision
        if changed or math.dist((x, y), self._measured_at) >= self._room:
            self._measured_at, self._room = (x, y), self._world.clearance((x, y)) - self._radius_m
            self._touching &= self._room < _RELEASE_M + _STRIDE_M
        return self._room >= 0
