"""The watchdog's judgement: when a goal has lost the process that sent it. It has no ROS."""

import time
from collections.abc import Callable

from sightline.runtime.liveness import Heartbeat, Silence


class OrphanedGoalGuard:
    def __init__(
        self,
        stop: Callable[[str], None],
        stale_s: float,
        driver: int | None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """`stop` is told what happened to the mission node. `driver` is from before our start."""
        self.driver = driver  # the process whose goal the base may hold
        self._stop = stop
        self._silence = Silence(stale_s, clock)
        self._silence.heard()  # it has as long as ever to be heard for the first time

    def hear(self, beat: Heartbeat) -> None:
        if self.driver not in (None, beat.process):
            self._stop("was restarted, or has a twin,")
        self.driver = beat.process if beat.driving else None
        self._silence.heard()

    def check(self) -> None:
        """Call several times a second."""
        if self._silence.too_long() and self.driver is not None:
            self.driver = None
            self._stop("fell silent")
