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
from sightline.place import Name, Place

_POLL_S, _RETRY_S = 0.2, 5.0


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
        self._lock, self._closing = threading.Lock(), threading.Event()
        self._trouble = ""
        self._thread = threading.Thread(target=self._run, name="place", daemon=True)
        if self._store:
            self._thread.start()

    @property
    def names(self) -> tuple[Name, ...]:
        return self._place.names

    def recall(self) -> Recalled:
        """The input that a mission starts from. It is recorded, so it leaves the crops out."""
        places = filter(None, (self._place, self._elsewhere))
        return Recalled(
            0.0, self._clock(), tuple(p.model_copy(update={"crops": ()}) for p in places)
        )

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
        else:
            self._elsewhere = learnt.after

    def close(self) -> None:
        """Write what is still to be written."""
        self._closing.set()
        if self._store:
            self._thread.join()

    def _run(self) -> None:
        while not self._closing.wait(_RETRY_S if self._trouble else _POLL_S):
            self._try_to_sync()
        self._try_to_sync()

    def _try_to_sync(self) -> None:
        try:
            self._sync()
            self._trouble = ""
        except (SightlineError, OSError) as error:
            if str(error) != self._trouble:
                kept = "" if isinstance(error, InputError) else ". The stored place is as it was"
                self._on_error(f"the place is not saved: {error}{kept}")
            self._trouble = str(error)

    def _sync(self) -> None:
        assert self._store is not None
        mine, now = self._place, version(self._store.path)
        if mine is not self._on_disk:
            stored = self._store.update(lambda theirs: merge(self._on_disk, mine, theirs))
        elif now != self._version:
            stored = self._store.read()
        else:
            return
        with self._lock:
            self._place = merge(mine, self._place, stored)
            self._on_disk, self._version = stored, now
