"""A sender follows its own sentence by a ticket, and then by its mission's id. It has no ROS."""

import threading
import uuid
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from pydantic import Field

from sightline.appearance import Like
from sightline.findings import Pick, Question
from sightline.records import Record, Status, Step
from sightline.runtime.queue_state import MOST_SENDER_CHARACTERS
from sightline.runtime.receipt import Receipt

_EARLY_KEPT = 200


class Command(Record):
    """A sentence, its withdrawal, or an answer about it. Every receipt for it has its ticket."""

    ticket: str
    verb: Literal["start", "cancel", "answer"] = "start"
    instruction: str = ""
    read_first: bool = True  # or else, on an idle robot, a mission starts before it is understood
    leased: bool = False  # it is withdrawn unless its ticket keeps coming on `nodes.LEASE`
    like: Like | None = None  # of the thing that the instruction says is "in the photo"
    queue: bool = False  # it waits its turn, and replaces nothing
    sender: str = Field("", max_length=MOST_SENDER_CHARACTERS)  # for the queue to show
    may_ask: bool = False  # its sender can say which of two things is meant
    question: str = ""  # the id of the one that an `answer` is to
    choice: Pick = None


@dataclass(eq=False)
class Followed:
    """All that has been heard of one sentence."""

    on_output: Callable[[Step | Status], None] | None = None
    ticket: str = field(default_factory=lambda: uuid.uuid4().hex)
    receipt: Receipt | None = None
    status: Status | None = None
    step: Step | None = None

    @property
    def mission(self) -> str:
        """Empty unless it has started one."""
        return self.receipt.mission if self.receipt and self.receipt.state == "started" else ""

    @property
    def question(self) -> Question | None:
        return status.question if (status := self.status) else None

    @property
    def is_queued(self) -> bool:
        return self.receipt is not None and self.receipt.state == "queued"

    @property
    def is_decided(self) -> bool:
        """Whether it has started a mission, or been answered, obeyed or refused."""
        return self.receipt is not None and self.receipt.state not in ("reading", "queued")

    @property
    def has_ended(self) -> bool:
        return self.is_decided and (not self.mission or bool(self.status and self.status.outcome))

    def take(self, record: Step | Status) -> None:
        if not self.mission or record.mission != self.mission:
            return
        if isinstance(record, Status):
            self.status = record
        else:
            self.step = record
        if self.on_output:
            self.on_output(record)


class Following:
    """Hands what the mission node says to the sentences that it is about."""

    def __init__(self) -> None:
        self._followed: dict[str, Followed] = {}
        # Each kind of record has its own topic, so a status can overtake its mission's receipt.
        self._early: deque[Step | Status] = deque(maxlen=_EARLY_KEPT)
        self._adding = threading.Lock()  # a commander's callers may have a thread each
        self.status: Status | None = None  # the newest, whoever's mission it is about
        self.step: Step | None = None

    @property
    def open_tickets(self) -> list[str]:
        return [ticket for ticket, one in list(self._followed.items()) if not one.has_ended]

    def add(self, followed: Followed) -> Followed:
        with self._adding:
            others = {t: one for t, one in self._followed.items() if not one.has_ended}
            self._followed = {**others, followed.ticket: followed}
        return followed

    def take(self, record: Receipt | Step | Status) -> None:
        if not isinstance(record, Receipt):
            self._early.append(record)
            self.status = record if isinstance(record, Status) else self.status
            self.step = record if isinstance(record, Step) else self.step
            for one in list(self._followed.values()):
                one.take(record)
        elif (followed := self._followed.get(record.ticket)) and not followed.is_decided:
            followed.receipt = record
            for early in self._early:
                followed.take(early)
