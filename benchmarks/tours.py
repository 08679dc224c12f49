"""Learn each tour with no nouns given, and judge the place beside a clustering baseline.

    python benchmarks/tours.py TOUR... --model-profile local [--cache DIR] [--nouns]

A thing is right if its noun matches and its centre is within 0.3 m of a true box, one to one. The
place's things are those that `ask` counts for each of the tour's `nouns` and `absent`. The baseline
is told those nouns. Each tour is learnt whole and from every second frame, in a process of its own.
`make_tours.py` renders more tours.

`--cache` keeps the detector's replies, so empty it when the detector's code changes. A run that
used any is marked *, as its time and memory leave the detector out.
"""

import argparse
import contextlib
import json
import multiprocessing
import resource
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

from flats.tour_truth import count_question
from touring.cached import CachedDetector
from touring.clustering import Sighting, clustered, sightings
from touring.judging import TourMarks, Truth, total

from agent_node.enquiry.enquirer import Enquirer
from grounding_node.image_sources.preview import Preview
from grounding_node.image_sources.tour import Tour
from sightline.errors import InputError, SightlineError
from sightline.geometry import Point3
from sightline.records import Found
from sightline.settings import Settings
from sightline_cli.commands import learn
from sightline_cli.options import footage
from sightline_cli.options.settings import SettingsOptions, settings_from
from sightline_cli.sources import open_source


class Cost(NamedTuple):
    key_frames: int
    seconds: float
    peak_gb: float
    cached: bool


class TourResult(NamedTuple):
    marks: TourMarks
    right: int = 0  # of the questions
    known: int = 0  # of those that are right
    wrongly_known: int = 0
    questions: int = 0
    costs: tuple[Cost, ...] = ()


def settings_of(given: argparse.Namespace) -> Settings:
    return settings_from(None, given.set, {"model.profile": given.model_profile})


def thinned(tour: Path, every: int, out: Path) -> Path:
    lines = [line for line in (tour / "poses.txt").read_text().splitlines() if line.strip()]
    lines = [line for line in lines if not line.startswith("#")][::every]
    for part in ("color", "depth"):
        (out / part).mkdir(parents=True)
        files = [file for file in (tour / part).iterdir() if file.stem.isdecimal()]
        for number, file in enumerate(sorted(files, key=lambda one: int(one.stem))[::every]):
            (out / part / f"{number}{file.suffix}").symlink_to(file.resolve())
    (out / "poses.txt").write_text("\n".join(lines) + "\n")
    about = json.loads((tour / "tour.json").read_text()) | {"frames": len(lines)}
    (out / "tour.json").write_text(json.dumps(about))
    return out


def learnt(tour: Path, place: Path, given: argparse.Namespace) -> Cost:
    """The command itself. Its time leaves out the loading of the model."""
    detector = CachedDetector(settings_of(given).model, given.cache)
    with (
        mock.patch.object(footage, "open_detector", lambda _: detector),
        contextlib.redirect_stdout(None),
    ):
        options = SettingsOptions(given.model_profile, assignments=given.set)
        status = learn.learn(tour, place, camera=footage.CameraOptions(), options=options)
    if status:
        raise SightlineError(f"{tour}: learn ended with status {status}")
    peak_gb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return Cost(detector.calls, time.monotonic() - detector.opened_at, peak_gb, bool(detector.hits))


def seen_with_nouns(tour: Path, nouns: Sequence[str], given: argparse.Namespace) -> list[Sighting]:
    settings = settings_of(given)
    footage = Tour(tour, settings.camera)
    preview = Preview(footage, str(tour), settings.camera)
    groups = footage.frames([[number] for number in range(len(footage.times))])
    views = ((n, frame.view()) for n, (frame,) in enumerate(groups))
    placed = ((n, preview.on_the_floor(view)) for n, view in views if view)
    with contextlib.closing(CachedDetector(settings.model, given.cache)) as detector:
        return list(sightings(placed, nouns, detector, settings))


