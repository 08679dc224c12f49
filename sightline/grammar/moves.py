"""Reads the legs that name no place: turn, move by a distance, wait, and go back."""

import math
from collections.abc import Callable
from typing import Any

from sightline.grammar import patterns
from sightline.grammar.amounts import METRES, RADIANS, SECONDS, read_amount
from sightline.grammar.cursor import Cursor
from sightline.grammar.nouns import sees_name
from sightline.grammar.numerals import NUMBER
from sightline.instruction import Constraint

MAX_METRES = 100.0
_A_LITTLE_M = 0.5
_SLIGHT_RAD = math.pi / 4

_TURN = r"(turn|pivot|spinn?|veer|bear)(ing|ed)?|(rotat|fac)(e|ing)|look(?= (left|right) to face )"
_MAKE = r"(tak|mak)(e|ing)|do|hang"
_GO = rf"{patterns.GO}|step(ping)?|(take|taking)(?= (\S+ ){{1,3}}(step|pace)s? )"
_REVERSE = r"back(ing)?( up| off| away)?|revers(e|ing)|retreat"
_WAIT = r"(wait|stay|stand|remain|halt|hold)(ing)?|paus(e|ing)|stop(ping)?"

_SLIGHTLY = r"slight(ly)?|a (small|short|little) step|a (little( bit)?|bit)"
_HOW = rf"{patterns.MANNER}|sharp(ly)?|hard|immediate|quick|back|on the spot|in place|completely"
_ANOTHER_TURN = (
    rf"(left|right)( again)?({patterns.CLAUSE_END}|(?= (toward|facing) ))"
    r"|((to )?the )?(left|right)( again)?(?= to (face|go|stand|find) )"
)
_NO_THING = (  # "the left sink" is no way to turn
    rf"(?= (\d\S*|{NUMBER}|turn|face|facing|side(?! of )|slightly|{patterns.GO}) )"
    rf"|{patterns.NO_NOUN}"
)
_SIDE = (
    rf"(?!{patterns.SIDE} |right (up|over|back|away|now|there|here|next|beside|by|in) )"
    r"((to|toward) )?((the|your) )?(left|right)(-hand| hand)?"
    rf"((?<!the left)(?<!the right)(?<!to left)(?<!to right)|{_NO_THING})"
    r"|(anti|counter)[ -]?clockwise|clockwise"
)
# One veers on the move, so this is a drive. "Turn left to the sink" only faces it.
_VEERS_TO = r"(veer|bear)(?= (to (the|your) )?(left|right) (to|toward) the )"
_AROUND = r"(all the way |right |completely )?(around|round|about)(?! (\d|the |an? ))"
_AROUND += r"( all the way(?! to ))?|(a?round )?(in |to )?the (opposite|other) (direction|way)"
_FORWARD = r"(straight )?(forwards?|ahead|onwards?|on)|straight"
_BACKWARD = r"(straight )?(backwards?|back)|in reverse"
_HERE = r"(right )?(there|here|where you are)|put|still"
_BRIEFLY = r"(for )?a (moment|bit|little( while| bit)?|while|few seconds)|briefly"

_START = (
    r"where (you|we) (started|began|set off|set out)( from| out)?|where you are( right)? now"
    r"|(the|your) (start|starting|original|initial) (point|position|spot|location|place)"
    r"|the (start|beginning|origin)(?! of )|start"
)
_PREVIOUS = (
    r"where you (just )?(were|came from)( before| just now| last)?"
    r"|(the|your) (previous|last) (point|position|spot|location|place|stop)"
)
_AFTER_BACK = rf"{patterns.JOINT_WORDS}|again|for me|via|by way of|without|{patterns.AVOID}"

Fields = dict[str, Any]


