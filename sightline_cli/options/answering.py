"""Puts the robot's "which one?" to whoever is at the terminal."""

import os
import select
import sys
import tempfile
import termios
from collections.abc import Callable
from pathlib import Path

from sightline.findings import Pick, Question
from sightline.grammar.stop_words import has_stop_word
from sightline_cli.progress import say

_PICKS: dict[str, Pick] = {"1": 1, "2": 2, "n": None, "neither": None}
_PROMPT = "Type 1, 2 or n for neither, and then Enter."


def is_attended() -> bool:
    """A job in the background would be suspended if it read the terminal."""
    is_terminal = sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()
    try:
        return is_terminal and os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
    except OSError:  # it is not this process's own terminal
        return False


class Answerer:
    """It never blocks, since the sender's lease must go on being renewed."""

    def __init__(self, answer: Callable[[str, Pick], None], stop: Callable[[], None]) -> None:
        self._answer, self._stop = answer, stop
        self._pictures = tempfile.TemporaryDirectory(prefix="sightline-")
        self._shown = self._answered = self._typed = ""

    def attend(self, question: Question | None) -> None:
        if question is None or question.id == self._answered:
            return
        if question.id != self._shown:
            self._show(question)
        if (line := self._line()) is None:
            return
        if line in _PICKS:
            self._answered = question.id
            self._answer(question.id, _PICKS[line])
        elif has_stop_word(line):
            self._stop()
        else:
            say(_PROMPT)

    def close(self) -> None:
        self._pictures.cleanup()

    def _show(self, question: Question) -> None:
        self._shown = question.id
        if is_attended():  # what was typed before the question is no answer to it
            termios.tcflush(sys.stdin, termios.TCIFLUSH)
        say(question.text)
        for number, option in enumerate(question.options, start=1):
            say(f"  {number}. {option.of}")
            if option.jpeg:
                path = Path(self._pictures.name, f"{number}.jpg")
                path.write_bytes(option.data)
                say(f"     {path.as_uri()}")
        say(f"{_PROMPT} The robot goes on by itself in {question.wait_s:.0f} s.")

    def _line(self) -> str | None:
        if sys.stdin.isatty() and not is_attended():
            return None
        if "\n" not in self._typed and select.select([sys.stdin], [], [], 0)[0]:
            self._typed += os.read(sys.stdin.fileno(), 1024).decode(errors="replace")
        if "\n" not in self._typed:
            return None
        line, _, self._typed = self._typed.partition("\n")
        return line.strip().lower()
