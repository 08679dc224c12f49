"""A user's names for poses and regions, and finding them in a sentence."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from sightline.errors import InputError
from sightline.grammar import ParseError, parse
from sightline.grammar.interjections import interjection_in
from sightline.instruction import Constraint, Instruction, Phrase
from sightline.place import Name

_KINDS = ("goto", "find", "pass_near", "avoid_near")  # of the constraints that a name can settle
_LONGEST = 80
_STAND_IN = "xyzzy"  # then letters for the name's number: a noun that the grammar has never met


def name_key(name: str) -> str:
    """The same for "The Dock" and "dock"."""
    return " ".join(_plain(name).casefold().split()).removeprefix("the ")


def checked_name(words: str) -> str:
    """The name with plain spacing, or an InputError if no sentence could use it."""
    name = " ".join(words.split())
    if not (name.isprintable() and len(name) <= _LONGEST and any(map(str.isalnum, name))):
        raise InputError(f"{name!r:.90} is no name: it needs 1 to {_LONGEST} printable characters")
    try:
        legs = parse(name).legs
    except ParseError:
        return name
    # A ward may be called "emergency". Said alone it stops the robot, but one can go to it.
    alarm = legs[0].kind == "stop" and name_key(name) != "stop"
    if not (alarm or all(leg.phrases for leg in legs)):
        raise InputError(f'"{name}" cannot be a name, since it is an instruction')
    return name


def find_name(names: Iterable[Name], constraint: Constraint) -> Name | None:
    if constraint.kind not in _KINDS or len(constraint.phrases) != 1:
        return None
    key = name_key(constraint.phrases[0].text)
    return next((name for name in names if name_key(name.name) == key), None)


def mark_names(instruction: Instruction, names: Sequence[Name]) -> Instruction:
    """With each phrase that is a name marked as one, so that no model is asked for it."""

    def marked(constraint: Constraint) -> Constraint:
        if (name := find_name(names, constraint)) is None:
            return constraint
        phrase = Phrase(text=constraint.phrases[0].text, noun=name_key(name.name), is_named=True)
        kind = "goto" if constraint.kind == "find" else constraint.kind  # a name has no box
        return constraint.model_copy(update={"phrases": (phrase,), "kind": kind})

    parts = {"legs": instruction.legs, "keep_outs": instruction.keep_outs}
    return instruction.model_copy(update={k: tuple(map(marked, v)) for k, v in parts.items()})


def parse_with_names(text: str, names: Iterable[Name]) -> Instruction:
    """As `parse`, but a name is one place, whatever its words: "shipping and receiving"."""
    if interjection_in(text):  # no name hides a stop
        return parse(text)
    masked = _plain(text)
    meant: dict[str, str] = {}
    for name in sorted(names, key=lambda name: -len(name.name)):
        word = _STAND_IN + "".join(chr(ord("a") + int(digit)) for digit in f"{len(meant):03}")
        words = r"\s+".join(map(re.escape, name_key(name.name).split()))
        masked, count = re.subn(rf"(?i)(?<![\w'])(the\s+)?{words}(?![\w'])", f"the {word}", masked)
        if count:
            meant[word] = name.name
    try:
        read = parse(masked) if meant else None
    except ParseError:
        read = None
    if read:
        legs, keep_outs = ([_unmasked(c, meant) for c in cs] for cs in (read.legs, read.keep_outs))
        read = read.model_copy(update={"text": text, "legs": (*legs,), "keep_outs": (*keep_outs,)})
    # Anywhere else, a name's words are ordinary ones: "the kitchen table".
    return read if read and _STAND_IN not in read.model_dump_json() else parse(text)


def _unmasked(constraint: Constraint, meant: dict[str, str]) -> Constraint:
    word = name_key(constraint.phrases[0].text) if len(constraint.phrases) == 1 else ""
    if word not in meant or constraint.kind not in _KINDS:
        return constraint
    name = meant[word]
    phrase = Phrase(text=name, noun=name_key(name))
    text = constraint.text.replace(f"the {word}", name)
    return constraint.model_copy(update={"phrases": (phrase,), "text": text})


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("\u2019", "'")