def apart(work: Callable[..., Any], *arguments: object) -> Any:
    """In a new process, whose peak memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def ask(place: Enquirer, text: str) -> tuple[list[Point3], bool]:
    """The centres of the things in the answer, and whether it is known."""
    try:
        reply = place.ask(text)
    except InputError as error:
        print(f"refused: {text} {error}", file=sys.stderr)
        return [], False
    answer = reply.answer
    boxes = [answer.object] if isinstance(answer, Found) else getattr(answer, "objects", ())
    return [box.centre for box in boxes], reply.known


def judged(folder: Path, truth: Truth, cost: Cost, given: argparse.Namespace) -> TourResult:
    place = open_source(folder, settings_of(given))
    marks = truth.marks({n: ask(place, count_question(n))[0] for n in truth.nouns})
    answers = [ask(place, question["text"]) for question in truth.questions]
    verdicts = [truth.is_right(q, one[0]) for q, one in zip(truth.questions, answers, strict=True)]
    if given.nouns:
        tell_faults(marks)
        for question, (centres, _), right in zip(truth.questions, answers, verdicts, strict=True):
            if not right:
                spots = " ".join("({:.1f}, {:.1f}, {:.1f})".format(*one) for one in centres)
                print(f"    wrong: {question['text']} {len(centres)}: {spots}")
    known = [right for right, (_, is_known) in zip(verdicts, answers, strict=True) if is_known]
    counts = sum(verdicts), sum(known), len(known) - sum(known), len(verdicts)
    return TourResult(total([*marks.values()]), *counts, (cost,))


def tell_faults(marks: dict[str, TourMarks]) -> None:
    faults = (f"{n} {m.right}/{m.wrong}/{m.missed}" for n, m in marks.items() if any(m[1:]))
    print(f"    right/wrong/missed: {', '.join(faults)}")


def tell(tour: str, every: int, method: str, rows: Sequence[TourResult]) -> None:
    marks, costs = total([row.marks for row in rows]), [c for row in rows for c in row.costs]
    line = f"{tour:<16}{every:>6}  {method:<11}{marks.precision:>9.2f}{marks.recall:>7.2f}"
    line += f"{marks.f1:>6.2f}"
    if costs:
        right, known, wrongly, questions = (sum(row[n] for row in rows) for n in range(1, 5))
        frames = sum(cost.key_frames for cost in costs)
        line += f"{f'{right}/{questions}':>11}{known:>7}{wrongly:>15}{frames:>12}"
        line += f"{sum(cost.seconds for cost in costs) / frames:>8.2f}"
        line += f"{max(cost.peak_gb for cost in costs):>9.2f}" + " *" * any(c.cached for c in costs)
    print(line, flush=True)


def run(given: argparse.Namespace, scratch: Path) -> None:
    print(f"Model: {settings_of(given).model.name}")
    print(
        "Tour             Every  Method     Precision Recall    F1  Questions  Known  Wrongly known"
        "  Key frames  s each  Peak GB"
    )
    rows: dict[tuple[int, str], list[TourResult]] = defaultdict(list)
    for number, tour in enumerate(given.tours):
        truth = Truth(tour)
        seen = apart(seen_with_nouns, tour, truth.nouns, given) if given.baseline else None
        for every in given.every:
            place = (given.out or scratch) / f"{number}-{tour.resolve().name}-every-{every}"
            cost = apart(learnt, thinned(tour, every, scratch / f"{number}-{every}"), place, given)
            new = {"learn": judged(place, truth, cost, given)}
            if seen is not None:
                used = [one for one in seen if one[0] % every == 0]
                marks = truth.marks({noun: clustered(used, noun) for noun in truth.nouns})
                new["clustering"] = TourResult(total([*marks.values()]))
            for method, row in new.items():
                rows[every, method].append(row)
                tell(tour.resolve().name, every, method, [row])
    for (every, method), own in rows.items() if len(given.tours) > 1 else ():
        tell("all", every, method, own)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tours", type=Path, nargs="+", help="folders with an objects.json")
    parser.add_argument("--model-profile", help="such as local")
    parser.add_argument("--set", action="append", metavar="NAME=VALUE", help="a setting")
    parser.add_argument("--every", type=int, nargs="+", default=[1, 2], help="frames apart")
    parser.add_argument("--cache", type=Path, help="a folder for the detector's replies")
    parser.add_argument("--out", type=Path, help="a new folder, to keep the places in")
    parser.add_argument("--nouns", action="store_true", help="list each noun's and answer's faults")
    parser.add_argument("--baseline", action=argparse.BooleanOptionalAction, default=True)
    given = parser.parse_args()
    if lacking := [tour for tour in given.tours if not (tour / "objects.json").is_file()]:
        parser.error(f"{lacking[0]} has no objects.json")
    if min(given.every) < 1 or len(set(given.every)) < len(given.every):
        parser.error("--every takes different numbers, from 1 up")
    if given.out and given.out.exists():
        parser.error(f"{given.out} already exists")
    try:
        with tempfile.TemporaryDirectory() as scratch:
            run(given, Path(scratch))
    except SightlineError as error:
        parser.exit(error.exit_status, f"{error}\n")


if __name__ == "__main__":
    main()