def read_move(cursor: Cursor, any_verb: bool = False) -> list[Constraint]:
    """The legs of one such clause: "go left 2 m" is a turn and a move. None leaves the cursor.

    With `any_verb`, the first word is taken for whichever verb suits the rest.
    """
    start = cursor.at

    def verb(pattern: str) -> str:
        return cursor.take(pattern) or (cursor.take(r"\w+") if any_verb else "")

    for read in (_go_back, _wait, _move, _turn):
        if found := read(cursor, verb):
            return [Constraint(phrases=(), text=cursor.said(start), **one) for one in found]
        cursor.at = start
    return []


def read_heading(cursor: Cursor) -> list[Constraint]:
    """The turn of "go left", which does not say how far."""
    start = cursor.at
    veers = cursor.take(_VEERS_TO)
    if veers or cursor.take(rf"({_GO})( ({patterns.MANNER}|back|over|slightly))*(?= ({_SIDE}) )"):
        if not veers and cursor.sees("right (to(?! face )|past)"):
            raise cursor.stuck('"right" may be a side, or may mean "straight"', start)
        radians = _sign(cursor.take(_SIDE)) * math.pi / 2
        radians /= 2 if veers or "slightly" in cursor.words[start : cursor.at] else 1
        return [Constraint(kind="turn", phrases=(), text=cursor.said(start), radians=radians)]
    return []


def read_stay(cursor: Cursor) -> list[Constraint]:
    """The "for ten seconds" of "wait by the door for ten seconds"."""
    start = cursor.at
    if cursor.take("for") and (seconds := read_amount(cursor, SECONDS)) is not None:
        return [Constraint(kind="wait", phrases=(), text=cursor.said(start), seconds=seconds)]
    cursor.at = start
    return []


def _go_back(cursor: Cursor, verb: Callable[[str], str]) -> list[Fields]:
    alone = cursor.sees(rf"to ({_START}|{_PREVIOUS})") or (
        cursor.at > 0 and cursor.sees(rf"back( again)?{patterns.CLAUSE_END}")
    )
    said = "" if alone else verb(rf"{patterns.GO}|{patterns.STOP}")
    if not (said or alone):
        return []
    back = cursor.take(rf"(({patterns.MANNER}|right|on|all the way) )*back")
    if sees_name(cursor, after="to|at"):  # a user may have a "start" of their own
        return []
    for back_to, place in (("start", _START), ("previous", _PREVIOUS)):
        if cursor.take(rf"((to|at) )?({place})(?= ($|({_AFTER_BACK}) ))"):
            return [{"kind": "go_back", "back_to": back_to}]
    if not (back or said.startswith("return")):
        return []
    cursor.take("(to )?here|to (me|us)")
    if cursor.at_end or cursor.sees(_AFTER_BACK):
        return [{"kind": "go_back", "back_to": "start"}]
    return []


def _wait(cursor: Cursor, verb: Callable[[str], str]) -> list[Fields]:
    later = cursor.at > 0 and cursor.words[cursor.at - 1] == "after"
    if later and (seconds := read_amount(cursor, SECONDS)) is not None:
        return [{"kind": "wait", "seconds": seconds}]
    said = verb(_WAIT)
    if not said:
        return []
    here = cursor.take(_HERE)
    if cursor.take(_BRIEFLY):
        cursor.take(_HERE)
        return [{"kind": "wait"}]
    before = cursor.at
    cursor.take("for")
    if (seconds := read_amount(cursor, SECONDS)) is not None:
        cursor.take(_HERE)
        return [{"kind": "wait", "seconds": seconds}]
    cursor.at = before
    ends = cursor.at_end or cursor.sees(r"[,.]|and|then|but|please|for me|avoiding")
    waits = said.startswith(("wait", "stay", "remain", "paus")) or (here and said != "stop")
    cursor.take("for me")
    return [{"kind": "wait"}] if ends and waits else []


