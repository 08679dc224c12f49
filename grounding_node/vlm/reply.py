"""Validates a grounding reply. A bad entry is repaired or dropped, and the rest is used.

A reply can only put boxes on names that the request asked for, and in a survey on plain nouns.
Nothing else in it is acted on.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from grounding_node.vlm.boxes import (
    BoxError,
    MisplacedError,
    PictureSizes,
    four_numbers,
    is_several,
    to_pixels,
)
from grounding_node.vlm.find_json import ReplyError, find_json, plain
from sightline.language.labels import label_fits
from sightline.language.nouns import is_background, said_noun
from sightline.language.rooms import ANY_ROOM, room_kind
from sightline.model_records import TextVerdict, Total
from sightline.pixel_boxes import area
from sightline.records import GroundingRequest, PixelBox, Wanted
from sightline.settings.model import ModelSettings

MAX_ENTRIES = 1000  # read from each list
MAX_BOXES_OF_A_NAME = 100  # in one picture
MAX_BOXES = 600
MAX_NOTES = 20
MAX_OTHERS = 16  # in one picture
MAX_NOUN_CHARACTERS = 40
MAX_ROOMS = 6  # in `here`

Role = Literal["candidate", "anchor", "sighting", "way", "closer", "other", "unnamed"]
POINTERS: tuple[Role, ...] = ("way", "closer")  # each is one box, with no name

_BOX_KEYS = ("box_2d", "bbox_2d", "bbox", "box")
_LISTS: dict[str, Role] = {"candidates": "candidate", "anchors": "anchor", "sightings": "sighting"}


class BoxInPicture(NamedTuple):
    image_index: int
    box: PixelBox


@dataclass(frozen=True)
class ReplyEntry:
    role: Role
    name: str
    place: BoxInPicture | None  # only a sighting may have none
    matches_phrase: bool | None = None
    step: int = 0
    what: str = ""
    score: float | None = None
    sure: bool | None = None
    of_text: TextVerdict | None = None


class GroundingReply(NamedTuple):
    here: tuple[str, ...]
    entries: list[ReplyEntry]
    notes: tuple[str, ...]
    room: str = ""
    total: Total | None = None


def reply_fields(text: str) -> dict[str, Any]:
    """The reply's object. Bare boxes, as models are trained to give them, count as candidates."""
    value = find_json(text)
    if isinstance(value, list) and len(value) == 1 and _is_reply(value[0]):
        value = value[0]
    boxes = value if isinstance(value, list) else [value]
    if _is_reply(value):
        fields = dict(value)
    elif all(isinstance(one, dict) and box_of(one) is not None for one in boxes):
        fields = {"candidates": boxes}
    else:
        raise ReplyError("the reply is JSON, but not in the form that was asked for")
    _refuse_stray_boxes(fields)
    return fields


def entries_of(fields: Mapping[str, Any], key: str) -> Iterator[dict[str, Any]]:
    value = fields.get(key)
    return (one for one in (value if isinstance(value, list) else [value]) if isinstance(one, dict))


def _refuse_stray_boxes(fields: dict[str, Any]) -> None:
    """A box that was passed over would count as a thing that is not there."""
    read = {id(one) for key in (*_LISTS, *POINTERS, "others") for one in entries_of(fields, key)}
    parts: list[Any] = [fields]
    while parts:
        part = parts.pop()
        if isinstance(part, list):
            parts += part
        elif isinstance(part, dict):
            if (box := box_of(part)) and (id(part) not in read or is_several(box)):
                raise ReplyError("the reply has boxes that are not in the form that was asked for")
            parts += [one for key, one in part.items() if key not in _BOX_KEYS]


def rooms_in(fields: Mapping[str, Any]) -> tuple[str, ...]:
    """Its `here`, which a model may give as one description, or as one for each room."""
    here = fields.get("here")
    said = map(plain, here[:MAX_ENTRIES] if isinstance(here, list) else [here])
    return tuple(dict.fromkeys(filter(None, said)))[:MAX_ROOMS]


def box_of(fields: Mapping[str, Any]) -> Any:
    return next((fields[key] for key in _BOX_KEYS if fields.get(key) is not None), None)


def read_reply(
    text: str,
    request: GroundingRequest,
    frames: Mapping[int, PictureSizes],
    settings: ModelSettings,
) -> GroundingReply:
    """`frames` has each picture of the request, by `image_index`. Raises `ReplyError`."""
    return _ReplyReader(request, frames, settings).read(reply_fields(text))


