"""`sightline replay`: decide again from a recording, or ask another model about its pictures."""

import dataclasses
import json
import statistics
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from sightline import __version__, events
from sightline.bags.recording import Recording
from sightline.errors import InputError
from sightline.records import GroundingRequest, ParseRequest, Status, Step
from sightline.settings import Settings
from sightline.settings.load import flatten
from sightline.settings.model import ModelSettings
from sightline_cli.options.settings import SettingsOptions
from sightline_cli.replay.compare_models import SAME_BOX, ComparedCall, Side, ask_again, totals
from sightline_cli.replay.engine import Replay, replay_recording


def replay(
    bag: Annotated[Path, typer.Argument(metavar="BAG", help="A run folder, or its bag.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    *,
    options: SettingsOptions,
) -> None:
    """Decide again from a recording, with no robot, model or ROS.

    With changed settings, it shows the first step that differs. Given a model, it asks that one
    about the recorded pictures, and compares boxes, latency and tokens.
    """
    recording = Recording(bag)
    if all(flag is None for flag in options.model_flags.values()):
        _decide_again(recording, options.load(base=recording.settings), as_json)
        return
    # A bag may be anybody's, so it never chooses the server, nor which key is sent there.
    base = recording.settings.model_copy(update={"model": ModelSettings()})
    _compare_models(recording, options.load(base=base), as_json)


def _decide_again(recording: Recording, settings: Settings, as_json: bool) -> None:
    before = flatten(recording.settings)
    changed = {name: [before[name], new] for name, new in flatten(settings).items()}
    changed = {name: pair for name, pair in changed.items() if pair[0] != pair[1]}
    result = replay_recording(recording, settings)
    if as_json:
        fields = {"reproduced": not result.difference, "changed": changed, **vars(result)}
        if found := result.difference:
            sides = {"recorded": _told(found.recorded), "replayed": _told(found.replayed)}
            fields["difference"] = vars(found) | sides
        print(json.dumps(fields, indent=2))
    else:
        _print(f"Instruction: {result.instruction}")
        _print(*(f"Changed: {name}, from {old} to {new}" for name, (old, new) in changed.items()))
        _print(*_verdict(result), *_incomplete(recording))
        if result.difference and not changed:
            made_by = recording.header.sightline_version
            _print(f"No setting changed, so the code has: {made_by} then, {__version__} now.")
    if result.difference and not changed:
        raise typer.Exit(1)


def _verdict(result: Replay) -> Iterator[str]:
    if found := result.difference:
        yield f"The decision first differs at step {found.step}, {found.seconds:.1f} s in."
        for title, outputs in (("Recorded", found.recorded), ("Replayed", found.replayed)):
            yield f"  {title}:"
            yield from (f"    {line}" for line in _told(outputs) or ["carry on"])
    else:
        yield f"Every decision is reproduced: {result.steps} steps, {result.replies} model replies."
        yield f"Outcome: {result.headline or 'none was recorded'}"
    if result.read_differently:
        yield f"Replies that are now read or lifted differently: {result.read_differently}"
    if result.told_differently:
        yield f"Decisions with other reasons or beliefs behind them: {result.told_differently}"


def _told(outputs: Iterable[events.Output]) -> list[str]:
    return [_tell(output) for output in outputs]


def _tell(output: events.Output) -> str:
    match output:
        case Step():
            end = " to ({:.2f}, {:.2f})".format(*output.route[-1]) if output.route else ""
            return f"step {output.number}, leg {output.leg}: {output.action}{end}: {output.reason}"
        case events.Goto():
            return "way point ({:.2f}, {:.2f}), heading {:.2f} rad".format(*output.pose)
        case events.Halt():
            return f"halt: {output.reason}"
        case events.Capture():
            return f"take picture {output.image_index} of look {output.look}"
        case GroundingRequest():
            names = ", ".join(wanted.name for wanted in (*output.candidates, *output.anchors))
            hints = f"{len(output.leads)} leads, {len(output.later)} later steps"
            return f"ask about {output.pictures_sent} pictures: {names} ({hints})"
        case ParseRequest():
            return "ask the model to read the instruction"
        case events.KeepOuts():
            return f"keep out of {', '.join(zone.text for zone in output.zones) or 'nothing'}"
        case Status():
            return ": ".join(filter(None, (output.headline or output.state, output.reason)))


def _compare_models(recording: Recording, settings: Settings, as_json: bool) -> None:
    calls = []
    for call in ask_again(recording, settings):
        calls.append(call)
        if not as_json:
            _print(*_call_lines(len(calls), call))
    if not calls:
        raise InputError(f"{recording.path}: holds no model call to ask again")
    recorded, other = totals([c.recorded for c in calls]), totals([c.other for c in calls])
    overlaps = [overlap for call in calls for overlap in call.overlaps]
    mean = round(statistics.fmean(overlaps), 3) if overlaps else None
    if as_json:
        summary = {"recorded": recorded, "other": other, "agreeing": len(overlaps), "iou": mean}
        details = {"calls": [*map(dataclasses.asdict, calls)], "problems": recording.problems}
        print(json.dumps(summary | details, indent=2))
        return
    _print("", f"{'':18}{'recorded':>24}  {'other':>24}")
    for name in recorded:
        cells = ("-" if side[name] is None else str(side[name]) for side in (recorded, other))
        _print(f"{name:18}" + "  ".join(f"{cell:>24}" for cell in cells))
    _print(
        f"Boxes that agree (IoU {SAME_BOX} or more): {len(overlaps)}"
        + (f", with a mean IoU of {mean:.2f}" if mean else ""),
        "Agreeing is not being right: the recorded model makes mistakes too.",
        *_incomplete(recording),
    )


def _call_lines(number: int, call: ComparedCall) -> Iterator[str]:
    def brief(side: Side) -> str:
        return f"{'failed' if side.error else f'{side.boxes} boxes'} in {side.latency_s:.1f} s"

    yield (
        f"Call {number}, leg {call.leg}: recorded {brief(call.recorded)}, "
        f"other {brief(call.other)}; {len(call.overlaps)} agree"
    )
    if call.other.error:
        yield f"  {call.other.error}"


def _incomplete(recording: Recording) -> list[str]:
    causes = "; ".join(recording.problems)
    return [f"The bag is incomplete, and was read as far as it goes: {causes}"] if causes else []


def _print(*lines: str) -> None:
    """Recorded text is data, so it does not get to steer the terminal."""
    for line in lines:
        print("".join(char if char.isprintable() else " " for char in line), flush=True)