def _move(cursor: Cursor, verb: Callable[[str], str]) -> list[Fields]:
    start = cursor.at
    ways = [_BACKWARD] if cursor.take(_REVERSE) else []
    bare = not ways and (cursor.sees(_FORWARD) or cursor.sees(_BACKWARD) or not verb(_GO))
    metres, side = None, ""
    while True:
        before = cursor.at
        if metres is None:
            cursor.take("by|for")
            metres = _A_LITTLE_M if cursor.take(_SLIGHTLY) else read_amount(cursor, METRES)
            if metres is not None:
                continue
            cursor.at = before
        if not (side or ways) and (side := cursor.take(_SIDE)):
            continue
        way = next((w for w in (_BACKWARD, _FORWARD) if cursor.take(rf"(?!on \D)({w})")), None)
        if way:
            ways.append(way)
        elif not cursor.take(patterns.MANNER):
            break
    if (
        metres is None
        and _BACKWARD in ways
        and (cursor.at_end or cursor.sees(patterns.JOINT_WORDS))
    ):
        raise cursor.stuck("say how far", start)
    if metres is None or (bare and not ways) or len(set(ways)) > 1 or (side and ways):
        return []
    if not 0 < metres <= MAX_METRES:
        raise cursor.stuck(f"a move must be over 0 and at most {MAX_METRES:.0f} m", start)
    turns = [{"kind": "turn", "radians": _sign(side) * math.pi / 2}] if side else []
    return [*turns, {"kind": "move", "metres": -metres if _BACKWARD in ways else metres}]


def _turn(cursor: Cursor, verb: Callable[[str], str]) -> list[Fields]:
    start = cursor.at
    if cursor.take(rf"(({_MAKE}) an? )?(u[ -]turn|about[ -](turn|face))|({_MAKE}) a 180"):
        return [{"kind": "turn", "radians": math.pi}]
    if cursor.sees(_VEERS_TO):
        return []
    made = cursor.take(rf"({_MAKE})( a| an| another)?")
    sequel = cursor.words[start - 1] in ("then", "and") and cursor.sees(_ANOTHER_TURN)
    if not (made or sequel or cursor.sees("(left|right) turn") or verb(_TURN)):
        return []
    size, side = None, ""
    usual = _SLIGHT_RAD if cursor.words[start].startswith(("veer", "bear")) else math.pi / 2
    while True:
        before = cursor.at
        if size is None:
            cursor.take("by|through")
            size = read_amount(cursor, RADIANS)
            if size is None and (degrees := cursor.take(r"45|90|180|270|360")):
                size = math.radians(int(degrees))
            if size is not None:
                continue
            cursor.at = before
        if not side and (
            side := cursor.take(_SIDE) or cursor.take(r"right(?! (now|away|a?round) )")
        ):
            continue
        if not made and cursor.take(_AROUND):
            usual = math.tau if cursor.words[start].startswith("spin") else math.pi
        elif cursor.take(_SLIGHTLY):
            usual = _SLIGHT_RAD
        elif side and cursor.take("twice"):
            usual *= 2
        elif not cursor.take(rf"{_HOW}|turn(?! (left|right|a?round|to) )"):
            break
    if size is None and not side and usual < math.pi:
        return []
    size = usual if size is None else size
    if not side and not (math.isclose(size, math.pi) or math.isclose(size, math.tau)):
        raise cursor.stuck("say whether to the left or the right", start)
    if not 0 < size <= math.tau + 1e-9:
        raise cursor.stuck("a turn must be over 0 and at most 360 degrees", start)
    turn, end = {"kind": "turn", "radians": _sign(side) * size}, cursor.at
    if cursor.take("for") and 0 < (metres := read_amount(cursor, METRES) or 0.0) <= MAX_METRES:
        return [turn, {"kind": "move", "metres": metres}]  # "turn left for two steps"
    cursor.at = end
    return [turn]


def _sign(side: str) -> int:
    """Left is positive."""
    return -1 if "right" in side or side == "clockwise" else 1
