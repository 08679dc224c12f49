"""`sightline send`: give a live robot an instruction, and follow it to its outcome."""

import math
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sightline.bags.run_folder import create_run_folder, write_photos
from sightline.errors import InputError, SightlineError
from sightline.grammar.cursor import Cursor
from sightline.grammar.stop_words import may_mean_stop
from sightline.records import Status, Step
from sightline.runtime.signals import caught_signals
from sightline.settings import Settings
from sightline.settings.load import load_settings
from sightline_cli.main import INTERRUPTED
from sightline_cli.options.answering import Answerer, is_attended
from sightline_cli.options.live import Namespace, require_ros
from sightline_cli.photo_goal import LikeOption, goal_of
from sightline_cli.progress import (
    NOT_DONE,
    REQUIRE_DONE,
    Progress,
    all_done,
    say,
    tell_answer,
    tell_keep_outs,
)

if TYPE_CHECKING:
    from sightline.ros.operator import Operator


def send(
    text: Annotated[str | None, typer.Argument(help="The instruction.")] = None,
    namespace: Namespace = "",
    wait: Annotated[
        float, typer.Option(metavar="SECONDS", min=0, help="How long to look for the mission node.")
    ] = 20.0,
    require_done: Annotated[bool, REQUIRE_DONE] = True,
    photo: LikeOption = None,
    model_profile: Annotated[
        str, typer.Option(metavar="PROFILE", help="For --like: the robot's own local profile.")
    ] = "local",
    save: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Save the mission's photos on this computer too."),
    ] = None,
    queue: Annotated[
        bool, typer.Option("--queue", help="Wait for its turn, and replace no other errand.")
    ] = False,
    sender: Annotated[
        str, typer.Option(metavar="NAME", help="Who the queue shows as its sender.")
    ] = "",
    ask: Annotated[
        bool | None,
        typer.Option(
            "--ask/--no-ask",
            help="Let the robot ask which of two things you mean. At a terminal, it may.",
            show_default=False,
        ),
    ] = None,
) -> int:
    """Give a live robot an instruction, and follow it to its outcome. Ctrl-C cancels it."""
    if text is not None:
        _refuse_early(text)
    settings = load_settings((), {"model.profile": model_profile}) if photo else Settings()
    text, like = goal_of(text, photo, settings)
    require_ros()
    if save:
        create_run_folder(save)  # so that a bad one is refused before the robot moves
    if like:
        say(f"Understood as: {text}")
    from sightline.ros.operator import Operator, joined

    with joined("sightline_send", namespace) as client:
        operator = Operator(client, _Narrator())
        operator.connect(wait)
        for warning in beat.warnings if (beat := operator.mission_node.last) else ():
            say(f"Warning: {warning}")
        may_ask = is_attended() if ask is None else ask
        options: dict[str, Any] = {
            "queue": queue,
            "sender": sender,
            "like": like,
            "may_ask": may_ask,
        }
        answerer = Answerer(operator.answer, operator.withdraw)
        with caught_signals() as signals, closing(answerer):
            try:
                operator.send(text, leased=True, **options)
                attend = _Attendant(operator, answerer)
                client.wait(lambda: attend() or signals or operator.lost(), math.inf)
            finally:  # also when the terminal or the pipe that we print to has gone
                if not (operator.ended() or operator.lost()):
                    operator.withdraw()
                    client.wait(operator.ended, 5.0)
            client.wait(lambda: False, 0.2)  # the last step has its own topic, and may trail
    code = _conclude(operator, save, bool(signals), queue)
    return 0 if code == NOT_DONE and not require_done else code


def _conclude(operator: "Operator", save: Path | None, interrupted: bool, queued: bool) -> int:
    """Tell how it ended, and return the exit status."""
    status, receipt = operator.status, operator.receipt
    status = status or (receipt.result if receipt else None)
    if receipt and receipt.is_obeyed:
        say(f"{receipt.state.capitalize()}: {receipt.reason}.")
        return 0
    if receipt and receipt.state == "refused":
        if interrupted:
            return INTERRUPTED
        if queued and receipt.dropped:
            say(f"cancelled: {receipt.reason}")
            return NOT_DONE
        unmoved = (
            "" if receipt.halted or receipt.dropped else ", and the robot carries on as it was"
        )
        raise InputError(f"refused{unmoved}: {receipt.reason}")
    if status is None or status.outcome is None:
        cause = "the cancel was not confirmed" if interrupted else "the mission node has died"
        raise SightlineError(f"{cause}: make sure that the robot has stopped")
    _tell_result(status, receipt.run_dir if receipt else "", save)
    if interrupted:
        return INTERRUPTED
    return NOT_DONE if not all_done(status) else 0


def _tell_result(status: Status, run_dir: str, save: Path | None) -> None:
    say(
        f"{status.headline}: {status.mission_seconds:.0f} s, {status.path_m:.1f} m, "
        f"{status.model_calls} model calls"
    )
    if run_dir:
        say(f"Run folder: {run_dir}")
    if save:
        _save(save, status)
    if status.outcome == "failed":
        raise SightlineError(f"the mission failed: {status.reason}")
    if status.reason:
        say(f"Reason: {status.reason}")
    tell_keep_outs(status)
    if not (folder := save or run_dir):
        status = status.model_copy(update={"photos": ()})  # they are in no file
    tell_answer(status, Path(folder))


def _save(folder: Path, ended: Status) -> None:
    try:
        write_photos(folder, ended.photos)
    except OSError as error:
        raise SightlineError(f"{folder}: cannot save the photos: {error.strerror}") from None


def _refuse_early(text: str) -> None:
    """Only an empty or overlong sentence. Any other may use names that the robot alone knows."""
    if not may_mean_stop(text):
        Cursor(text)


class _Attendant:
    """Tells of the wait in the queue, and puts any question. A call says if it has all ended."""

    def __init__(self, operator: "Operator", answerer: Answerer) -> None:
        self._operator, self._answerer, self._told = operator, answerer, ""

    def __call__(self) -> bool:
        receipt, queue = self._operator.receipt, self._operator.queue
        ids = [one.id for one in queue.waiting]
        if receipt and receipt.state == "queued" and receipt.ticket in ids:
            held = f" It is held until `sightline send resume`: {queue.held}." * bool(queue.held)
            news = f"Number {ids.index(receipt.ticket) + 1} in the queue.{held}"
            if self._told != news:
                self._told = news
                say(news)
        if status := self._operator.status:
            self._answerer.attend(status.question)
        return self._operator.ended()


class _Narrator(Progress):
    """On a real robot a step's time is a date."""

    def __call__(self, output: object) -> None:
        if isinstance(output, Step):
            say(f"leg {output.leg}  {output.action:<9} {output.reason}")
        elif isinstance(output, Status):
            super().__call__(output)
