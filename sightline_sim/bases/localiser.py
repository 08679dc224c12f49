"""The pose that the robot is told, as a localiser's link from map to odom and then odometry."""

import math

from sightline.geometry import Pose, wrap
from sightline.settings.sim import SimSettings
from sightline.spatial.rigid import Rigid
from sightline_sim.bases.drift import Drift
from sightline_sim.worlds.noise import Noise

_CURL_PER_M = 0.25  # radians of heading lost, for each metre of position
_SCAN_S = 0.2  # TF spreads a change in the link over the time between two scans


class Localiser(Drift):
    """Odometry slips and curls, and after each so many metres the link makes up for all of it.

    The map's frame need not be the world's, as in a new run of SLAM.
    """

    def __init__(self, noise: Noise, sim: SimSettings) -> None:
        super().__init__(noise, sim.seed)
        self.map_from_world = Rigid(*sim.start_pose)
        self._slip = complex(*self._random.normal(size=2))
        self._slip *= sim.odometry_drift / abs(self._slip)
        self._curl = math.copysign(_CURL_PER_M * sim.odometry_drift, self._random.normal())
        self._every_m, self._since_fix_m = sim.correct_every_m, 0.0
        self._odom_from_world = Rigid()
        self.link = self._from = self._to = self.map_from_world  # from the map to odom
        self._spread_s = _SCAN_S
        self._tell(Pose(0.0, 0.0, 0.0))

    @classmethod
    def if_set(cls, noise: Noise, sim: SimSettings) -> "Localiser | None":
        return cls(noise, sim) if sim.odometry_drift or any(sim.start_pose) else None

    def advance(self, before: Pose, after: Pose, seconds: float) -> None:
        moved = complex(*after.xy) - complex(*before.xy)
        slip = moved * self._slip
        measured = Pose(
            after.x + slip.real, after.y + slip.imag, after.yaw + self._curl * abs(moved)
        )
        self._odom_from_world = self._odom_from_world.after(Rigid.between(after, measured))
        self._since_fix_m += abs(moved)
        if self._since_fix_m >= self._every_m:
            self.correct()
        self._spread_s += seconds
        self._tell(after)

    def correct(self, error: Rigid | None = None) -> None:
        """Put the told pose right, or else wrong by a move of the map."""
        right = self.map_from_world.after(self._odom_from_world.inverse)
        self._from, self._to = self.link, (error or Rigid()).after(right)
        self._since_fix_m = self._spread_s = 0.0

    def _tell(self, true: Pose) -> None:
        in_odom = self._odom_from_world.pose(true)
        if self._spread_s < _SCAN_S:
            step, about = self._to.after(self._from.inverse), self._from.point(in_odom.xy)
            self.link = step.part(self._spread_s / _SCAN_S, about).after(self._from)
        else:
            self.link = self._to
        told = self.link.pose(in_odom)
        self._offset = complex(*told.xy) - complex(*true.xy)
        self._turned = wrap(told.yaw - true.yaw)
