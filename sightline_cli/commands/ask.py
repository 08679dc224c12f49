"""`sightline ask`: answers and routes from a place or an annotation, with no robot."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from agent_node.enquiry.reply import Reply
from agent_node.enquiry.walk import Walk
from agent_node.place import poses
from grounding_node.detectors.local.new_words import check_models, with_local_model
from sightline.appearance import Like
from sightline.bags.run_folder import write_photos
from sightline.errors import InputError
from sightline.findings import PHOTOS
from sightline.formats.text_files import read_text
from sightline.geometry import Pose
from sightline.grammar.photo_sentence import sentence_for
from sightline.place import Place
from sightline.records import Told
from sightline.settings import Settings
from sightline_cli.drawing.floor_plan import check_picture_name
from sightline_cli.drawing.route import draw_walk
from sightline_cli.options.settings import Assignments, ModelProfile, SettingsFiles, settings_from
from sightline_cli.photo_goal import LikeOption, read_like
from sightline_cli.progress import NOT_DONE, REQUIRE_DONE, note, say
from sightline_cli.sources import open_source

MAX_MEGABYTES = 4


def ask(
    source: Annotated[
        Path, typer.Argument(help="A place's folder, or a scene's folder or annotation file.")
    ],
    text: Annotated[
        str | None, typer.Argument(help="A question or an instruction, in quotes.")
    ] = None,
    file: Annotated[
        Path | None, typer.Option(metavar="F", help="A sentence to a line, in place of TEXT.")
    ] = None,
    start: Annotated[
        str | None,
        typer.Option(
            "--from", metavar="X,Y[,YAW]", help="Where routes begin, in metres and radians."
        ),
    ] = None,
    draw: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Draw the map, the things chosen and the way points."),
    ] = None,
    save: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Save the pictures of an answer from memory."),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="One line of JSON for each sentence.")
    ] = False,
    photo: LikeOption = None,
    require_done: Annotated[bool, REQUIRE_DONE] = True,
    files: SettingsFiles = None,
    assignments: Assignments = None,
    model_profile: ModelProfile = None,
) -> int:
    """Answer a question, or plan an instruction's route, from what a place holds.

    No robot takes part, and the place is not changed.
    """
    sentences = _sentences("Find this." if photo and not (text or file) else text, file)
    _check_outputs(draw, save, file, len(sentences))
    settings = settings_from(files, assignments, {"model.profile": model_profile})
    enquirer = open_source(source, settings, None if start is None else _pose(start))
    if photo:
        if model_profile and (why := settings.model.cannot_match()):
            raise InputError(why)
        enquirer.like = _like(photo, enquirer.known.place, with_local_model(settings))
    refusals, all_known = [], True
    for number, sentence in sentences.items():
        if file and not as_json:
            say(f"> {sentence}")
        try:
            said = sentence_for(sentence, enquirer.like.noun) if enquirer.like else sentence
            walk = enquirer.walk(said)
        except InputError as error:
            refusals.append(f"{file}: line {number}: {error}" if file else str(error))
            if as_json:
                _print_json({"text": sentence, "known": False, "refused": str(error)})
            elif file:
                say(f"Refused: {error}")
            continue
        reply = enquirer.reply_of(walk)
        all_known &= reply.known
        if (photo or walk.ctx.instruction.is_abridged) and not as_json:
            say(f"Understood as: {said if photo else reply.understood}")
        _print_json(reply.model_dump()) if as_json else _tell(reply)
        for line in _write(enquirer.known.place, walk, reply, draw, save):
            note(line) if as_json else say(line)
    if refusals:
        more = f" (and {len(refusals) - 1} more refused)" * (len(refusals) > 1)
        raise InputError(refusals[0] + more)
    return NOT_DONE if require_done and not all_known else 0


def _sentences(text: str | None, file: Path | None) -> dict[int, str]:
    """By line number."""
    if (text is None) == (file is None):
        raise InputError("give either a sentence, in quotes, or --file, or --like")
    if file is None:
        return {1: text or ""}
    lines = enumerate(read_text(file, MAX_MEGABYTES).split("\n"), start=1)
    if not (sentences := {number: line.strip() for number, line in lines if line.strip()}):
        raise InputError(f"{file}: holds no sentence")
    return sentences


def _check_outputs(draw: Path | None, save: Path | None, file: Path | None, count: int) -> None:
    if draw:
        check_picture_name(draw)
    if (draw or save) and count > 1:
        option = "--draw" if draw else "--save"
        raise InputError(f"{option} takes one sentence, and {file} has {count}")
    if save and (save / PHOTOS).exists():
        raise InputError(f"{save}: already holds photos, which are left as they are")


def _write(
    place: Place, walk: Walk, reply: Reply, draw: Path | None, save: Path | None
) -> Iterator[str]:
    """The drawing and the pictures that were asked for, with a line about each."""
    if draw:
        draw_walk(place, walk, draw)
        yield f"Drawn in {draw}"
    if save:
        try:
            write_photos(save, reply.photos)
        except OSError as error:
            raise InputError(f"{save}: cannot save the photos: {error.strerror}") from None
        yield from (f"Photo of {photo.of}: {save / photo.file}" for photo in reply.photos)


def _like(photo: Path, place: Place, settings: Settings) -> Like:
    if not (models := {thing.models for thing in place.things if thing.appearance}):
        raise InputError(
            "--like needs a place that was learnt with --model-profile local: a chat model, "
            "like an annotation, gives no embedding to match a photo with"
        )
    check_models(settings.model, models)
    return read_like(photo, settings)


def _pose(words: str) -> Pose:
    try:
        xy, yaw = poses.read_pose(words)
    except InputError as error:
        raise InputError(f"--from: {error}") from None
    return Pose(*xy, yaw or 0.0)


def _print_json(fields: dict[str, object]) -> None:
    print(json.dumps(fields), flush=True)


def _tell(reply: Reply) -> None:
    if reply.answer and not isinstance(reply.answer, Told):
        guess = "" if reply.known else "not known. Its guess is "
        say(f"Answer: {guess}{reply.answer.model_dump_json(exclude={'objects'})}")
    if reply.reply:
        say(f"Reply: {reply.reply}")
    for number, leg in enumerate(reply.legs, start=1):
        spot = " at ({:.2f}, {:.2f}, {:.2f})".format(*leg.position) if leg.position else ""
        say(f"Leg {number} {leg.state}: {leg.text}{spot}")
    if reply.way_points:
        say("Way points: " + " ".join(f"({x:.2f}, {y:.2f})" for x, y in reply.way_points))
    say(f"Reason: {reply.reason}")
