"""Other processes do the slow work, so that it cannot hold up a stop, or a lease's renewal."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from sightline.errors import SightlineError
from sightline.runtime.signals import ending_signals
from sightline_cli.console.limits import JOBS_AT_ONCE, TooManyError

T = TypeVar("T")
_NICENESS = 5  # the robot's own nodes come first


class Workers:
    """For one event loop. A second process starts only when the first is busy."""

    def __init__(self) -> None:
        self._pool, self._jobs = _new_pool(), 0

    async def run(self, job: Callable[..., T], *arguments: object) -> T:
        if self._jobs >= JOBS_AT_ONCE:
            raise TooManyError("the console is busy: wait a moment, and try again")
        pool = self._pool
        self._jobs += 1
        try:
            return await asyncio.wrap_future(pool.submit(job, *arguments))
        except BrokenProcessPool:
            if self._pool is pool:
                self._pool = _new_pool()
            raise SightlineError("the console's worker has died: try again") from None
        finally:
            self._jobs -= 1

    def close(self) -> None:
        """A change to the place that is under way is finished first."""
        self._pool.shutdown(cancel_futures=True)


def _new_pool() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(2, multiprocessing.get_context("spawn"), _start_worker)


def _start_worker() -> None:
    for number in {*ending_signals()} - {signal.SIGTERM}:  # a terminal sends these to us all
        signal.signal(number, signal.SIG_IGN)
    os.nice(_NICENESS)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
