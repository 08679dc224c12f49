"""Reads the legs that aim the camera: "take a photo of", "check every" and "face"."""

from typing import Any

from sightline.grammar import patterns
from sightline.grammar.cursor import Cursor
from sightline.grammar.phrases import PhraseReader
from sightline.instruction import Constraint, Phrase
from sightline.language.plurals import ALWAYS_PLURAL

_NO_SUBJECT = (
    r"(from )?(here|there|where you are)|of (what('s| is) (ahead|in front of you)"
    r"|what you (can )?see|the view|your surroundings)"
)
_OF_THE_LAST = r"it|that|them|each( one| of them)?|every one( of them)?"
_ENDS = rf"(?= ($|({patterns.JOINT_WORDS}|for me|{patterns.AVOID}|{patterns.NOT}) ))"
_NEXT_ITEM = r"(, and|and|,)( (one )?of)?(?= (the|every|each) )"
_PHOTO_OF_EACH = rf"(, )?(and )?({patterns.PHOTO}) of (each( one| of them)?|them){_ENDS}"


def read_sight(cursor: Cursor, phrases: PhraseReader, last: Phrase | None) -> list[Constraint]:
    """`last` is what "it" would mean. If there are no legs, the cursor stays."""
    start = cursor.at
    if not cursor.sees(patterns.INSPECT) and cursor.take(patterns.FACE):
        return [read_faced(cursor, phrases, last, start)]
    if cursor.take(patterns.PHOTO):
        if cursor.take(_NO_SUBJECT) or not cursor.take("of"):
            return [Constraint(kind="photograph", phrases=(), text=cursor.said(start))]
    elif not cursor.take(patterns.INSPECT):
        return []
    legs = [_photograph(cursor, phrases, last, start)]
    while cursor.take(_NEXT_ITEM):
        legs.append(_photograph(cursor, phrases, last, cursor.at))
    return legs


def read_faced(
    cursor: Cursor, phrases: PhraseReader, last: Phrase | None, start: int
) -> Constraint:
    """To face "the cabinets" is to face any of them."""
    if cursor.sees(patterns.EVERY):
        raise cursor.stuck("the robot can face only one thing", start)
    part = cursor.take(patterns.ANY_SIDE)
    phrase, several = _subject(cursor, phrases, last)
    if part and not phrase.is_thing:
        raise cursor.stuck("this names a part of a room", start)
    if several:
        phrase = phrase.model_copy(update={"indefinite": True})
    return Constraint(kind="face", phrases=(phrase,), text=cursor.said(start))


def _photograph(
    cursor: Cursor, phrases: PhraseReader, last: Phrase | None, start: int
) -> Constraint:
    phrase, each = _subject(cursor, phrases, last)
    if each and not phrase.is_thing:
        raise cursor.stuck("name the rooms one by one", start)
    fields: dict[str, Any] = {"each": "all"} if each else {}
    cursor.take(rf"(, )?({patterns.IN_TURN})")
    cursor.take(_PHOTO_OF_EACH)
    return Constraint(kind="photograph", phrases=(phrase,), text=cursor.said(start), **fields)


def _subject(cursor: Cursor, phrases: PhraseReader, last: Phrase | None) -> tuple[Phrase, bool]:
    """And whether every such thing is meant."""
    start = cursor.at
    if cursor.take(rf"({_OF_THE_LAST}){_ENDS}"):
        if last is None:
            raise cursor.stuck("nothing says what that is", start)
        return last, is_several(last)
    if cursor.sees("your"):
        raise cursor.stuck("the robot cannot see itself", start)
    every = bool(cursor.take(patterns.EVERY))
    phrase = phrases.target(things=every)
    if every:
        phrase = phrase.model_copy(update={"plural": True})
    return phrase, every or is_several(phrase)


def is_several(phrase: Phrase) -> bool:
    """As "the windows" are, and "the stairs" and a user's name are not."""
    one = phrase.is_named or phrase.noun.rpartition(" ")[2] in ALWAYS_PLURAL
    return phrase.plural and not one