class _ReplyReader:
    def __init__(
        self, request: GroundingRequest, frames: Mapping[int, PictureSizes], settings: ModelSettings
    ) -> None:
        self._request, self._frames, self._settings = request, frames, settings
        self._notes: Counter[str] = Counter()
        self._subject = ""  # the entry that a note is about
        self._lost: dict[str, str] = {}  # why, for each name that has a box and no place for it

    def read(self, fields: dict[str, Any]) -> GroundingReply:
        entries: list[ReplyEntry] = []
        for key, role in _LISTS.items():
            for raw in self._listed(key, fields.get(key)):
                entries += self._entry(role, raw)
        if name := min(self._lost.keys() - {entry.name for entry in entries}, default=""):
            # With its only box dropped, the thing would count as sought and not there.
            raise ReplyError(f'the box of the "{name}" cannot be used: {self._lost[name]}')
        entries, room = self._thinned(entries), ""
        for role in POINTERS:
            said = self._listed(role, fields.get(role))
            entries += [entry for raw in said for entry in self._entry(role, raw)][:1]
        if self._request.survey:
            entries, room = entries + self._others(fields.get("others")), _room(fields.get("room"))
        notes = [note + (f" ({n} times)" if n > 1 else "") for note, n in self._notes.items()]
        if len(notes) > MAX_NOTES:
            notes[MAX_NOTES:] = [f"and {len(notes) - MAX_NOTES} more notes"]
        return GroundingReply(rooms_in(fields), entries, tuple(notes), room, self._total(fields))

    def _total(self, fields: Mapping[str, Any]) -> Total | None:
        for said in entries_of(fields, "total") if self._request.total else ():
            index, count = whole(said.get("image_index")), whole(said.get("count"))
            if index is not None and index in self._frames and count is not None and count > 0:
                return Total(image_index=index, count=count)
        return None

    def _others(self, value: object) -> list[ReplyEntry]:
        """The largest in each picture. They have a limit of their own, and crowd nothing out."""
        said = [one for raw in self._listed("others", value) for one in self._entry("other", raw)]
        pictures: dict[int, list[ReplyEntry]] = {}
        for entry in sorted(dict.fromkeys(said), key=_largest_first):
            pictures.setdefault(entry.place.image_index if entry.place else 0, []).append(entry)
        return [entry for entries in pictures.values() for entry in entries[:MAX_OTHERS]]

    def _listed(self, key: str, value: object) -> list[Any]:
        if not value:
            return []
        if not isinstance(value, list):
            return [value]
        if len(value) > MAX_ENTRIES:
            self._notes[f"dropped {len(value) - MAX_ENTRIES} {key}: too many entries"] += 1
        return value[:MAX_ENTRIES]

    def _entry(self, role: Role, raw: object) -> list[ReplyEntry]:
        fields = raw if isinstance(raw, dict) else {}
        said = plain(fields.get("name") or fields.get("label"), limit=2000)
        self._subject = f'{role} "{said[:60]}"' if said else role
        try:
            if not isinstance(raw, dict):
                raise BoxError("it is not an object")
            if role in POINTERS:
                return [ReplyEntry(role, "", self._place(fields))]
            if role == "sighting":
                return [self._sighting(said, fields)]
            if role == "other":
                return [ReplyEntry(role, _noun(said), self._place(fields), score=_score(fields))]
            return self._found(role, said, fields)
        except BoxError as error:
            self._notes[f"dropped {self._subject}: {error}"] += 1
            return []

    def _repaired(self, how: str) -> None:
        self._notes[f"repaired {self._subject}: {how}"] += 1

    def _found(self, role: Role, said: str, fields: dict[str, Any]) -> list[ReplyEntry]:
        asked: dict[Role, Sequence[Wanted]] = {
            "candidate": self._request.candidates,
            "anchor": self._request.anchors,
        }
        if not said and len(asked[role]) == 1:
            said = asked[role][0].name
        try:
            place = self._place(fields)
        except MisplacedError as error:
            self._lost |= {one.name: str(error) for one in _named(said, asked[role], True)}
            raise
        for exactly in (True, False):
            for listed in sorted(asked, key=lambda other: other != role):
                names = _named(said, asked[listed], exactly)
                if names and not (exactly and listed == role):
                    self._repaired(f'taken for {listed} "{names[0].name}"')
                if names:
                    return [_instance(listed, one, place, fields) for one in names]
        raise BoxError("it was not asked for")

    def _sighting(self, said: str, fields: dict[str, Any]) -> ReplyEntry:
        step, what = whole(fields.get("step")), plain(fields.get("what"))
        later = next((one for one in self._request.later if one.step == step), None)
        if later is None:
            raise BoxError(f"step {step} is not a later step")
        if said:
            names = _named(said, later.wanted, True) or _named(said, later.wanted, False)
        else:
            names = _mentioned(what, later.wanted) or list(later.wanted if what else ())
        if not names:
            raise BoxError(f"step {step} does not name it")
        place = None
        if box_of(fields) is not None:
            try:
                place = self._place(fields)
            except BoxError as error:
                self._repaired(f"only its words are kept, as {error}")
        name, score = names[0].name, _score(fields)
        return ReplyEntry("sighting", name, place, step=later.step, what=what or name, score=score)

    def _place(self, fields: dict[str, Any]) -> BoxInPicture:
        numbers, index = four_numbers(box_of(fields)), whole(fields.get("image_index"))
        if fields.get("image_index") is None and len(self._frames) == 1:
            index = next(iter(self._frames))
        if index is None:
            raise MisplacedError("its image_index is not a whole number")
        if index not in self._frames:
            raise MisplacedError(f"image_index {index} does not exist")
        return BoxInPicture(
            index, to_pixels(numbers, self._frames[index], self._settings, self._repaired)
        )

    def _thinned(self, entries: list[ReplyEntry]) -> list[ReplyEntry]:
        """Drop repeats, and the smallest boxes of a flood. A flood of one name spares the rest."""
        unique = list(dict.fromkeys(entries))
        if len(unique) < len(entries):
            self._notes[f"dropped {len(entries) - len(unique)} entries: repeats"] += 1
        counts: Counter[object] = Counter()
        rank: dict[ReplyEntry, int] = {}
        for entry in sorted(unique, key=_largest_first):
            group = (entry.role, entry.step, entry.name, entry.place and entry.place.image_index)
            rank[entry] = counts[group]
            counts[group] += 1
        best = sorted(rank, key=rank.__getitem__)[:MAX_BOXES]
        kept = {entry for entry in best if rank[entry] < MAX_BOXES_OF_A_NAME}
        if len(kept) < len(unique):
            self._notes[f"dropped {len(unique) - len(kept)} entries: too many boxes"] += 1
        return [entry for entry in unique if entry in kept]


