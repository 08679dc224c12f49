"""A mission, told as it goes."""

import sys
from datetime import datetime
from itertools import count
from pathlib import Path

import typer

from scorer.metrics.costs import cost_text
from scorer.reporting.run_report import printable
from sightline.bags.run_folder import RunInfo
from sightline.events import Output
from sightline.instruction import QUESTIONS
from sightline.records import Finding, Status, Step, Told

NOT_DONE = 3  # the exit status of a mission that did not succeed

REQUIRE_DONE = typer.Option(
    "--require-done/--no-require-done",
    help="Exit with 3 unless every leg is done, every keep-out kept and the answer known.",
)


class Progress:
    """Give it the mission's outputs: it prints each decision and wait, and each leg as it ends.

    At the end it names the picture of what each leg took, and gives the cost.
    """

    def __init__(self) -> None:
        self._told: set[int] = set()
        self._understood = ""
        self._state = ("running", "")
        self._notes: set[str] = set()
        self._ended = False

    def __call__(self, output: Output) -> None:
        if isinstance(output, Step):
            say(f"{output.time:6.1f} s  leg {output.leg}  {output.action:<9} {output.reason}")
        elif isinstance(output, Status):
            if output.understood != self._understood:
                self._understood = output.understood
                say(f"Understood as: {output.understood}")
            for number, leg in enumerate(output.legs, start=1):
                if leg.state not in ("pending", "active") and number not in self._told:
                    self._told.add(number)
                    say(f"{'':10}{leg.state}: {leg.text}")
            for note in output.model_notes:
                if note not in self._notes:
                    self._notes.add(note)
                    say(f"Note: {note}")
            if not output.outcome and (output.state, output.reason) != self._state:
                self._state = (output.state, output.reason)
                say(": ".join(filter(None, self._state)))
            if output.outcome and not self._ended:
                self._ended = True
                tell_pictures(output)
                tell_cost(output)


def say(text: str) -> None:
    """At once, even into a pipe. A model's words or a label cannot steer the terminal."""
    print(printable(text), flush=True)


def note(text: str) -> None:
    """An aside, which stays out of what a program reads."""
    print(printable(text), file=sys.stderr)


def summary(info: RunInfo) -> str:
    return (
        f"{info.headline}: {info.mission_seconds:.0f} s, {info.path_m:.1f} m, "
        f"{info.model_calls} model calls, {info.collisions} collisions"
    )


def tell_pictures(ended: Status) -> None:
    for number, leg in enumerate(ended.legs, start=1):
        for seen in leg.pictures:
            box = ", ".join(f"{edge:.0f}" for edge in seen.box)
            where = f"picture {seen.image_index} of {seen.look}, box ({box})"
            say(f"Leg {number} took the {seen.name} in {where}")


def tell_cost(ended: Status) -> None:
    say(f"Cost: {cost_text(dict(ended)) or 'no requests'}")


def tell_keep_outs(ended: RunInfo | Status) -> None:
    if kept := sum(keep_out.is_routine for keep_out in ended.keep_outs):
        say(f"No-go zones kept: {kept}")
    for keep_out in (one for one in ended.keep_outs if not one.is_routine):
        why = f" ({keep_out.reason})" if keep_out.reason else ""
        say(f"Keep-out {keep_out.state}: {keep_out.text}{why}")


def _short(answer: Finding) -> str:
    return answer.model_dump_json(exclude={"objects"})


def tell_answer(ended: RunInfo | Status, folder: Path) -> None:
    """With the reply, and the photos in `folder`."""
    if ended.answer and not isinstance(ended.answer, Told):  # which is the reply itself
        say(f"Answer: {_short(ended.answer)}")
    elif not ended.answer and any(leg.kind in QUESTIONS for leg in ended.legs):
        guess = f". Its guess is {_short(ended.guess)}" if ended.guess else ""
        say(f"Answer: not known{guess}")
    if ended.reply:
        say(f"Reply: {ended.reply}")
    for photo in ended.photos:
        say(f"Photo of {photo.of}: {folder / photo.file}")


def all_done(ended: RunInfo | Status) -> bool:
    """A stop that took a mission's model call to read has done what was asked, too."""
    return ended.success or any(leg.kind in ("stop", "pause") for leg in ended.legs)


def new_folder(prefix: str) -> Path:
    """A name under `bags/` that nothing has yet."""
    name = f"{prefix}-{datetime.now():%Y%m%d-%H%M%S}"
    folders = (Path("bags") / (f"{name}-{n}" if n > 1 else name) for n in count(1))
    return next(folder for folder in folders if not folder.exists())
