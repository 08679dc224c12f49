"""Follows the localiser's link from the map to odom, and tells when it has made a correction."""

import math
from collections import deque

from sightline.geometry import Pose, wrap
from sightline.settings.sensor import SensorModel
from sightline.spatial.rigid import Rigid

_WITHIN_S = 2.0  # small steps add up to a correction over this long
_STEADY_M, _STEADY_S = 0.02, 0.3  # it is over once the link has moved so little for so long
_LONGEST_S = 1.5
_MOST_TURN_RAD = 1.5


class OdomLink:
    """TF spreads a correction over the poses between two scans, and some take several scans.

    Until one is over, the robot goes by odometry in the frame that its beliefs are in.
    """

    def __init__(self, sensor: SensorModel) -> None:
        self._sensor = sensor
        self._samples: deque[tuple[float, Pose]] = deque()  # the oldest is what beliefs go by
        self._began: float | None = None
        self._steady: tuple[float, Pose] | None = None  # since when, and at what
        self._sizes: list[float] = []

    @property
    def is_known(self) -> bool:
        return bool(self._samples)

    @property
    def is_settling(self) -> bool:
        """Nothing that is sensed now can be placed."""
        return self._began is not None

    @property
    def notes(self) -> list[str]:
        """For the mission's final reason."""
        if not (count := len(self._sizes)):
            return []
        times = {1: "once, by", 2: "twice, by up to"}.get(count, f"{count} times, by up to")
        return [f"localisation was corrected {times} {max(self._sizes):.1f} m"]

    def follow(self, seconds: float, pose: Pose, odom: Pose | None) -> tuple[Pose, Rigid | None]:
        """The pose to go by, and a correction if one has just ended.

        One that is too large to carry is left in the pose, where it shows as a jump.
        """
        if odom is None or not all(map(math.isfinite, odom)):
            self._samples.clear()
            self._began = None
            return pose, None
        samples = self._samples
        while not self.is_settling and len(samples) > 1 and samples[1][0] <= seconds - _WITHIN_S:
            samples.popleft()
        if not (self.is_settling or (samples and samples[-1][1] == odom)):
            samples.append((seconds, odom))
        shift = Rigid.between(samples[0][1], odom)
        held = shift.inverse.pose(pose)
        size_m = shift.size_at(held.xy)
        if self._began is None and size_m > self._sensor.correction_m:
            self._began, self._steady = seconds, None
        if self._began is None:
            return pose, None
        too_far = math.dist(held.xy, pose.xy) > self._sensor.most_correction_m
        is_jump = too_far or abs(wrap(shift.yaw)) > _MOST_TURN_RAD
        is_overdue = seconds - self._began >= _LONGEST_S
        if not (is_jump or is_overdue or self._is_steady(seconds, held, odom)):
            return held, None
        self._samples, self._began = deque([(seconds, odom)]), None
        if is_jump or size_m <= self._sensor.correction_m:
            return pose, None
        self._sizes.append(size_m)
        return pose, shift

    def _is_steady(self, seconds: float, robot: Pose, odom: Pose) -> bool:
        since, was = self._steady or (seconds, odom)
        if Rigid.between(was, odom).size_at(robot.xy) > _STEADY_M:
            since, was = seconds, odom
        self._steady = since, was
        return seconds - since >= _STEADY_S
