"""A look that went in several requests, or whose pictures were miscounted, as one reply."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from grounding_node.vlm.boxes import BoxError, four_numbers
from grounding_node.vlm.reply import POINTERS, box_of, entries_of, rooms_in, whole

Fields = dict[str, Any]

_LISTS = ("candidates", "anchors", "sightings", "others")
_NO_PICTURE = -1


class ReplyPart(NamedTuple):
    fields: Fields  # of the reply to one request
    pictures: Sequence[int]  # the look's own `image_index` of each picture in that request
    first: int  # what the model called the first of them


def numbers_used(fields: Fields, pictures: int) -> Counter[int]:
    """How many boxes a reply has under each number that could be a picture's, from 0 or from 1."""
    numbers: Counter[int] = Counter()
    for entry in (entry for key in (*_LISTS, *POINTERS) for entry in entries_of(fields, key)):
        try:
            four_numbers(box_of(entry))
        except BoxError:
            continue
        number = whole(entry.get("image_index"))
        if number is not None and 0 <= number <= pictures:
            numbers[number] += 1
    return numbers


def is_whole(parts: Sequence[ReplyPart]) -> bool:
    """Whether the one reply can be read just as the server sent it."""
    part, *more = parts
    return not (more or part.first) and list(part.pictures) == list(range(len(part.pictures)))


def joined(parts: Sequence[ReplyPart]) -> Fields:
    """With each box under the look's own `image_index`."""
    fields: Fields = {key: [] for key in (*_LISTS, *POINTERS, "total")}
    for part in parts:
        for key, entries in fields.items():
            entries += [_renumbered(entry, part) for entry in entries_of(part.fields, key)]
    fields["here"] = [room for part in parts for room in rooms_in(part.fields)]
    fields["room"] = parts[-1].fields.get("room")
    return fields


def _renumbered(entry: Fields, part: ReplyPart) -> Fields:
    number = whole(entry.get("image_index"))
    if len(part.pictures) == 1 and number in (None, 0, 1):
        return entry | {"image_index": part.pictures[0]}
    if number is None:
        return entry
    known = dict(enumerate(part.pictures, start=part.first))
    return entry | {"image_index": known.get(number, _NO_PICTURE)}
