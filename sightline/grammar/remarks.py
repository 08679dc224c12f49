"""Tells a warning or a remark from a leg: "Stairs on the left." is nowhere to go.

What may be either is refused.
"""

import re

from sightline.grammar import patterns, words
from sightline.grammar.cursor import Cursor
from sightline.grammar.joints import DEPENDENT, Clause
from sightline.instruction import Constraint, Phrase

_WHY = 'this may be a warning: say "avoid", or "then go to"'
_IN_TURN = {"then", "last", "first"}
_WARILY = r"\b(slowly|carefully|gently|safely|with (care|caution))\b"
VERBS = "|".join([patterns.MOVE, patterns.STOP, patterns.PASS, patterns.VISIT, patterns.TAKE])
# The rest of a list, up to the "and" before its last item.
_CLOSES_LIST = rf"(, (?!then )([^\s,.]+ )+?)*(, )?and(?! (then )?({VERBS}|{patterns.AVOID}) )"


def refuse_remark(cursor: Cursor, joints: set[str], last: Clause | None, start: int) -> None:
    """Before a clause: "you will pass the stairs", or "when you reach the stairs, be careful"."""
    forbids = cursor.sees(rf"{patterns.NOT}|{patterns.AVOID}")
    states = cursor.sees("(?<=you )are") or ("remark" in joints and last and not forbids)
    has = "remark" in joints and cursor.sees(patterns.DETERMINER)
    # "Past the stairs." may say where the last place is. "At the sofa, turn left" goes on.
    where = rf"(?!via|by way)({patterns.PAST}|{patterns.BETWEEN}|at)"
    hangs = last and "stop" in joints and cursor.sees(where) and not _goes_on(cursor)
    if has or ((states or hangs) and not joints & (_IN_TURN | DEPENDENT)):
        raise cursor.stuck("this may be a remark: give it as an order", start)
    if "caution" not in joints:
        return
    about_last = last and not last.keep_out and last.joints & (DEPENDENT | {"at"})
    if about_last or not (cursor.at_end or forbids or cursor.sees(rf"(?!\w+ing )({VERBS})")):
        raise cursor.stuck('say what to "avoid"', start)


def refuse_advice(cursor: Cursor, clause: Clause, last: Clause | None, start: int) -> None:
    """After a leg's preposition: "go slowly near the stairs" says how to drive, and not where."""
    while start and re.fullmatch(_WARILY, cursor.words[start - 1]):
        start -= 1
    lead = " ".join(cursor.words[start : cursor.at])
    arrived = last is not None and not last.keep_out and not clause.joints & _IN_TURN
    where = rf"\b({patterns.NEAR}|{patterns.PAST}|{patterns.THROUGH}|at)$"
    if arrived and clause.verb != "stop" and re.search(_WARILY, lead) and re.search(where, lead):
        raise cursor.stuck(_WHY, start)


def refuse_warning(cursor: Cursor, leg: Constraint, start: int) -> None:
    """After a noun that opens the sentence: "Stairs!", or "Table ahead, then the sofa"."""
    phrase = leg.phrases[0]
    called_out = not _is_determined(phrase) and (is_a_hazard(phrase) or _is_placed(phrase))
    goes_on = cursor.sees(r"(, )?(but|and the|, the)|, the")
    if called_out or (goes_on and (is_a_hazard(phrase) or phrase.qualifier or phrase.spots)):
        raise cursor.stuck(_WHY, start)


def refuse_aside(
    cursor: Cursor, item: Constraint, joints: set[str], last: Clause, start: int
) -> None:
    """After a noun with no verb of its own. It is a leg only after "then", or in a plain list."""
    phrase, mark = item.phrases[0], cursor.mark_before(start)
    if joints & (DEPENDENT | {"then"}):
        return
    if joints & _IN_TURN:
        listed = True
    elif "stop" in joints:
        listed = last.announces_list and mark not in (".", "!", "?")
    elif "and" in joints:
        listed = True
    else:
        closed = last.announces_list or cursor.sees(_CLOSES_LIST)
        listed = mark == "," and closed and not (phrase.qualifier or phrase.spots)
    plain = _is_determined(phrase) or not (is_a_hazard(phrase) or _is_placed(phrase))
    if not (listed and plain):
        raise cursor.stuck(_WHY, start)


def is_a_hazard(phrase: Phrase) -> bool:
    *before, head = (*phrase.attributes, *phrase.noun.split())
    return head in words.HAZARDS or not words.ALARMING.isdisjoint(before)


def _goes_on(cursor: Cursor) -> bool:
    """Whether a verb, or another place, comes before the sentence ends."""
    return cursor.sees(rf"([^\s.]+ )+?({VERBS}|turn|to|into)")


def _is_determined(phrase: Phrase) -> bool:
    return bool(re.match(rf"({patterns.DETERMINER}) ", phrase.text.lower()))


def _is_placed(phrase: Phrase) -> bool:
    """As things are in a warning: "table ahead", "boxes near the door"."""
    many = phrase.plural and (phrase.relations or phrase.room)
    return bool(phrase.qualifier or phrase.spots or many)
