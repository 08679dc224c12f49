"""What every structured record is built on: it is frozen, and has a format version."""

import json
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from sightline.errors import InputError

FORMAT_VERSION = 1

R = TypeVar("R", bound="Record")


class Part(BaseModel):
    """A piece of a record."""

    model_config = ConfigDict(frozen=True, protected_namespaces=())  # some fields begin `model_`


class Record(Part):
    version: int = FORMAT_VERSION

    @classmethod
    def from_json(cls: type[R], text: str | bytes) -> R:
        """Read a record, and refuse one from a newer release before judging its fields."""
        try:
            fields = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"a {cls.__name__} record is not JSON: {error}") from None
        version = fields.get("version") if isinstance(fields, dict) else None
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise InputError(
                f"a {cls.__name__} record has format version {version}, and this Sightline "
                f"reads up to {FORMAT_VERSION}: upgrade Sightline"
            )
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(str(part) for part in first["loc"])
            raise InputError(f"a {cls.__name__} record is bad: {where}: {first['msg']}") from None
