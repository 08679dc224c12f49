"""What a mission brings back: the answer to a question, and photos. And what it asks."""

import base64
from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from sightline.geometry import Point3, Pose
from sightline.record_base import Part

PHOTOS = "photos"  # their folder, in a run folder


class OrientedBox(Part):
    """Upright, in the map frame."""

    centre: Point3
    size: Point3
    heading: float  # of its first side


class Found(Part):
    object: OrientedBox


class Counted(Part):
    count: int
    objects: tuple[OrientedBox, ...] = ()


class YesOrNo(Part):
    yes: bool


class Mentioned(Part):
    """A thing that an answer in words is about."""

    noun: str
    position: Point3
    belief: float
    age_s: float | None = None  # none if this mission saw it


class Told(Part):
    """An answer in words."""

    text: str
    objects: tuple[Mentioned, ...] = ()


Finding = Found | Counted | YesOrNo | Told  # the answer to a question


class Photo(Part):
    """A picture for people."""

    of: str  # "the printer"
    leg: int = 1
    file: str = ""  # in the run folder
    position: Point3 | None = None  # of the thing
    taken_from: Pose | None = None
    thing: str = ""  # its id, if this is the small picture that a place keeps of it
    age_s: float | None = None  # of one that an earlier mission took
    jpeg: str = Field("", repr=False)  # in base 64; `run.json` has only the file

    @property
    def data(self) -> bytes:
        """The JPEG file's bytes."""
        return base64.b64decode(self.jpeg)


class Question(Part):
    """The robot asks its sender which of two things is meant."""

    id: str
    text: str
    leg: int
    options: tuple[Photo, ...]  # each one's `of` says where it is. It may lack its picture.
    wait_s: float  # for an answer, from when it was asked


Pick = Literal[1, 2] | None  # one of a question's options, or neither


def photo_file(number: int) -> str:
    return f"{PHOTOS}/{number}.jpg"


def filed(photos: Iterable[Photo]) -> tuple[Photo, ...]:
    """Each with the name of its file."""
    numbered = enumerate(photos, start=1)
    return tuple(photo.model_copy(update={"file": photo_file(n)}) for n, photo in numbered)
