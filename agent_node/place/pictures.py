"""Gives an answer from memory its pictures. A mission is not given them, so no bag holds them."""

from collections.abc import Iterable

from sightline.findings import Photo, filed
from sightline.place import Picture


def with_crops(photos: Iterable[Photo], crops: Iterable[Picture]) -> tuple[Photo, ...]:
    """Each photo that lacks its picture gets the best of its thing's, or is left out."""
    best: dict[str, str] = {}
    for crop in crops:
        best.setdefault(crop.thing, crop.jpeg)
    whole = (p.model_copy(update={"jpeg": p.jpeg or best.get(p.thing, "")}) for p in photos)
    return filed(photo for photo in whole if photo.jpeg)