def _largest_first(entry: ReplyEntry) -> float:
    return -area(entry.place.box) if entry.place else 0.0


def _noun(said: str) -> str:
    if len(said) > MAX_NOUN_CHARACTERS or not any(map(str.isalpha, said)):
        raise BoxError("its name is not a noun")
    noun = said_noun(said)
    if is_background(noun):
        raise BoxError("it is not a thing")
    return noun


def _room(value: object) -> str:
    kind = room_kind(plain(value, limit=MAX_NOUN_CHARACTERS).rstrip("."))
    return kind if kind and kind != ANY_ROOM else ""


def _is_reply(value: object) -> bool:
    if not isinstance(value, dict):
        return False
    return any(isinstance(value.get(key), list | dict) for key in _LISTS) or "here" in value


def _named(said: str, wanted: Sequence[Wanted], exactly: bool) -> list[Wanted]:
    """What a model's word for a thing answers: "Chairs" answers "red chair" and "blue chair"."""
    if exactly:
        return [one for one in wanted if said.lower() in (one.name.lower(), one.text.lower())][:1]
    fits = [one for one in wanted if said and label_fits(said[:60], one.noun)]
    longest = max((len(one.noun) for one in fits), default=0)
    return [one for one in fits if len(one.noun) == longest]


def _mentioned(what: str, wanted: Sequence[Wanted]) -> list[Wanted]:
    """In order of mention, since a sighting names the thing before what it stands next to."""
    found = [(re.search(rf"\b{re.escape(one.noun)}", what.lower()), one) for one in wanted]
    places = [(match.start(), one) for match, one in found if match]
    return [one for _, one in sorted(places, key=lambda pair: pair[0])]


def whole(value: object) -> int | None:
    if isinstance(value, str) and re.fullmatch(r"[0-9]{1,6}", value.strip()):
        return int(value.strip())
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return int(value) if abs(value) < 10**6 and value == int(value) else None


def _verdict(value: object) -> bool | None:
    if isinstance(value, str):
        return {"true": True, "yes": True, "false": False, "no": False}.get(value.strip().lower())
    return value if isinstance(value, bool) else None


def _instance(
    role: Role, wanted: Wanted, place: BoxInPicture, said: Mapping[str, Any]
) -> ReplyEntry:
    """A verdict is kept only where it was asked for. Elsewhere it can only be about geometry."""
    of_words = _verdict(said.get("matches_phrase")) if wanted.name != wanted.noun else None
    holds = (
        _verdict(said.get("matches_text")) if wanted.has_clause and role == "candidate" else None
    )
    of_text = None if holds is None else TextVerdict(text=wanted.text, holds=holds)
    sure = _verdict(said.get("sure"))
    return ReplyEntry(
        role, wanted.name, place, of_words, score=_score(said), sure=sure, of_text=of_text
    )


def _score(fields: Mapping[str, Any]) -> float | None:
    value = fields.get("score")
    return value if isinstance(value, float) and 0 <= value <= 1 else None
