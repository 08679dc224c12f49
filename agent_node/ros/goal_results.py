"""How a base says that a goal has ended."""

from collections.abc import Callable
from typing import Literal

Ending = Literal["succeeded", "aborted", "cancelled", "rejected", "timed_out"]
OnResult = Callable[[int, Ending, int], None]  # the goal's number, how it ended, the error code
