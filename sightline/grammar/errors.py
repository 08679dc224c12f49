"""Why a sentence is refused."""

from sightline.errors import InputError


class ParseError(InputError):
    """The sentence cannot be read with confidence."""


class UnsupportedError(ParseError):
    """The sentence is past a limit, or is not an instruction. A model's reading cannot help."""
