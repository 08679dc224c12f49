"""The errands that wait their turn, and whether the next may set off. It has no ROS."""

import re
from collections.abc import Callable
from itertools import accumulate
from typing import NamedTuple

from sightline.events import Parsed
from sightline.grammar.interjections import interjection_in
from sightline.grammar.stop_words import plain_clauses
from sightline.instruction import Instruction
from sightline.runtime.following import Command
from sightline.runtime.queue_state import Entry, QueueState

_JOINT = re.compile(r"\b(?:and|then)\b", re.IGNORECASE)
_OPENING_CLAUSES = 4  # a stop may follow a few courtesies


class Sentence(NamedTuple):
    name: str  # of its mission, if it comes to have one
    command: Command
    halted: bool = False  # it may mean stop, so the robot was stopped before it was understood
    read: Parsed | None = None  # the model's reading of it, if it took one

    @property
    def text(self) -> str:
        return self.command.instruction

    @property
    def ticket(self) -> str:
        return self.command.ticket

    def entry(self, mission: str = "") -> Entry:
        return Entry(id=self.ticket, text=self.text, sender=self.command.sender, mission=mission)


class ErrandQueue:
    """It is never stored, so a restarted node sets off on nothing."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.held = ""  # why. A hold lasts until a resume, or until nothing is left to hold.
        self._waiting: list[Sentence] = []

    def __len__(self) -> int:
        return len(self._waiting)

    @property
    def is_full(self) -> bool:
        return len(self) >= self.limit

    def add(self, sentence: Sentence) -> None:
        self._waiting.append(sentence)

    def named(self, name: str) -> Sentence:
        return next(one for one in self._waiting if one.name == name)

    def hold(self, reason: str) -> None:
        """The first reason stands."""
        if self._waiting:
            self.held = self.held or reason

    def remove(self, which: Callable[[Sentence], bool]) -> list[Sentence]:
        removed = [*filter(which, self._waiting)]
        self._waiting = [one for one in self._waiting if not which(one)]
        self.held = self.held if self._waiting else ""
        return removed

    def take_next(self, heard_from: str) -> Sentence | None:
        """A leased errand goes only as its sender is heard from, so a dead one's never does."""
        if self.held or not self._waiting:
            return None
        first = self._waiting[0]
        is_there = not first.command.leased or first.ticket == heard_from
        return self._waiting.pop(0) if is_there else None

    def state(self, running: Entry | None) -> QueueState:
        waiting = tuple(sentence.entry() for sentence in self._waiting)
        return QueueState(running=running, waiting=waiting, held=self.held, limit=self.limit)


def cannot_wait(text: str, instruction: Instruction) -> bool:
    """Whoever says "wait!", or "stop, and go to the sofa", does not mean in ten minutes."""
    first = instruction.legs[0]
    if first.kind == "wait" and (first.seconds is None or len(instruction.legs) == 1):
        return True
    clauses = plain_clauses(_JOINT.sub(",", text))
    openings = accumulate(clauses[:_OPENING_CLAUSES], "{}, {}".format)
    return any(said and said.kind in ("stop", "pause") for said in map(interjection_in, openings))
