"""What a supervisor needs of the program that it runs in."""

from collections.abc import Sequence
from typing import Protocol

from agent_node.mission import Mission
from sightline.events import Halt, Input, Output
from sightline.records import Status
from sightline.runtime.receipt import Receipt


class HaltAny(Halt):
    """A person's stop. Unlike a mission's halt, it is for any goal, whoever sent it and when."""


class Host(Protocol):
    """What a supervisor needs of the program that it runs in. No method waits."""

    def now(self) -> float:
        """The robot's clock, in seconds."""

    def obey(self, output: Output) -> None:
        """Carry out any output but a `Status`."""

    def report(self, status: Status) -> None: ...

    def prepare(self, mission: str, text: str) -> Sequence[Input]:
        """A mission is about to start. Returns what the robot already knows: its map and pose."""
        return ()

    def acknowledge(self, receipt: Receipt) -> None:
        """Tell a sentence's sender what became of it."""
        return


class Missions(Protocol):
    """Names and makes the missions, recorded or not."""

    def new_name(self) -> str:
        """For a program with only one mission, any name will do."""
        return "sim"

    def open(self, name: str) -> Mission: ...

    def close(self, status: Status) -> None:
        """The mission that was opened last has ended."""
        return
