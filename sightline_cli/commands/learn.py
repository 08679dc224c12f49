"""`sightline learn`: add what footage shows to a place, with no robot and no list of nouns."""

import contextlib
import functools
import sys
import time
from collections.abc import Generator
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from agent_node.learner import Learner
from agent_node.place.merge import merge
from agent_node.place.store import Store
from grounding_node.image_sources.bag_camera import may_be_bag
from grounding_node.image_sources.bag_footage import open_footage
from grounding_node.image_sources.camera_topics import TopicNames
from grounding_node.image_sources.frames import Footage
from grounding_node.image_sources.key_frames import KeyFrames, SampledFrame
from grounding_node.image_sources.preview import Preview
from grounding_node.image_sources.still import Optics
from grounding_node.image_sources.tour import Tour, is_tour
from sightline.errors import InputError, SightlineError
from sightline.place import Place
from sightline.runtime.signals import caught_signals
from sightline.settings import Settings
from sightline_cli.drawing.place import PlaceView
from sightline_cli.learning import FootageSurvey
from sightline_cli.options.footage import CameraOptions, usable_detector
from sightline_cli.options.settings import SettingsOptions
from sightline_cli.progress import note, say

_DAY_S = 86_400.0
_OLDEST_DAYS = 60  # a place would at once forget nearly all that older footage shows
_FADED_DAYS = 3
_YEAR_2000 = 946_684_800.0  # an earlier stamp counts from a boot, or is a simulator's
_GLIMPSES = 200  # views that are tested against a stored map
_TOLD_EVERY_S = 10.0  # into a file or a pipe


def learn(
    source: Annotated[
        Path,
        typer.Argument(metavar="SOURCE", help="A ROS 1 or 2 bag, a run folder or a tour folder."),
    ],
    place: Annotated[Path, typer.Option(metavar="DIR", help="The place to make, or to add to.")],
    as_new: Annotated[
        bool, typer.Option("--as-new", help="Date what is seen today, and not by the footage.")
    ] = False,
    *,
    camera: CameraOptions,
    options: SettingsOptions,
) -> int:
    """Add the map, the rooms and the things that footage with depth and poses shows to a place.

    Each key frame costs one call to the model. Ctrl-C keeps what has been learnt.
    """
    settings, store = options.load(), Store(place)
    names, optics = camera.topics, camera.optics
    before, footage = store.read(), _open(source, names, optics, settings)
    preview = Preview(footage, str(source), settings.camera)
    if preview.floor_z is not None:
        note(f"the depth puts the floor at z = {preview.floor_z:.2f} m, so heights are from there")
    now = time.time() if as_new else _date(footage.ended_at)
    try:
        learner = Learner(before, settings, now, preview.views(_GLIMPSES))
    except InputError as error:
        raise InputError(
            f"{source}: {error}. {place} is left as it is. Learn it into a new folder, or drop a "
            f"wrong map with `sightline place {place} forget --map`"
        ) from None
    keys, began = KeyFrames(footage, str(source)), time.monotonic()
    with contextlib.ExitStack() as stack:
        detector = stack.enter_context(usable_detector(settings.model))
        store.update(lambda stored: stored)  # a place that cannot be written fails now
        caught = stack.enter_context(caught_signals())
        surveying = FootageSurvey(learner, detector, settings, functools.cache(note), caught)
        say(f"{len(footage.times)} frames, of which up to {len(keys.groups)} go to the model")
        try:
            with contextlib.closing(_shown(keys, preview)) as moments:
                surveying.run(moments)
        finally:
            if surveying.answered:
                after = learner.place()
                stored = store.update(lambda theirs: merge(before, after, theirs))
                _tell(surveying, keys, footage, time.monotonic() - began)
                _tell_place(stored, place)
    if caught:
        note("stopped early" + ", and what was learnt is kept" * bool(surveying.answered))
        return 128 + caught[0]
    if not surveying.answered:
        why = surveying.failures[0] if surveying.failures else "every picture is blank"
        raise SightlineError(f"nothing was learnt: {why}")
    return 0


def _open(source: Path, names: TopicNames, optics: Optics, settings: Settings) -> Footage:
    if not source.exists():
        raise InputError(f"{source}: no such bag or tour")
    if is_tour(source):
        if any(names) or optics.given:
            raise InputError(f"{source}: topics and lenses are for a bag, and this is a tour")
        return Tour(source, settings.camera)
    if not may_be_bag(source):
        raise InputError(
            f"{source}: this is neither a bag nor a tour folder. A place is learnt from colour, "
            "depth and poses; `sightline look` takes a photo"
        )
    return open_footage(source, names, optics, settings, note)


def _date(ended_at: float) -> float:
    """The footage's own time, if it is a date that the place can still use."""
    now = time.time()
    if not _YEAR_2000 < ended_at <= now:
        return now
    day, days = f"{datetime.fromtimestamp(ended_at):%Y-%m-%d}", (now - ended_at) / _DAY_S
    if days > _OLDEST_DAYS:
        note(f"the footage is from {day}; it is dated today, or the place would forget it at once")
        return now
    if days > _FADED_DAYS:
        note(f"the footage is from {day}, so what it shows has faded; --as-new dates it today")
    return ended_at


def _shown(keys: KeyFrames, preview: Preview) -> Generator[SampledFrame, None, None]:
    """The moments, with a bar on a terminal, or else a line now and then."""
    columns, on_terminal = Progress.get_default_columns(), sys.stderr.isatty()
    console, total, told_at = Console(stderr=True), len(keys.groups), time.monotonic()
    with Progress(
        *columns, MofNCompleteColumn(), console=console, transient=True, disable=not on_terminal
    ) as bar:
        for number, (view, is_key) in enumerate(bar.track(keys, total, description="Learning")):
            if not on_terminal and time.monotonic() - told_at > _TOLD_EVERY_S:
                note(f"learning: {number} of {total}")
                told_at = time.monotonic()
            yield SampledFrame(view and preview.on_the_floor(view), is_key)


def _tell(surveying: FootageSurvey, keys: KeyFrames, footage: Footage, seconds: float) -> None:
    for problem in dict.fromkeys(footage.problems):
        note(f"the bag is incomplete: {problem}")
    for cause, count in footage.skipped.most_common():
        note(f"{count} of the frames that were tried could not be used: {cause}")
    if failures := surveying.failures:
        note(f"{len(failures)} of the key frames got no answer: {failures[0]}")
    passed = ", ".join(f"{count} {why}" for why, count in keys.passed_over.items())
    say(
        f"Learnt from {surveying.answered} key frames in {seconds:.0f} s"
        + f", passing over {passed}" * bool(passed)
    )


def _tell_place(stored: Place, folder: Path) -> None:
    for line in PlaceView(stored).lines():
        if not line.startswith(" "):
            say(line)
    say(f"Kept in {folder}. `sightline place {folder}` lists it, and with `draw` draws it.")
