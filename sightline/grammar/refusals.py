"""What the robot is asked and cannot do. Each is refused by name, with no model call."""

from sightline.grammar import patterns
from sightline.grammar.cursor import Cursor
from sightline.grammar.errors import UnsupportedError

_THING = rf"(?= ({patterns.DETERMINER}|{patterns.PRONOUN}|all|every) )"
_DEEDS = (
    r"fetch|grab|pick( \w+)? up|carry(?! on )|deliver|hand (me|it|over)|put|lift|push|pull|vacuum"
    rf"|mop|sweep|tidy|wipe|dance|sing|tell|say|(bring|get|give|make|pass)( me| us){_THING}"
    r"|(turn|switch)( the \w+( \w+)?| it| them)? (on|off)(?! (the spot|your) )"
    r"|take out"
    r"|(bring|pick|open|close|shut|lock|unlock|clean|wash|dust|water|empty|fill|fold|press|feed"
    rf"|drop|place|throw|remove|move|fix|straighten|polish|check|get){_THING}"
)
_FLOORS = (
    rf"(({patterns.MOVE}) )?((up|down) ?stairs|(up|down) (\S+ ){{0,3}}(stairs|staircase|steps))"
    r"|climb|ascend|descend"
)
_BEYOND = (
    (_DEEDS, "it only drives and looks"),
    (_FLOORS, "it keeps to one floor"),
    (r"come (over )?(here|to me)|(follow|find) me", "it does not know who is speaking"),
)
_QUESTION = r"what|where|which|why|who|(is|are) (you|we)"


def refuse_question(cursor: Cursor) -> None:
    if cursor.sees(_QUESTION):
        raise UnsupportedError(
            'the robot answers questions such as "where is", "which is nearer", "what is in", '
            '"what can you see", "how many", "is there" and "is it open", and not this one'
        )


def refuse_deed(cursor: Cursor) -> None:
    """Raise if the clause that begins here asks for more than driving on one floor."""
    for pattern, why in _BEYOND:
        if cursor.sees(pattern):
            raise UnsupportedError(f'the robot cannot "{cursor.clause()}": {why}')
