"""What a local detector makes of a box, and of a word, so that the two can be matched later."""

import base64
from typing import Annotated

import numpy as np
from pydantic import AfterValidator

from sightline.geometry import Array
from sightline.pixel_boxes import PixelBox
from sightline.record_base import Part

IN_THE_PHOTO = "in the photo"  # the words of a sentence that a `Like` is about

_LARGEST_BYTE = 127
_SCALE_BYTES = 4


def pack(vector: Array) -> str:
    """Base 64 of one float32 scale, then a signed byte for each number. Nothing gives ""."""
    if not vector.any():
        return ""
    scale = np.array(np.abs(vector).max() / _LARGEST_BYTE, "<f4")
    steps = np.rint(vector / scale).astype(np.int8)
    return base64.b64encode(scale.tobytes() + steps.tobytes()).decode()


def unpack(text: str) -> Array:
    data = base64.b64decode(text or "AAAAAA==", validate=True)
    scale = np.frombuffer(data, "<f4", 1)
    return np.asarray(scale * np.frombuffer(data, np.int8, offset=_SCALE_BYTES))


def _readable(text: str) -> str:
    if not np.isfinite(unpack(text)).all():
        raise ValueError("an embedding's scale is not a number")
    return text


Embedding = Annotated[str, AfterValidator(_readable)]


class Appearance(Part):
    """The product of a box's embedding with a word's is that word's logit for the box."""

    box: Embedding = ""  # by the network that proposes boxes
    crop: Embedding = ""  # by the verifier, if it saw the crop


class Unnamed(Part):
    """A box round something, whatever it may be."""

    image_index: int
    box: PixelBox
    objectness: float  # a logit
    appearance: Appearance


class Quality(Part):
    """A colour or a material, and the others of its kind, each said of one noun."""

    meant: tuple[Embedding, ...]
    rivals: tuple[Embedding, ...]


class Glossary(Part):
    """The words' side of the match."""

    models: str  # embeddings of other models cannot be compared with these
    rivals: dict[str, Appearance]  # the everyday nouns, which compete for every thing
    not_things: tuple[str, ...] = ()  # those of them that name a background or a part
    nouns: dict[str, Appearance] = {}  # noqa: RUF012  (others, that were asked for)
    qualities: dict[str, tuple[Quality, ...]] = {}  # noqa: RUF012  (by names such as "red chair")


class Like(Part):
    """The subject of a photo that is given as the goal."""

    noun: str
    crop: Embedding
    models: str  # as a glossary's
