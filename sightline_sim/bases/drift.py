"""The pose that the robot is told: odometry that drifts, and a localiser that puts it back."""

import cmath
import math

import numpy as np

from sightline.geometry import Array, Pose, wrap
from sightline_sim.worlds.noise import Noise, stream

FIX_PERIOD_S = 8.0
FIX_WITHIN_M = 0.05


class Drift:
    """The told pose's error. Its direction, and its sign in turns, hold from a fix to the next.

    Places in the plane are complex numbers here.
    """

    def __init__(self, noise: Noise, seed: int) -> None:
        self._noise, self._random = noise, stream(seed, "drift")
        self._offset, self._turned, self._since_fix_s = 0j, 0.0, 0.0
        self._draw_bias()

    @classmethod
    def of(cls, noise: Noise, seed: int) -> "Drift | None":
        return cls(noise, seed) if noise.drifts else None

    def advance(self, before: Pose, after: Pose, seconds: float) -> None:
        moved = complex(*after.xy) - complex(*before.xy)
        self._offset += moved * (cmath.rect(1, self._turned) * (1 + self._slip) - 1)
        self._turned += self._turn_slip * wrap(after.yaw - before.yaw)
        self._since_fix_s += seconds
        if self._since_fix_s >= FIX_PERIOD_S - 1e-6:
            share, angle = self._random.random(2).tolist()
            self._offset = cmath.rect(FIX_WITHIN_M * math.sqrt(share), math.tau * angle)
            self._turned, self._since_fix_s = 0.0, 0.0
            self._draw_bias()

    def told(self, true: Pose) -> Pose:
        x, y = true.x + self._offset.real, true.y + self._offset.imag
        return Pose(x, y, wrap(true.yaw + self._turned))

    def told_points(self, true: Pose, points: Array) -> Array:
        """Where a robot at `true` believes that the points (n, 3) which it senses are."""
        relative = points[:, 0] + 1j * points[:, 1] - complex(*true.xy)
        places = relative * cmath.rect(1, self._turned) + complex(*self.told(true).xy)
        return np.column_stack([places.real, places.imag, points[:, 2]]).astype(points.dtype)

    def true_goal(self, true: Pose, goal: Pose) -> Pose:
        """Where a robot at `true` would really be, if it went to what it believes is `goal`."""
        relative = complex(*goal.xy) - complex(*self.told(true).xy)
        place = relative * cmath.rect(1, -self._turned) + complex(*true.xy)
        return Pose(place.real, place.imag, wrap(goal.yaw - self._turned))

    def _draw_bias(self) -> None:
        angle, side = self._random.random(2).tolist()
        self._slip = cmath.rect(self._noise.drift_of_distance, math.tau * angle)
        self._turn_slip = math.copysign(self._noise.drift_of_turn, side - 0.5)
