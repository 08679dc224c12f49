"""Which mission runs, what may replace it, and whether the robot is held. It has no ROS."""

import dataclasses
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Protocol

from agent_node.deciding.challenge import refusal
from agent_node.recording.recorded_mission import RecordedMission, new_mission_id
from sightline.events import Control, Health, Input, Output, Start
from sightline.records import Status
from sightline.settings import Settings

Verb = Literal["cancel", "pause", "resume"]


class Host(Protocol):
    """What a supervisor needs of the program that it runs in. No method waits."""

    def now(self) -> float:
        """The robot's clock, in seconds."""

    def prepare(self, mission: str, text: str) -> Sequence[Input]:
        """A mission is about to start. Returns what the robot already knows: its map and pose."""

    def obey(self, output: Output) -> None:
        """Carry out any output but a `Status`."""

    def report(self, status: Status) -> None: ...

    def complain(self, problem: str) -> None:
        """Trouble with a run folder. It may be called from any thread."""


class Supervisor:
    """Runs one mission at a time. A new instruction cancels the one that is running."""

    def __init__(self, settings: Settings, host: Host, first_folder: str = "") -> None:
        """`first_folder` is for the first mission, in place of a new folder in `runs_dir`."""
        self.status = Status(mission="", instruction="", state="idle")
        self.folder = ""  # the newest mission's run folder
        # While there are any, the robot is held.
        self.problems: tuple[str, ...] = ("the mission node is starting",)
        self._settings, self._host, self._next_folder = settings, host, first_folder
        self._mission: RecordedMission | None = None
        self._writers: list[threading.Thread] = []
        self._question = ""
        self._closing = False

    @property
    def running(self) -> bool:
        """Whether there is a mission, even a paused or a waiting one."""
        return self._mission is not None

    def start(self, text: str) -> None:
        if self._closing:
            return
        self._cancel("a new instruction replaced it")
        name = new_mission_id()
        folder = Path(self._next_folder or Path(self._settings.graph.runs_dir, name))
        folder = folder.expanduser().absolute()
        self._next_folder, self.folder = "", str(folder)
        self._mission = RecordedMission(self._settings, folder, self._host.complain)
        known = self._host.prepare(name, text)
        self.deliver(Start(0.0, name, text), Health(0.0, self.problems), *known)

    def take_question(self, text: str) -> None:
        """The challenge repeats its question every second, and not all of them are instructions."""
        if text == self._question:
            return
        self._question = text
        if why := refusal(text):
            self._cancel("a new question replaced it")
            self.folder, names = "", {"mission": new_mission_id(), "instruction": text}
            self._report(Status(**names, state="ended", outcome="failed", reason=why))
        else:
            self.start(text)

    def control(self, verb: Verb) -> tuple[bool, str]:
        """An operator's command. Returns whether there was a mission to take it, and a reply."""
        if not self.running:
            return False, "no mission is running"
        self.deliver(Control(0.0, verb, "asked by the operator"))
        return True, f"the mission is {self.status.outcome or self.status.state}"

    def set_problems(self, problems: tuple[str, ...]) -> None:
        if problems != self.problems:
            self.problems = problems
            self.deliver(Health(0.0, problems))

    def deliver(self, *inputs: Input) -> None:
        """Every input is dated here, by one clock, in the order in which the bag will hold it."""
        if self._mission is None:
            return
        dated = [dataclasses.replace(event, time=self._host.now()) for event in inputs]
        outputs = [output for event in dated for output in self._mission.handle(event)]
        statuses = [output for output in outputs if isinstance(output, Status)]
        for output in outputs:
            if not isinstance(output, Status):
                self._host.obey(output)
        if statuses:
            self._report(statuses[-1])

    def shut_down(self) -> None:
        """Cancel the mission, and start no other."""
        self._closing = True
        self._cancel("the mission node was shut down")

    def wait_for_folders(self) -> None:
        """Blocks until every ended mission's run folder is complete."""
        for writer in self._writers:
            writer.join()

    def _cancel(self, reason: str) -> None:
        self.deliver(Control(0.0, "cancel", reason))

    def _report(self, status: Status) -> None:
        self.status = status
        self._host.report(status)
        if status.outcome and self._mission:
            self._writers = [*filter(threading.Thread.is_alive, self._writers)]
            self._writers.append(self._mission.finish(status))
            self._mission = None
