"""A simulated mission, told as it goes."""

from datetime import datetime
from itertools import count
from pathlib import Path

from scorer.report import printable
from sightline.bags.run_folder import RunInfo
from sightline.events import Output
from sightline.records import Status, Step


class Progress:
    """Give it the mission's outputs: it prints each decision, and each leg as it ends."""

    def __init__(self) -> None:
        self._told: set[int] = set()

    def __call__(self, output: Output) -> None:
        if isinstance(output, Step):
            say(f"{output.time:6.1f} s  leg {output.leg}  {output.action:<9} {output.reason}")
        elif isinstance(output, Status):
            for number, leg in enumerate(output.legs, start=1):
                if leg.state not in ("pending", "active") and number not in self._told:
                    self._told.add(number)
                    say(f"{'':10}{leg.state}: {leg.text}")


def say(text: str) -> None:
    """At once, even into a pipe. A model's words or a label cannot steer the terminal."""
    print(printable(text), flush=True)


def summary(info: RunInfo) -> str:
    return (
        f"{info.outcome}: {info.mission_seconds:.0f} s, {info.path_m:.1f} m, "
        f"{info.model_calls} model calls, {info.collisions} collisions"
    )


def new_folder(prefix: str) -> Path:
    """A name under `bags/` that nothing has yet."""
    name = f"{prefix}-{datetime.now():%Y%m%d-%H%M%S}"
    folders = (Path("bags") / (f"{name}-{n}" if n > 1 else name) for n in count(1))
    return next(folder for folder in folders if not folder.exists())
