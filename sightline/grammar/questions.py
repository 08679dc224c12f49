"""Reads a question: "find", "how many" and "is there", and a phrase on its own."""

import re

from sightline.grammar import patterns
from sightline.grammar.cursor import Cursor
from sightline.grammar.errors import ParseError, UnsupportedError
from sightline.grammar.phrases import PhraseReader
from sightline.grammar.recall import read_recall
from sightline.grammar.words import COLOURS, SIZES
from sightline.instruction import Constraint, Kind, Phrase

_POLITE = rf"({patterns.COURTESY}|,|tell me|do you know)"
_OPENINGS: tuple[tuple[Kind, str], ...] = (
    ("count", r"how many( of)?|count( up)?( (how many|the number of|all( of)?))?"),
    ("count", r"what('s| is) the (total )?number of|((get|give) (me|us)|do) a count of"),
    ("exists", r"(is|are) there|(do|can) you see|do we have|(if|whether) there (is|are)"),
    ("find", r"(search|hunt) for|point (out|to)|find me(?= \w)"),
)
_FINDS = r"find(?! (your|its) way )|locate|look for"
# Words at the end that narrow nothing.
_EVERYWHERE = re.compile(
    r"( (,|\.|please|in total|in all|altogether|here|anywhere|around|at all|for me|located"
    r"|in (here|(the|this) (whole )?(house|home|flat|apartment|building|place|scene))))*$"
)
# The verb of "how many chairs are there near the table".
_VERB = re.compile(
    r"(?P<thing>.+?)(?<! that)(?<! which) (?:(?P<have>have|has)|(?:are|is)(?: there)?"
    r"|there (?:are|is)|(?:do|can) (?:you (?:see|find|count)|we have))(?P<rest> .+)?"
)
_GOES_ON = rf"(\S+ )+?(and|then|[,.]) ({patterns.MOVE}|{patterns.AVOID}|{patterns.PHOTO}|then)"
_CLAUSE_WORD = re.compile(r"\b(that|which|whose)\b")


def read_question(cursor: Cursor) -> Constraint | None:
    """The sentence's one constraint, if it opens as a question. Otherwise the cursor stays."""
    if question := read_recall(cursor, lambda words: _subject(words, cursor)):
        return question
    while True:
        start = cursor.at
        if kind := next((kind for kind, opening in _OPENINGS if cursor.take(opening)), None):
            break
        if not cursor.take(_POLITE):
            cursor.at = 0
            return None
    if cursor.sees(_GOES_ON):  # then it is one clause of several
        cursor.at = 0
        return None
    words = _without_everywhere(cursor)
    phrase = _phrase(_without_verb(words) if kind == "count" else words, kind, cursor)
    text = cursor.said(start, len(cursor.words)).strip(" .,!")
    if phrase.is_room and kind != "find":
        raise UnsupportedError(f'cannot answer "{text}": only things are counted, and not rooms')
    return Constraint(kind=kind if phrase.is_thing else "goto", phrases=(phrase,), text=text)


def as_found(legs: list[Constraint], cursor: Cursor) -> list[Constraint]:
    """A lone leg to a thing is a question too, if it was said as "find the X" or just "the X"."""
    if len(legs) != 1 or legs[0].kind != "goto" or not legs[0].phrases[0].is_thing:
        return legs
    (leg,) = legs
    said, phrase = leg.text.lower(), leg.phrases[0].text.lower()
    bare = said == phrase and cursor.words[0] == "the" and "please" not in cursor.words
    goes_to_it = cursor.words.count("it") > phrase.split().count("it")
    if bare or (re.fullmatch(rf"({_FINDS}) {re.escape(phrase)}", said) and not goes_to_it):
        return [leg.model_copy(update={"kind": "find"})]
    return legs


def _subject(words: str, sentence: Cursor) -> Phrase:
    return _phrase(_without_everywhere(Cursor(words, sentence.names)), "find", sentence)


def _without_everywhere(cursor: Cursor) -> str:
    """The rest of the sentence. "In the flat" narrows nothing, unless "the flat" is a name."""
    rest = " ".join(["", *cursor.words[cursor.at :]])
    words = _EVERYWHERE.sub("", rest)
    place = re.search(r" in (the \w+)", rest[len(words) :])
    is_named = place and cursor.names and cursor.names.meant_by(place[1])
    return (words + place[0] if place and is_named else words).strip().replace(" _ ", "_")


def _without_verb(words: str) -> str:
    """Turn "chairs are near the table" into "chairs that are near the table"."""
    split = _VERB.fullmatch(words)
    if not split or _CLAUSE_WORD.search(split["thing"]):
        return words.removesuffix(" are there")
    if (split["rest"] or "").strip() in COLOURS | SIZES:
        return f"{split['rest']} {split['thing']}".strip()
    link = " that have" if split["have"] else " that are" if split["rest"] else ""
    return split["thing"] + link + (split["rest"] or "")


def _phrase(words: str, kind: Kind, sentence: Cursor) -> Phrase:
    if not words or re.search(
        r"\b(no(?![- ]go)|not|or|more|fewer|less|only|exactly|things|objects|items)\b", words
    ):
        raise sentence.stuck("ask about one kind of thing")
    cursor = Cursor(re.sub(r"\bin the room\b(?! \d)", "in this room", words), sentence.names)
    phrase = PhraseReader(cursor).target(joins=True, things=kind != "find")
    if not cursor.at_end:
        raise ParseError(f"{cursor.stuck()}: a question must be the whole sentence")
    return phrase
