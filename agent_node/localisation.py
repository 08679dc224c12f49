"""Whether each new pose can be believed, or localisation has jumped."""

import math
from typing import Literal

from sightline.errors import SightlineError
from sightline.geometry import Pose, wrap
from sightline.settings.sensor import SensorModel
from sightline.spatial.rigid import Rigid

_TOP_SPEED_M_S, _TOP_TURN_RAD_S = 2.0, 3.0  # the most that driving explains between two poses
_STRAY_S = 0.75  # a pose that comes back within this time was a stray, and nothing is forgotten
_MOST_JUMPS = 5

Verdict = Literal["sound", "doubted", "jumped"]


class PoseCheck:
    def __init__(self, sensor: SensorModel) -> None:
        self._sensor = sensor
        self._last: tuple[float, Pose] | None = None  # that was believed
        self._doubted_since: float | None = None
        self._jumps = self._strays = 0

    @property
    def is_in_doubt(self) -> bool:
        return self._doubted_since is not None

    @property
    def notes(self) -> list[str]:
        """For the mission's final reason."""
        counts = {"jumped": self._jumps, "jumped and came straight back": self._strays}
        times = {1: "once", 2: "twice"}
        return [
            f"localisation {how} {times.get(n, f'{n} times')}" for how, n in counts.items() if n
        ]

    def allow(self, correction: Rigid) -> None:
        """The next pose will be moved by this, which is no jump."""
        if self._last:
            self._last = self._last[0], correction.pose(self._last[1])

    def judge(self, seconds: float, pose: Pose) -> Verdict:
        verdict: Verdict = "sound"
        if self._follows(seconds if self._doubted_since is None else self._doubted_since, pose):
            self._strays += self.is_in_doubt
        elif self._doubted_since is None:
            self._doubted_since = seconds
            return "doubted"
        elif seconds - self._doubted_since < _STRAY_S:
            return "doubted"
        else:
            verdict, self._jumps = "jumped", self._jumps + 1
        self._last, self._doubted_since = (seconds, pose), None
        if self._jumps > _MOST_JUMPS:
            raise SightlineError(f"localisation jumped {self._jumps} times")
        return verdict

    def _follows(self, seconds: float, pose: Pose) -> bool:
        if self._last is None:
            return True
        (then, last), sensor = self._last, self._sensor
        moved, turned = math.dist(last.xy, pose.xy), abs(wrap(pose.yaw - last.yaw))
        return moved <= sensor.jump_m + _TOP_SPEED_M_S * (
            seconds - then
        ) and turned <= sensor.jump_rad + _TOP_TURN_RAD_S * (seconds - then)
