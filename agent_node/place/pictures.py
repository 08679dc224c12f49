"""Gives an answer from memory its pictures. A mission is not given them, so no bag holds them."""

from collections.abc import Iterable, Sequence

from sightline.findings import Photo, filed
from sightline.place import Picture
from sightline.records import Status


def with_its_crops(status: Status, crops: Sequence[Picture]) -> Status:
    if question := status.question:
        question = question.model_copy(update={"options": _pictured(question.options, crops)})
    photos = with_crops(status.photos, crops)
    return status.model_copy(update={"photos": photos, "question": question})


def with_crops(photos: Iterable[Photo], crops: Iterable[Picture]) -> tuple[Photo, ...]:
    """Each photo that lacks its picture gets the best of its thing's, or is left out."""
    return filed(photo for photo in _pictured(photos, crops) if photo.jpeg)


def _pictured(photos: Iterable[Photo], crops: Iterable[Picture]) -> tuple[Photo, ...]:
    best: dict[str, str] = {}
    for crop in crops:
        best.setdefault(crop.thing, crop.jpeg)
    return tuple(p.model_copy(update={"jpeg": p.jpeg or best.get(p.thing, "")}) for p in photos)
