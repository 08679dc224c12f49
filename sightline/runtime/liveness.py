"""Whether a node or a sensor is still there. Judged on the monotonic clock, which never stops."""

import math
import time
from collections.abc import Callable

from sightline.records import Record

LEASE_S, RENEW_S = 3.0, 0.5
BACKLOG = 64  # of a topic that may carry a message for every errand in a full queue at once
_LONGEST_GAP_S = 0.5


class Heartbeat(Record):
    """A node's word that it is alive, several times a second."""

    process: int  # tells a restarted node from the one before it
    problems: tuple[str, ...] = ()  # why the robot should not drive
    driving: bool = False  # the base may hold a goal of this node's
    time: float = 0.0  # the robot's clock at the newest pose that this node has acted on
    mission: str = ""  # the newest mission,
    run_dir: str = ""  # and its run folder
    recording: tuple[str, ...] = ()  # the missions whose run folders are not yet whole
    warnings: tuple[str, ...] = ()  # what an operator should see to, though the robot may drive
    computer: str = ""  # the mission node's, which has these two folders
    place_dir: str = ""
    runs_dir: str = ""


class Silence:
    """How long something has gone unheard. Ask at least twice a second.

    A longer gap means that we ourselves were held up, and its messages may be waiting in our queue.
    """

    def __init__(self, limit_s: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._limit_s, self._clock = limit_s, clock
        self._age, self._asked = math.inf, clock()

    def heard(self) -> None:
        self._age, self._asked = 0.0, self._clock()

    def too_long(self) -> bool:
        """True also before the first word."""
        now = self._clock()
        self._age += min(now - self._asked, _LONGEST_GAP_S)
        self._asked = now
        return self._age > self._limit_s


class Leases:
    """The tickets whose senders must keep saying that they are there."""

    def __init__(self, limit_s: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._limit_s, self._clock = limit_s, clock
        self._silences: dict[str, Silence] = {}

    def grant(self, ticket: str) -> None:
        self._silences[ticket] = Silence(self._limit_s, self._clock)
        self.renew(ticket)

    def renew(self, ticket: str) -> None:
        if silence := self._silences.get(ticket):
            silence.heard()

    def lapsed(self) -> list[str]:
        """Each is given once. Ask at least twice a second."""
        tickets = [ticket for ticket, silence in self._silences.items() if silence.too_long()]
        for ticket in tickets:
            del self._silences[ticket]
        return tickets


class Every:
    """Thins a stream by its own stamps, and starts again when they jump back."""

    def __init__(self, period_s: float) -> None:
        self._period_s, self._last = period_s, -math.inf

    def due(self, stamp: float) -> bool:
        return not -1.0 < stamp - self._last < self._period_s - 1e-3

    def take(self, stamp: float) -> bool:
        """`due`, and if so the next period starts here."""
        due = self.due(stamp)
        if due:
            self._last = stamp
        return due
