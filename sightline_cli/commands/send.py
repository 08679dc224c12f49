"""`sightline send`: give a live robot an instruction, and follow it to its outcome."""

import math
from pathlib import Path
from typing import Annotated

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
        with caught_signals() as signals:
            try:
                operator.send(text, leased=True, like=like)
                client.wait(lambda: operator.ended() or signals or operator.lost(), math.inf)
            finally:  # also when the terminal or the pipe that we print to has gone
                if not (operator.ended() or operator.lost()):
                    operator.withdraw()
                    client.wait(operator.ended, 5.0)
            client.wait(lambda: False, 0.2)  # the last step has its own topic, and may trail
    status, receipt = operator.status, operator.receipt
    if receipt and receipt.is_obeyed:
        say(f"{receipt.state.capitalize()}: {receipt.reason}.")
        return 0
    if receipt and receipt.state == "refused":
        if signals:
            return INTERRUPTED
        unmoved = (
            "" if receipt.halted or receipt.dropped else ", and the robot carries on as it was"
        )
        raise InputError(f"refused{unmoved}: {receipt.reason}")
    if status is None or status.outcome is None:
        cause = "the cancel was not confirmed" if signals else "the mission node has died"
        raise SightlineError(f"{cause}: make sure that the robot has stopped")
    say(
        f"{status.headline}: {status.mission_seconds:.0f} s, {status.path_m:.1f} m, "
        f"{status.model_calls} model calls"
    )
    if receipt:
        say(f"Run folder: {receipt.run_dir}")
    if save:
        _save(save, status)
    if status.outcome == "failed":
        raise SightlineError(f"the mission failed: {status.reason}")
    if status.reason:
        say(f"Reason: {status.reason}")
    tell_keep_outs(status)
    tell_answer(status, save or Path(receipt.run_dir if receipt else ""))
    if signals:
        return INTERRUPTED
    return NOT_DONE if require_done and not all_done(status) else 0


def _save(folder: Path, ended: Status) -> None:
    try:
        write_photos(folder, ended.photos)
    except OSError as error:
        raise SightlineError(f"{folder}: cannot save the photos: {error.strerror}") from None


def _refuse_early(text: str) -> None:
    """Only an empty or overlong sentence. Any other may use names that the robot alone knows."""
    if not may_mean_stop(text):
        Cursor(text)


class _Narrator(Progress):
    """On a real robot a step's time is a date."""

    def __call__(self, output: object) -> None:
        if isinstance(output, Step):
            say(f"leg {output.leg}  {output.action:<9} {output.reason}")
        elif isinstance(output, Status):
            super().__call__(output)
