"""One mission on a live robot, with the run folder that it leaves behind."""

import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from agent_node.mission import Mission
from agent_node.recording.disk import prune, space_warning
from agent_node.recording.recorder import Recorder
from sightline.bags.run_folder import TRAJECTORY, RunInfo, create_run_folder, write_run
from sightline.errors import SightlineError
from sightline.events import Input, Output, Tick
from sightline.formats.ply import write_vertices
from sightline.geometry import Point
from sightline.records import Status
from sightline.settings import Settings


def new_mission_id() -> str:
    """Sorts by time, and is not repeated by a node that restarts within the second."""
    return f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"


class RecordedMission(Mission):
    """Trouble with the disk goes to `on_error`, from any thread, and never stops the mission."""

    def __init__(self, settings: Settings, folder: Path, on_error: Callable[[str], None]) -> None:
        super().__init__(settings)
        self._folder, self._on_error = folder, on_error
        self._driven: list[Point] = []
        self._recorder: Recorder | None = None
        try:
            self._recorder = Recorder(create_run_folder(folder), settings, on_error)
        except SightlineError as error:
            on_error(f"{error}. The mission goes on, unrecorded.")

    def handle(self, event: Input) -> list[Output]:
        self._record(event)
        if isinstance(event, Tick) and event.pose and self._driven[-1:] != [event.pose.xy]:
            self._driven.append(event.pose.xy)
        outputs = super().handle(event)
        for output in outputs:
            self._record(output)
        return outputs

    def finish(self, status: Status) -> threading.Thread:
        """Complete the folder in the background, so that stopping the robot does not wait."""
        thread = threading.Thread(target=self._write, args=(status,), name="run folder")
        thread.start()
        return thread

    def _record(self, event: Input | Output) -> None:
        if self._recorder:
            self._recorder.write(event)

    def _write(self, status: Status) -> None:
        if self._recorder is None:
            return
        self._recorder.close()
        facts = {"model": self._settings.model.name, "recording_error": self._recorder.error}
        info = RunInfo.from_status(status, self._settings, graph="ros", **facts)
        try:
            if self._driven:
                write_vertices(self._folder / TRAJECTORY, np.pad(self._driven, ((0, 0), (0, 1))))
        except OSError as error:
            self._on_error(str(error))
        try:
            write_run(self._folder, info)  # last, since it marks the run as finished
        except (SightlineError, OSError) as error:
            self._on_error(str(error))


class RunFolders:
    """Gives each of a live robot's missions a name, and a run folder of that name."""

    def __init__(self, settings: Settings, on_error: Callable[[str], None], first: str) -> None:
        """`first` is for the first mission, in place of a new folder in `runs_dir`."""
        self.newest = ""
        self._settings, self._on_error, self._next = settings, on_error, first
        self._mission: RecordedMission | None = None
        self._name = ""
        self._writers: dict[str, threading.Thread] = {}  # by mission
        self._runs_dir = Path(settings.graph.runs_dir).expanduser().absolute()
        self._pruner = ThreadPoolExecutor(1, "pruning")
        self._pruner.submit(self._prune)

    @property
    def recording(self) -> tuple[str, ...]:
        """The missions whose run folders are not yet whole."""
        writing = (name for name, writer in self._writers.items() if writer.is_alive())
        return (*writing, *([self._name] if self._mission else []))

    def warning(self) -> str:
        """About the room left on the disk, if there is little."""
        try:
            return space_warning(self._runs_dir, self._settings.recording)
        except OSError as error:
            return f"{self._runs_dir}: {error.strerror}"

    def new_name(self) -> str:
        return new_mission_id()

    def open(self, name: str) -> Mission:
        folder = Path(self._next or self._runs_dir / name).expanduser().absolute()
        self._next, self._name, self.newest = "", name, str(folder)
        self._mission = RecordedMission(self._settings, folder, self._on_error)
        return self._mission

    def close(self, status: Status) -> None:
        assert self._mission is not None
        self._writers = {name: one for name, one in self._writers.items() if one.is_alive()}
        self._writers[self._name] = writer = self._mission.finish(status)
        self._mission = None
        self._pruner.submit(writer.join)
        self._pruner.submit(self._prune)

    def wait(self) -> None:
        """Blocks until every ended mission's run folder is complete."""
        self._pruner.submit(lambda: None).result()  # it takes its jobs in turn

    def _prune(self) -> None:
        if (limit_mb := self._settings.recording.max_runs_mb) is None:
            return
        try:
            prune(self._runs_dir, limit_mb)
        except OSError as error:
            self._on_error(f"old runs could not be removed: {error}")
