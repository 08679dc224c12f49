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


class ReplyForm(NamedTuple):
    """Which parts of a reply can say anything. Each of the others would cost time to write."""

    anchors: bool = True
    matches_phrase: bool = True
    way: bool = True  # with `here`, which tells a later call where not to send the robot
    sightings: bool = True
    survey: bool = False

    @classmethod
    def of(cls, request: GroundingRequest) -> "ReplyForm":
        has_words = any(one.name != one.noun for one in (*request.candidates, *request.anchors))
        return cls(
            bool(request.anchors), has_words, request.way, bool(request.later), request.survey
        )

    @property
    def fields(self) -> list[str]:
        asked = {"here": self.way, "candidates": True, "anchors": self.anchors, "way": self.way}
        asked |= {"sightings": self.sightings, "others": self.survey, "room": self.survey}
        return [field for field, is_asked in asked.items() if is_asked]


def reply_schema(box_key: str, form: ReplyForm) -> Schema:
    box = {**_list({"type": "number"}), "minItems": 4, "maxItems": 4}
    place = {"image_index": _INTEGER, box_key: box}
    verdict = {"matches_phrase": _or_null({"type": "boolean"})} if form.matches_phrase else {}
    found = _list(_object(name=_TEXT, **place, **verdict))
    maybe = {key: _or_null(value) for key, value in place.items()}
    every = {
        "here": _TEXT,
        "candidates": found,
        "anchors": found,
        "way": _or_null(_object(**place)),
        "sightings": _list(_object(step=_INTEGER, name=_TEXT, what=_TEXT, **maybe)),
        "others": _list(_object(name=_TEXT, **place)),
        "room": _TEXT,
    }
    return _object(**{field: every[field] for field in form.fields})


def crop_schema() -> Schema:
    return _object(crops=_list(_object(crop_index=_INTEGER, what=_TEXT, fits={"type": "boolean"})))


def judgement_schema(answers: Iterable[str]) -> Schema:
    return _object(seen=_TEXT, answer={**_TEXT, "enum": list(answers)})


def parse_schema() -> Schema:
    return _object(english=_TEXT, problem=_TEXT)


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
