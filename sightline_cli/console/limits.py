"""The console's limits, and its refusals. None of them ever holds for a stop."""

import threading
import time
from collections.abc import Callable

from sightline.errors import InputError, SightlineError

BODY_BYTES = 64 * 1024
ERRANDS_KEPT = 200  # that have ended
VIEWS_KEPT = 150
RUNS_LISTED = 50  # on one page
SENDING_AT_ONCE = 8  # sentences that wait for the robot to take or refuse them
JOBS_AT_ONCE = 8  # questions to the place, changes to it, and atlases
SILENT_CONNECTION_S = 10.0


class NotFoundError(InputError):
    """There is no such errand, picture or run."""


class ConflictError(InputError):
    """The request was sound, but it comes too late, or the robot has no place."""


class TooManyError(SightlineError):
    """A limit was reached. The same request may be made again soon."""


class Rate:
    """A token bucket, which all who have the console's token share."""

    def __init__(
        self, what: str, per_s: float, burst: int, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._what, self._per_s, self._burst, self._clock = what, per_s, burst, clock
        self._left, self._at, self._lock = float(burst), clock(), threading.Lock()

    def take(self) -> None:
        with self._lock:
            now = self._clock()
            self._left = min(self._left + (now - self._at) * self._per_s, self._burst)
            self._at = now
            if self._left < 1:
                raise TooManyError(f"too many {self._what}: wait a moment, and try again")
            self._left -= 1


class Rates:
    def __init__(self) -> None:
        self.requests = Rate("requests", per_s=200, burst=600)
        self.errands = Rate("errands", per_s=1, burst=30)
        self.jobs = Rate("questions and changes", per_s=2, burst=40)
