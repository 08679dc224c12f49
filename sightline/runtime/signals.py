"""Ctrl-C, SIGTERM and SIGHUP as a request to stop, for code that has a robot to halt first."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterable, Iterator

_HANG_UP = [signal.SIGHUP] if hasattr(signal, "SIGHUP") else []


def ending_signals() -> list[signal.Signals]:
    """Under `nohup`, a hang-up is not one of them."""
    heeded = [number for number in _HANG_UP if signal.getsignal(number) != signal.SIG_IGN]
    return [signal.SIGINT, signal.SIGTERM, *heeded]


@contextlib.contextmanager
def caught_signals() -> Iterator[list[int]]:
    """A list that the first signal is added to. A second one does not wait."""
    caught: list[int] = []

    def note(number: int, _frame: object) -> None:
        caught.append(number)
        if number not in _HANG_UP:  # a terminal and its shell each send one
            signal.signal(number, signal.default_int_handler)

    with _handled(ending_signals(), note):
        yield caught


def before_dying(last_word: Callable[[], None]) -> contextlib.AbstractContextManager[None]:
    """A signal that would end the program outright still does, but calls this first."""

    def die(number: int, _frame: object) -> None:
        try:
            last_word()
        finally:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)

    return _handled([n for n in ending_signals() if signal.getsignal(n) == signal.SIG_DFL], die)


@contextlib.contextmanager
def _handled(numbers: Iterable[int], handler: Callable[[int, object], None]) -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for number in numbers:
                stack.callback(signal.signal, number, signal.signal(number, handler))
        yield
