"""JSON schemas for replies, in the subset that every enforcing server takes.

Every property is required, an optional one is a union with null, and there are no numeric bounds.
They vary with the fields asked for, and never with the nouns, since servers compile and cache them.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from sightline.records import GroundingRequest

Schema = dict[str, Any]

_TEXT = {"type": "string"}
_INTEGER = {"type": "integer"}
_BOOLEAN = {"type": "boolean"}


class ReplyForm(NamedTuple):
    """Which parts of a reply can say anything. Each of the others would cost time to write."""

    anchors: bool = True
    matches_phrase: bool = True
    way: bool = True  # with `closer`, and `here`, which tells a later call where not to go
    sightings: bool = True
    survey: bool = False
    matches_text: bool = True
    total: bool = True

    @classmethod
    def of(cls, request: GroundingRequest) -> "ReplyForm":
        has_words = any(one.name != one.noun for one in (*request.candidates, *request.anchors))
        return cls(
            anchors=bool(request.anchors),
            matches_phrase=has_words,
            way=request.way,
            sightings=bool(request.later),
            survey=request.survey,
            matches_text=any(one.has_clause for one in request.candidates),
            total=request.total,
        )

    @property
    def fields(self) -> list[str]:
        asked = {"here": self.way, "candidates": True, "anchors": self.anchors, "way": self.way}
        asked |= {"closer": self.way, "total": self.total}
        asked |= {"sightings": self.sightings, "others": self.survey, "room": self.survey}
        return [field for field, is_asked in asked.items() if is_asked]


def reply_schema(box_key: str, form: ReplyForm) -> Schema:
    box = {**_list({"type": "number"}), "minItems": 4, "maxItems": 4}
    place = {"image_index": _INTEGER, box_key: box}
    verdict = {"matches_phrase": _or_null(_BOOLEAN)} if form.matches_phrase else {}
    found = {"name": _TEXT, **place, "sure": _BOOLEAN, **verdict}
    of_text = {"matches_text": _or_null(_BOOLEAN)} if form.matches_text else {}
    maybe = {key: _or_null(value) for key, value in place.items()}
    every = {
        "here": _list(_TEXT),
        "candidates": _list(_object(**found, **of_text)),
        "anchors": _list(_object(**found)),
        "way": _or_null(_object(**place)),
        "closer": _or_null(_object(**place)),
        "total": _or_null(_object(image_index=_INTEGER, count=_INTEGER)),
        "sightings": _list(_object(step=_INTEGER, name=_TEXT, what=_TEXT, **maybe)),
        "others": _list(_object(name=_TEXT, **place)),
        "room": _TEXT,
    }
    return _object(**{field: every[field] for field in form.fields})


def crop_schema() -> Schema:
    return _object(crops=_list(_object(crop_index=_INTEGER, what=_TEXT, fits=_BOOLEAN)))


def judgement_schema(answers: Iterable[str]) -> Schema:
    return _object(seen=_TEXT, answer={**_TEXT, "enum": list(answers)})


def _object(**properties: Schema) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _list(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def _or_null(schema: Schema) -> Schema:
    return {"anyOf": [schema, {"type": "null"}]}
