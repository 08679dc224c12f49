"""Reads a tour: "explore the building", "look round this room", "patrol the rooms"."""

from sightline.grammar import patterns
from sightline.grammar.amounts import SECONDS, read_amount
from sightline.grammar.cursor import Cursor
from sightline.grammar.nouns import sees_name
from sightline.grammar.phrases import PhraseReader
from sightline.instruction import Constraint, Kind, Phrase

# "The office" may be one room, but a tour of the building takes that in too.
_BUILDING = (
    r"building|house|home|flat|apartment|office|floor|place|site|premises|area|environment|store"
    r"|shop|warehouse|space|surroundings|map"
)
_WHOLE = rf"(the rest of |all of )?(the|this|my|our|your)( whole| entire)? ({_BUILDING})"
_EVERY_ROOM = (
    r"((every|each)( single)? room|(all|each|every one)( of)?( the)? rooms|the rooms)"
    rf"( (in|of|on) ({_WHOLE}))?"
)
_ALL = rf"{_EVERY_ROOM}|{_WHOLE}|every(where|thing)"
_THIS_ROOM = r"(in )?((this|the( current| whole)?|your) room|here)"
_IDLE = r"in turn|one by one|one at a time|once|a bit|a little|some more|further|yourself|you"
_END = rf"{patterns.JOINT_WORDS}|{patterns.AVOID}|{patterns.NOT}|{_IDLE}|while|for|again"

_ROUND = r"a?round|about"
_GO_ON = r"((continue|keep( on)?|carry on|go( on| and)?|resume|finish|start|begin)( to| with)? )?"
_EXPLORE = (
    r"explor(e|ing)|map(ping)?( out)?|survey|scout( out)?|get to know|familiari[sz]e yourself with"
    r"|learn( your way (a?round|about))?|(make|build|create|draw) (a|the|your) map( of)?"
)
_PATROL = (
    r"patrol(ling)?|(go on|do|make|take|start|run) (an?|your|the) (patrol|tour|round)s?( of)?|tour"
    rf"|(go|drive|walk|wander|roam) ({_ROUND})(?= ({_WHOLE}) )"
    rf"|(visit|check( on)?|inspect|enter|see|look (in|into|at)"
    rf"|({patterns.MOVE}) (to|into|through|a?round))(?= ({_EVERY_ROOM}) ($|({_END}) ))"
)
_LOOK_ROUND = rf"((have|take) an? (good |quick )?)?look(ing)? ({_ROUND})|scan"

_HERE = Phrase(text="this room", noun="room", is_room=True)
# Each verb's kind, and what it covers if the sentence does not say.
_VERBS: tuple[tuple[str, Kind, Phrase | None], ...] = (
    (_EXPLORE, "explore", None),
    (_PATROL, "patrol", None),
    (_LOOK_ROUND, "patrol", _HERE),
)


def read_tour(cursor: Cursor) -> list[Constraint]:
    """Its legs. Another room's tour begins with the drive there. None leaves the cursor."""
    start = cursor.at
    row = next((row for row in _VERBS if cursor.take(f"{_GO_ON}({row[0]})")), None)
    if row is None:
        return []
    _, kind, unsaid = row
    cursor.take(rf"{_ROUND}|in(side)?(?! here )")
    rooms = _read_rooms(cursor, start, unsaid)
    while cursor.take(_IDLE):
        pass
    seconds = None
    if cursor.take("for(?! me )") and not (seconds := read_amount(cursor, SECONDS)):
        raise cursor.stuck('to look for a thing, say "find"', start)
    legs = []
    for room in rooms:
        if room not in (None, _HERE):
            legs.append(Constraint(kind="goto", phrases=(room,), text=f"go to {room.text}"))
        phrases, share = (room,) if room else (), seconds and seconds / len(rooms)
        legs.append(Constraint(kind=kind, phrases=phrases, text=cursor.said(start), seconds=share))
    return legs


def _read_rooms(cursor: Cursor, start: int, unsaid: Phrase | None) -> list[Phrase | None]:
    """None stands for all that can be reached."""
    if not sees_name(cursor):
        for words, room in ((_ALL, None), (_THIS_ROOM, _HERE)):
            if cursor.take(rf"({words})(?= ($|({_END}) ))"):
                return [room]
        if cursor.at_end or cursor.sees(_END):
            return [unsaid]
    rooms: list[Phrase | None] = []
    while not rooms or cursor.take("(,|and|, and)(?= the )"):
        rooms.append(room := PhraseReader(cursor).target())
        if room.is_thing or room.plural:
            raise cursor.stuck("say the building, a room, or a region that has a name", start)
    return rooms
