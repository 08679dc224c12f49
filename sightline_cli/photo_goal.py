"""`--like`: a photo as the goal. The local detector names its subject, and embeds it."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import numpy as np
import typer

from sightline.appearance import Like, pack
from sightline.errors import InputError
from sightline.geometry import Array
from sightline.grammar.photo_sentence import sentence_for
from sightline.settings import Settings
from sightline.settings.model import ModelSettings

if TYPE_CHECKING:
    from grounding_node.detectors.local.finder import Finder, Proposal

LikeOption = Annotated[
    Path | None,
    typer.Option(
        "--like", metavar="PHOTO", help="A photo of the thing meant. TEXT may then be left out."
    ),
]

_SIDE_PX = 1024
_LEAST_SIDE_PX = 16
_OFF_CENTRE = 0.125  # of the picture, where a box counts for 0.6 of one in the middle


def goal_of(
    text: str | None, photo: Path | None, settings: Settings, verb: str = "Go to"
) -> tuple[str, Like | None]:
    """The sentence, which then says what is in the photo, and the photo's subject."""
    if photo is None:
        if text is None:
            raise InputError("give a sentence, in quotes, or --like PHOTO")
        return text, None
    like = read_like(photo, settings)
    return sentence_for(text or f"{verb} this.", like.noun), like


def read_like(photo: Path, settings: Settings) -> Like:
    """A bad photo is refused before any model is loaded."""
    from PIL import UnidentifiedImageError

    from grounding_node.detectors.local import open_finder
    from grounding_node.image_sources.photo import read_colour

    if why := settings.model.cannot_match():
        raise InputError(why)
    if not photo.is_file():
        raise InputError(f"{photo}: no such photo")
    try:
        bgr, _ = read_colour(photo, _SIDE_PX)
    except UnidentifiedImageError:
        raise InputError(f"{photo}: this is no JPEG, PNG, WebP, TIFF or BMP photo") from None
    if min(bgr.shape[:2]) < _LEAST_SIDE_PX:
        raise InputError(f"{photo}: the photo is under {_LEAST_SIDE_PX} pixels on a side")
    return like_of(bgr, open_finder(settings.model), settings.model)


def like_of(bgr: Array, finder: "Finder", model: ModelSettings) -> Like:
    from agent_node.objects.naming import Words
    from grounding_node.detectors.local.glossary import glossary_of

    if not (finder.embeds and finder.verifier):
        raise InputError("--like needs an OWL model for model.name, and a model.verifier")
    words = Words(glossary_of(model.name, model.verifier, ()))
    boxes = [
        one
        for one in finder.look([bgr], [], 0)
        if one.embedding is not None
        if next(iter(words.names(one.embedding, np.empty(0)))) not in words.not_things
    ]
    box = (0.0, 0.0, float(bgr.shape[1]), float(bgr.shape[0]))
    by_detector: Array = np.empty(0)
    if (subject := _subject(boxes, bgr)) and subject.embedding is not None:
        box, by_detector = subject.box, subject.embedding
    crop = finder.verifier.embed(bgr, box)
    names = [name for name in words.names(by_detector, crop) if name not in words.not_things]
    if not names:
        raise InputError("--like: the photo shows no thing: put the one meant in its middle")
    return Like(noun=names[0], crop=pack(crop), models=words.models)


def _subject(boxes: Sequence["Proposal"], bgr: Array) -> "Proposal | None":
    """Whoever took the photo made it large, and put it in the middle."""

    def prominence(one: "Proposal") -> float:
        low, high = np.reshape(one.box, (2, 2)) / bgr.shape[1::-1]
        central = np.exp(-np.sum(((low + high) / 2 - 0.5) ** 2) / (2 * _OFF_CENTRE**2))
        return float(np.sqrt(np.prod(high - low)) * central / (1 + np.exp(-one.objectness)))

    return max(boxes, key=prominence, default=None)
