"""Reads a clause with no verb: "then to the door", "via the hall", or the next item of a list."""

import re

from sightline.grammar import patterns
from sightline.grammar.cursor import Cursor
from sightline.grammar.joints import DEPENDENT, Clause
from sightline.grammar.nouns import is_everyday, is_surely_a_name
from sightline.grammar.places import PlaceReader
from sightline.grammar.remarks import refuse_aside, refuse_warning
from sightline.instruction import Constraint

_VIA = r"via|by way of"
PASSING = rf"{patterns.PAST}|{patterns.THROUGH}|{patterns.BETWEEN}"
_TAKES_NO_LIST = ("leave", "turn", "step", "see")


def read_verbless(
    cursor: Cursor, places: PlaceReader, clauses: list[Clause], joints: set[str], negated: bool
) -> Clause | None:
    """A new clause, whose place may be still to read, or None for one more item of the last."""
    start, last = cursor.at, clauses[-1] if clauses else None
    if last and last.keep_out and joints and joints <= {"pause", "and", "or"}:
        if cursor.sees(r"to|toward|via") and cursor.words[start - 1] not in ("or", "nor"):
            raise cursor.stuck("this may be a destination or one more keep-out")
        route = places.preposition("move", keep_out=True)
        last.constraints.append(places.keep_out(route or "past", start, bare=not route))
        return None
    if negated or not _may_be_a_leg(cursor, last, joints):
        raise cursor.stuck()
    if cursor.take("from"):
        return Clause(joints | {"after"}, "visit", False, False, [])
    if cursor.sees(PASSING):
        return Clause(joints, "via", False, is_on_the_way(cursor, last, joints), [])
    if cursor.sees("at"):
        return Clause(joints | {"at"}, "stop", False, False, [])
    if cursor.sees(patterns.TO):
        return Clause(joints, "move", False, False, [])
    if last is None:
        return _bare_noun(cursor, places, joints)
    if last.verb in _TAKES_NO_LIST:
        raise cursor.stuck()
    return _next_item(cursor, places, clauses, joints)


def _may_be_a_leg(cursor: Cursor, last: Clause | None, joints: set[str]) -> bool:
    """Whether what comes next, with no verb, can only be a leg."""
    if last is None:
        return True
    if last.keep_out:
        return bool(joints & {"then", "last", "toward"}) and cursor.sees("to|toward")
    if last.constraints[-1].kind == "move" and not joints:
        return False  # "go two metres past the sofa" is measured from the sofa
    if last.verb == "turn" and not joints and cursor.sees(r"past|to|toward"):
        return False  # it may say where to turn, or what to face
    if cursor.sees(rf"{_VIA}|{patterns.THROUGH}|past|along|(?=by ){patterns.PATH}"):
        return True
    if cursor.sees(rf"to|toward|into|{patterns.UNTIL}") and not joints:
        before = last.constraints[-1]
        return before.kind != "goto" or "from" in before.text.lower().split()[:2]
    if cursor.sees(patterns.DETERMINER):
        return bool(joints) and "once" not in joints and joints - {"pause"} != {"but"}
    if cursor.sees(patterns.AT) and not cursor.sees(rf"at|{patterns.NEAR}|{patterns.SIDE}"):
        return False  # "in the kitchen, turn left"
    return bool(joints - {"pause", "stop"}) or (
        bool(joints) and (not cursor.sees(patterns.AT) or ("stop" in joints and cursor.sees("at")))
    )


def is_on_the_way(cursor: Cursor, last: Clause | None, joints: set[str]) -> bool:
    """Whether "through the arch" says how to get to the place before it, or what comes next."""
    if cursor.sees(_VIA) or last is None:
        return True
    before = last.constraints[-1]
    if joints & {"and", "then", "last", "stop"} or before.kind not in patterns.ARRIVALS:
        return False
    rest = cursor.words[cursor.at :]
    goes_on = re.search(rf" ({patterns.ONWARD}) ", f" {' '.join(rest)} ")
    entered = re.search(r"\b(into|enter\w*|exit\w*|leav\w+|out)\b", before.text.lower())
    if joints and goes_on and "." not in " ".join(rest)[: goes_on.start()]:
        return False  # one of a series: "to the piano, through the arch and wait at the desk"
    if (joints and goes_on) or (entered and not cursor.sees("through")):
        raise cursor.stuck('this may come before or after the place before it: say "via" or "then"')
    return True


def _bare_noun(cursor: Cursor, places: PlaceReader, joints: set[str]) -> Clause:
    """A place and no more, as in "the kitchen, please"."""
    start = cursor.at
    if joints - {"first", "pause", "stop", "then"} or not is_surely_a_name(cursor):
        raise cursor.stuck()
    leg = places.leg("move", "to", start)
    if not (cursor.sees(patterns.AFTER_BARE_NOUN) or cursor.at_end):
        raise cursor.stuck(start=start)
    refuse_warning(cursor, leg, start)
    return Clause(joints, "move", False, False, [leg])


def _next_item(
    cursor: Cursor, places: PlaceReader, clauses: list[Clause], joints: set[str]
) -> Clause | None:
    """The "the lamp" of "go to the sofa, then the lamp"."""
    start, last = cursor.at, clauses[-1]
    route = places.preposition(last.verb, keep_out=False)
    if route is None and places.route == "between":
        raise cursor.stuck(start=start)
    item = places.leg(last.verb, route or places.route, start, bare=not route)
    if joints == {"and"} and not route and _may_describe(item, last):
        raise cursor.stuck('this may be a landmark or a place to go: say "then"', start - 1)
    if not route:
        refuse_aside(cursor, item, joints, last, start)
    phrase = item.phrases[0]
    if joints & DEPENDENT:
        clause = "while" in joints or (" " in phrase.noun and not is_everyday(phrase.noun))
        before = last.constraints[-1]
        placed = last.verb not in ("move", "visit") or any(p.is_doorway for p in before.phrases)
        if (
            clause or placed or joints - DEPENDENT
        ):  # "after the rug dries"; "stop at the door before the stairs"
            raise cursor.stuck(start=start - 1)
    if joints <= {"pause", "and"}:
        last.constraints.append(item)
        return None
    if last.participle and len(clauses) > 1 and item.kind != "goto":
        raise cursor.stuck("this may be a place to pass or a destination", start)
    return Clause(joints, last.verb, False, False, [item], last.announces_list)


def _may_describe(item: Constraint, last: Clause) -> bool:
    """Whether "and the chair" may be part of the one place before it."""
    before = last.constraints[-1]
    if len(last.constraints) > 1 or not before.phrases or item.phrases[0].relations:
        return False
    place = before.phrases[0]
    if "with " in place.qualifier or any(
        relation.kind in ("near", "closest", "farthest") for relation in place.relations
    ):
        return True
    determined = [
        re.match(rf"({patterns.DETERMINER}) ", p.text.lower()) for p in (place, *item.phrases)
    ]
    beside = last.verb == "stop" and re.search(
        rf"\b({patterns.NEAR}|front of) ", before.text.lower()
    )
    return item.kind == "goto" and bool(beside or (determined[0] and not determined[1]))
