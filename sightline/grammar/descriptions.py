"""Reads a sentence that only says which thing is meant: "pick out the bin by the door"."""

from sightline.grammar import patterns
from sightline.grammar.cursor import Cursor
from sightline.grammar.errors import ParseError, UnsupportedError
from sightline.grammar.nouns import is_surely_a_name
from sightline.grammar.phrases import PhraseReader
from sightline.grammar.remarks import is_a_hazard
from sightline.instruction import Constraint, Phrase, Relation
from sightline.language.read_back import phrase_words

_CHOOSE = (
    r"(pick|single|point|seek|mark) out|select|choose|identify|indicate|highlight|spot|mark|detect"
    r"|(click|zoom in|focus|settle|decide) on|click|opt for|go (with|for)|point (to|at)"
    r"|pick(?!( \S+)*(?<!higher)(?<!highest) up )"
)
_WHICH = r"which(?! (one|of|room|way|direction) )(?= (\S+ ){1,4}is )"
_SEEK = rf"find( me)?|locate|(look|search|hunt) for|{_WHICH}"
_CHOOSE_IT = rf"({_CHOOSE}|{_SEEK}) (it|(that|this) one)"
_THING = r"(one|object|item|thing|target|answer)"
_POINTS = (
    r"it('?s| is| will be| would be)|(this|that)('s| is)|there('s| is)"
    r"|(you|i|we)('re|'m| are| am) (after|(looking|searching) for|thinking of)|looking for"
    r"|i (mean|meant)|you want|(i|we) (need|want)(?= the )"
    rf"|the ((correct|right|target) {_THING}|{_THING}( that)? {patterns.WANTED}|target|answer) is"
)
_STANDING = r"(when|while|if|as)( you('re| are)?)?( stand(ing)?( and)?)?|standing( and)?"
_FACING = (
    rf"(({_STANDING}) )?((directly )?facing|(?<=you )face|look(ing)?( straight)? (at|toward))"
    r"( the front of)?"
)
_AMONG = r"(out )?of|among(st)?|between|there are|you( will|'ll)? see"
_IDLE = rf"(?!({_POINTS}|{_AMONG}) )({patterns.COURTESY}|[,.])"


def is_chosen(cursor: Cursor) -> bool:
    """Whether it opens with a verb of choosing, so that it can be nothing but a description."""
    start = cursor.at
    while cursor.take(_IDLE):
        pass
    chosen, cursor.at = cursor.sees(_CHOOSE), start
    return chosen


def asks_which(cursor: Cursor) -> bool:
    """As "Which chair is nearest the door?" does."""
    cursor.at = 0
    return cursor.sees(_WHICH)


def read_description(cursor: Cursor) -> Constraint:
    """The whole sentence, as a `find`."""
    reader = PhraseReader(cursor, describing=True)
    while cursor.take(_IDLE):
        pass
    view = _read_view(cursor, reader)
    group = _read_group(cursor, reader)
    view = view or _read_view(cursor, reader if group is None else PhraseReader(cursor))
    start, asked = cursor.at, cursor.take(rf"{_CHOOSE}|{_SEEK}")
    pointed = asked or cursor.take(_POINTS) or cursor.sees(r"the|an?|this|\w+(er|est) of") or view
    if not (pointed or is_surely_a_name(cursor)):
        raise cursor.stuck()
    phrase = reader.target(joins=True)
    if group:
        if phrase.noun != group.noun or phrase.plural:
            raise cursor.stuck("this is not one of them", start)
        phrase = _one_of(group, phrase)
    view, again = view or _read_view(cursor, reader), ""
    while cursor.take(_IDLE) or (again := cursor.take(_CHOOSE_IT)):
        asked = asked or again
    if not cursor.at_end:
        raise cursor.stuck()
    if not (asked or _tells_which(phrase, cursor.words[start])):
        raise cursor.stuck('this may be a remark: say "find", or "go to"', start)
    if view and view.noun != phrase.noun and view.noun not in (p.noun for p in phrase.walk()):
        facing = Relation(kind="facing", anchors=(view,))
        phrase = phrase.model_copy(update={"relations": (*phrase.relations, facing)})
    text = cursor.said(0, len(cursor.words)).strip(" .,!")
    return Constraint(kind="find" if phrase.is_thing else "goto", phrases=(phrase,), text=text)


def as_a_description(cursor: Cursor) -> Constraint | None:
    """For a sentence that is no order."""
    cursor.at = 0
    try:
        return read_description(cursor)
    except UnsupportedError:
        raise
    except ParseError:
        return None


def _read_view(cursor: Cursor, reader: PhraseReader) -> Phrase | None:
    """The window of "facing the window, ...", which says what left and right are."""
    if not cursor.take(rf"(, )?({_FACING})"):
        return None
    view = reader.target()
    cursor.take(r"(from the front )?[,.]")
    return view


def _read_group(cursor: Cursor, reader: PhraseReader) -> Phrase | None:
    """The lamps of "There are two lamps by the bed. Pick the taller one"."""
    start = cursor.at
    cursor.take(_AMONG)
    if not cursor.sees(rf"(the |these )?({patterns.COUNT}|several) ([^\s,.]+ )+[,.] \w+"):
        cursor.at = start
        return None
    cursor.take("several")
    group = reader.group()
    is_ranked = group.picks or group.from_robot or any(r.is_superlative for r in group.relations)
    if is_ranked or not group.plural or not cursor.take("[,.]"):
        raise cursor.stuck(start=start)
    while cursor.take(_IDLE):
        pass
    return group


def _one_of(group: Phrase, one: Phrase) -> Phrase:
    """All that was said of the group is true of it too."""
    merged = {
        "attributes": tuple(dict.fromkeys([*one.attributes, *group.attributes])),
        "relations": (*group.relations, *one.relations),
        "qualifier": f"{group.qualifier} {one.qualifier}".strip(),
        "room": one.room or group.room,
    }
    phrase = one.model_copy(update=merged)
    return phrase.model_copy(update={"text": phrase_words(phrase)})


def _tells_which(phrase: Phrase, first_word: str) -> bool:
    """With no verb, "stairs on the left" and "there's a box ahead" are warnings."""
    is_definite = phrase.text.lower().startswith(("the ", "this ")) and first_word != "there"
    by_the_robot = phrase.spots and not (is_definite or phrase.relations)
    said = phrase.relations or phrase.picks or phrase.attributes or phrase.qualifier or phrase.room
    is_plain = phrase.is_thing and not (is_a_hazard(phrase) or by_the_robot or phrase.plural)
    return is_plain and bool(said or is_definite)
