"""Holds the place between missions, and keeps it in step with its file, if it has one."""

import threading
import time
from collections.abc import Callable
from pathlib import Path

from agent_node.place.merge import merge
from agent_node.place.recall import Learnt
from agent_node.place.store import Store
from sightline.errors import InputError, SightlineError
from sightline.events import Recalled
from sightline.formats.text_files import version
from sightline.geometry import Pose
from sightline.place import Name, Picture, Place

_POLL_S, _REREAD_S, _RETRY_S = 0.2, 1.0, 5.0


class Keeper:
    """Only the constructor and `close` wait for the disk. Trouble goes to `on_error`, once."""

    def __init__(
        self, folder: str, on_error: Callable[[str], None], clock: Callable[[], float] = time.time
    ) -> None:
        """With no folder, the place lasts as long as the program. A bad one is an InputError."""
        self._store = Store(Path(folder)) if folder else None
        self._on_error, self._clock = on_error, clock
        self._version = version(self._store.path) if self._store else None
        self._place = self._on_disk = self._store.read() if self._store else Place()
        # Where the robot is, while the lasting place's map does not fit. It is never stored.
        self._elsewhere: Place | None = None
        self._frame: Pose | None = None  # the lasting place's in the map frame, if it has differed
        self._lock, self._closing = threading.Lock(), threading.Event()
        self._trouble, self._retry_at = "", 0.0
        # While the file cannot be read, it may have a no-go zone that the robot does not know.
        self.problems: tuple[str, ...] = ()
        self._thread = threading.Thread(target=self._run, name="place", daemon=True)
        if self._store:
            self._thread.start()

    @property
    def place(self) -> Place:
        """The lasting one."""
        return self._place

    @property
    def names(self) -> tuple[Name, ...]:
        return self._place.names

    @property
    def zones(self) -> tuple[Name, ...]:
        return self._place.zones

    @property
    def crops(self) -> tuple[Picture, ...]:
        return (*self._place.crops, *(self._elsewhere.crops if self._elsewhere else ()))

    def recall(self) -> Recalled:
        """The input that a mission starts from. It is recorded, so it leaves the crops out."""
        places = filter(None, (self._place, self._elsewhere))
        without_crops = tuple(place.model_copy(update={"crops": ()}) for place in places)
        return Recalled(0.0, self._clock(), without_crops, self._frame)

    def keep(self, sum_up: Callable[[], Learnt | None]) -> None:
        """Add what an ended mission learnt."""
        try:
            learnt = sum_up()
        except Exception as error:  # a fault of ours must not take the node down
            self._on_error(f"what this mission saw is not kept: internal error: {error!r}")
            return
        if learnt is None:
            return
        if learnt.lasting:
            with self._lock:
                self._place = merge(learnt.before, learnt.after, self._place)
            self._frame = learnt.frame
        else:
            self._elsewhere = learnt.after

    def close(self) -> None:
        """Write what is still to be written."""
        self._closing.set()
        if self._store:
            self._thread.join()

    def _run(self) -> None:
        while not self._closing.wait(_REREAD_S if self.problems else _POLL_S):
            self._sync(may_write=time.monotonic() >= self._retry_at)
        self._sync(may_write=True)

    def _sync(self, may_write: bool) -> None:
        """Reading comes first, so that a full disk keeps no new zone from the robot."""
        try:
            self._read()
        except (SightlineError, OSError) as error:
            self.problems = (f"the place cannot be read, so its no-go zones are unknown: {error}",)
            self._tell(self.problems[0])
            return
        self.problems = ()
        try:
            if may_write:
                self._write()
                self._trouble = ""
        except (SightlineError, OSError) as error:
            kept = "" if isinstance(error, InputError) else ". The stored place is as it was"
            self._tell(f"the place is not saved: {error}{kept}")
            self._retry_at = time.monotonic() + _RETRY_S

    def _read(self) -> None:
        assert self._store is not None
        if (now := version(self._store.path)) == self._version and not self.problems:
            return
        stored = self._store.read()
        if self._on_disk.zones and not self._store.exists():
            raise InputError(f"{self._store.path}: has gone")
        with self._lock:
            self._place = merge(self._on_disk, self._place, stored)
            self._on_disk, self._version = stored, now

    def _write(self) -> None:
        assert self._store is not None
        if (mine := self._place) is not self._on_disk:
            stored = self._store.update(lambda theirs: merge(self._on_disk, mine, theirs))
            with self._lock:
                self._place, self._on_disk = merge(mine, self._place, stored), stored

    def _tell(self, trouble: str) -> None:
        if trouble != self._trouble:
            self._on_error(trouble)
        self._trouble = trouble
