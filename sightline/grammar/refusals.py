"""What the robot is asked and cannot do. Each is refused by name, with no model call."""

from sightline.grammar import patterns
from sightline.grammar.cursor import Cursor
from sightline.grammar.errors import UnsupportedError

_THING = rf"(?= ({patterns.DETERMINER}|{patterns.PRONOUN}|all|every) )"
_WAYS = rf"{patterns.WAY}|door(way)?|hall(way)?|ramp|left|right|turn(ing)?|exit"
_DEEDS = (
    r"fetch|grab|pick( \w+){0,4} up|carry(?! on )|deliver|hand (me|it|over)|put|lift|push"
    r"|pull|vacuum"
    rf"|mop|sweep|tidy|wipe|dance|sing|tell|say|(bring|get|give|make|pass)( me| us){_THING}"
    r"|(turn|switch)( the \w+( \w+)?| it| them)? (on|off)(?! (the spot|your) )"
    r"|take out"
    r"|(bring|pick|open|close|shut|lock|unlock|clean|wash|dust|water|empty|fill|fold|press|feed"
    r"|drop|place|throw|remove|move(?! a (bit|little|few|step|couple) )|fix|straighten"
    rf"|polish|check|get){_THING}"
    rf"|(nab|snag|collect|retrieve|hold){_THING}"
    rf"|take(?! {patterns.PATH} ) (the|this|that|my) (?!(\S+ )?({_WAYS}) )(\S+ ){{1,3}}to"
)
HANDLES = r"fetch|grab|nab|snag|collect|retrieve|bring|carry|pick|lift|open|close|hand|get|take"
_FLOORS = (
    rf"(({patterns.MOVE}) )?((up|down) ?stairs|(up|down) (\S+ ){{0,3}}(stairs|staircase|steps))"
    r"|climb|ascend|descend"
)
_TRACKS = "it cannot track what moves"
_BEYOND = (
    (_DEEDS, "it only drives and looks"),
    (_FLOORS, "it keeps to one floor"),
    (r"(follow|track|chase|trail) (the|that|this|my) (person|man|woman|dog|cat|child)", _TRACKS),
    (r"come (over )?(here|to me)|(follow|find) me", "it does not know who is speaking"),
)
_QUESTION = r"what|where|which|why|who|(is|are) (you|we)"


def refuse_question(cursor: Cursor) -> None:
    if cursor.sees(_QUESTION):
        raise UnsupportedError(
            'the robot answers questions such as "where is", "which is nearer", "what is in", '
            '"what can you see", "how many", "is there" and "is it open", and not this one'
        )


def refuse_a_time(cursor: Cursor) -> None:
    """Wherever it stands in the sentence."""
    for start in range(len(cursor.words)):
        cursor.at = start
        if cursor.words[start - 1] not in ("the", "a") and cursor.take(patterns.WHEN):
            raise UnsupportedError(
                f'cannot do it "{cursor.said(start)}": the robot sets out at once, and keeps no '
                "timetable"
            )
    cursor.at = 0


def refuse_deed(cursor: Cursor) -> None:
    """Raise if the clause that begins here asks for more than driving on one floor."""
    for pattern, why in _BEYOND:
        if cursor.sees(pattern):
            raise UnsupportedError(f'the robot cannot "{cursor.clause()}": {why}')
