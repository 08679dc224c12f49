"""Reads one clause that follows a noun: "near the bed", "with wheels", "on your left"."""

import re
from collections.abc import Callable
from typing import NamedTuple

from sightline.appearance import IN_THE_PHOTO
from sightline.grammar import patterns, words
from sightline.grammar.cursor import Cursor
from sightline.grammar.nouns import Core, is_everyday, sees_name
from sightline.grammar.picks import NTH, ORDINAL, RANKINGS, SPOTS, Postmodifiers
from sightline.instruction import Phrase, RelationKind, Side
from sightline.language.labels import names_a_thing
from sightline.language.rooms import ANY_ROOM, room_kind

_WITHIN = r"in|inside( of)?|within"
_SIDES: dict[str, Side] = {
    "left": "left",
    "right": "right",
    "front": "front",
    "behind": "back",
    "back": "back",
}
_NO_OF = rf"(?! of ){patterns.NO_NOUN}"
_LOOKS = "|".join(sorted(words.ATTRIBUTES - words.ALARMING - {"next", "far", "open", "closed"}))
_WARNED_OF = "|".join(sorted(words.HAZARDS | words.ALARMING))
_GOES_ON = "|".join(["[,.]", *sorted(words.FUNCTION_WORDS), patterns.NEAR, patterns.SIDE, "far"])
_NO_QUALIFIER = rf"{patterns.BETWEEN}|in the end(?! of )|{patterns.WHEN}"
_AT_A_PART_OF = rf"({patterns.ON}|{patterns.AT_A_PART})(?<= of)"
_NO_DESCRIPTION = r"with (care|caution|(\S+ ){1,3}in (your )?hands?)"
# "The table that the lamp is on" supports the lamp.
_TURNED_ROUND: tuple[tuple[RelationKind, str], ...] = (
    ("supports", patterns.ON),
    ("below", patterns.ABOVE),
    ("above", patterns.BELOW),
    ("near", patterns.NEAR),
)


class Readers(NamedTuple):
    """What reads the phrases inside a clause."""

    phrase: Callable[[], Phrase]
    simple: Callable[[], Phrase]  # with none of its clauses
    pair: Callable[[], tuple[Phrase, Phrase]]
    placed: Callable[[Postmodifiers], bool]  # "a vase on it"


def take_restatement(cursor: Cursor, noun: str, describing: bool) -> bool:
    """Step over the ". It is" of "Find the lamp. It is next to the bed"."""
    head = re.escape(noun.rpartition(" ")[2])
    it = (
        r"it|(this|that|the)( (correct|right)(?= one ))?( one"
        rf"| (\S+ )?{head})( (that )?{patterns.WANTED})?|this"
    )
    joint = r"([,.] )*(and |but )?"
    rows = [
        rf"{joint}(({it}) ({patterns.IS})|it'?s)",
        rf"{joint}({it})(?= has )|(, )?and(?= has )",
        rf"[,.]( and)?(?= there('s| is| are) (?!(\S+ ){{0,3}}({_WARNED_OF})s? ))",
    ]
    if describing:
        rows += [rf"(and |, )?({patterns.IS})|(that )?({patterns.WANTED}) is"]
    if not cursor.take("|".join(rows)):
        return describing and cursor.sees("has")
    cursor.take(rf"also|(the|an?) (only )?(one|{head})(?= \w)")
    return True


def take_pick(cursor: Cursor, found: Postmodifiers) -> bool:
    """A clause that geometry settles with no anchor."""
    start = cursor.at
    if sees_name(cursor, after="at|on|in"):  # "at the front", where that is a name
        return False
    for spot, pattern in SPOTS:
        if cursor.take(rf"({pattern}){_NO_OF}"):
            found.spots.append(spot)
            return True
    nth = cursor.take(rf"(the )?({ORDINAL})( one)?").split()
    for order, pattern in RANKINGS:
        if not found.order and cursor.take(rf"({pattern}){_NO_OF}"):
            found.order = order
            found.attributes += NTH.keys() & nth
            return True
    cursor.at = start
    return False


class Modifiers:
    def __init__(self, cursor: Cursor, readers: Readers) -> None:
        self._cursor, self._read = cursor, readers

    def read(self, found: Postmodifiers, head: Core, stated: bool) -> bool:
        """It is `stated` after such words as "that is", which show that it describes."""
        return (
            self._amid(found)
            or self._in_a_corner(found)
            or self._side(found)
            or self._qualifier(found)
            or self._with(found)
            or self._relation(found, stated)
            or self._turned_round(found)
            or (stated and self._looks(found, head))
        )

    def _amid(self, found: Postmodifiers) -> bool:
        """In the middle of two things is between them. Of one, it is on it."""
        cursor, start = self._cursor, self._cursor.at
        if cursor.take(patterns.AMID):
            first, thing = cursor.at, self._read.phrase()
            if thing.plural or cursor.sees(rf"and (?!{patterns.CLAUSE_START} |then )\S+"):
                cursor.at = first
                found.relate("between", *self._read.pair())
                return True
            if thing.is_room and thing.noun != ANY_ROOM:
                found.spots.append("middle")
                found.room = room_kind(thing.noun) or ""
                return True
        cursor.at = start
        return False

    def _in_a_corner(self, found: Postmodifiers) -> bool:
        """Of a kind of room."""
        cursor, start = self._cursor, self._cursor.at
        if cursor.take("in (the|a) corner of") and not found.room:
            room = self._read.simple()
            kind = room_kind(room.noun) if room.is_room and not room.is_named else None
            if kind and kind != ANY_ROOM and not _says_which(room):
                found.spots.append("corner")
                found.room, found.any_room = kind, room.indefinite
                return True
        cursor.at = start
        return False

    def _side(self, found: Postmodifiers) -> bool:
        """Geometry can tell that it is near, and which side is likelier. The model judges that."""
        cursor, start = self._cursor, self._cursor.at
        if not (said := cursor.take(rf"({patterns.SIDE}|{patterns.JUST_PAST})(?! (you|me) )")):
            return False
        side = next((_SIDES[word] for word in re.split("[ -]", said)[::-1] if word in _SIDES), None)
        first, is_it, thing = cursor.at, cursor.sees(patterns.PRONOUN), self._read.simple()
        name = f"the {thing.name}" if is_it else cursor.said(first)  # the model sees no antecedent
        found.qualifiers.append(f"{cursor.said(start, first)} {name}".lower())
        cursor.at = first
        found.relate("near", self._read.phrase(), side=side)
        return True

    def _relation(self, found: Postmodifiers, stated: bool) -> bool:
        cursor, start = self._cursor, self._cursor.at
        if cursor.take(patterns.BETWEEN):
            found.relate("between", *self._read.pair())
            return True
        if cursor.sees(rf"at (all|last|the end(?! of ))|({patterns.NEAR}) ({patterns.PATH})"):
            return False
        if cursor.sees(rf"{patterns.WHEN}|at once"):
            return False
        counts = rf"(the )?({ORDINAL})(?= ({patterns.CLOSEST}|{patterns.FARTHEST}|from) )"
        nth = NTH.get(cursor.take(counts).removeprefix("the "), 1)
        rows = [*patterns.RELATIONS]
        rows += [("far", patterns.APART * stated), ("closest", "from" * (nth > 1))]
        for kind, pattern in rows:
            if pattern and (said := cursor.take(pattern)):
                cursor.passed_over |= bool(re.search(patterns.PART, said))  # "on the end of"
                anchor = self._read.phrase()
                if kind == "far" and not stated and anchor.noun in words.HAZARDS:
                    raise cursor.stuck('say "avoid", or "that is far from"', start)
                found.relate(kind, anchor, nth=nth)
                return True
        cursor.at = start
        return False

    def _turned_round(self, found: Postmodifiers) -> bool:
        """Such as "where the cup is", or "that the lamp is on"."""
        cursor, start = self._cursor, self._cursor.at
        link = cursor.take("where|on which") or cursor.words[start - 1]
        verb = rf"({patterns.IS})( {patterns.POSED})?"
        if link in ("where", "on which", "that", "which") and cursor.sees(
            rf"(the|an?) (\w+ ){{1,3}}{verb}"
        ):
            thing = self._read.simple()
            if cursor.take(verb):
                rows = (k for k, p in _TURNED_ROUND if cursor.take(rf"({p})(?! (the|an?) )"))
                unsaid: dict[str, RelationKind] = {"where": "near", "on which": "supports"}
                if kind := next(rows, unsaid.get(link)):
                    found.relate(kind, thing)
                    return True
        cursor.at = start
        return False

    def _looks(self, found: Postmodifiers, head: Core) -> bool:
        """The "red" of "that is red", or "the taller one"."""
        cursor, start = self._cursor, self._cursor.at
        cursor.take("the|an?")
        said = cursor.take(rf"({_LOOKS}|light|nearest|closest)( (and |, )?({_LOOKS}))*")
        noun = re.escape(head.noun.rpartition(" ")[2])
        cursor.take(rf"one|{noun}|in colou?r|colou?red")
        cursor.take(rf"of (the (two|three|four)( {noun}s)?|them( all)?|all|the {noun}s)")
        if not said or not (cursor.sees(_GOES_ON) or cursor.at_end):
            cursor.at = start
            return False
        found.attributes += said.replace(" ,", "").split()
        return True

    def _with(self, found: Postmodifiers) -> bool:
        """Such as "with a vase and a book on it", or "with wheels"."""
        cursor, start = self._cursor, self._cursor.at
        is_there = cursor.take(r"there('s| is| are)") or cursor.take("has")
        if cursor.sees(_NO_DESCRIPTION) or not (is_there or cursor.take(patterns.WITH)):
            return False
        first = cursor.at
        if self._read.placed(found):
            return True
        if is_there and cursor.words[start] != "has":
            cursor.at = start
            return False
        cursor.at = first
        thing = self._read.simple()
        found.qualifiers.append(f"with {cursor.said(first).lower()}")
        if thing.is_named or _takes_clauses(thing):
            cursor.at = first
            found.relate("near", self._read.phrase())
        return True

    def _qualifier(self, found: Postmodifiers) -> bool:
        """Words for the model to judge, such as "opposite the window"."""
        cursor, start = self._cursor, self._cursor.at
        if sees_name(cursor, after=_WITHIN):
            cursor.take(_WITHIN)
            found.relate("in", self._read.simple())
            return True
        if sees_name(cursor, after="at|on") or cursor.sees(_NO_QUALIFIER) or self._sees_a_part():
            return False
        if not cursor.take(patterns.WHEREABOUTS):
            if not (link := cursor.take(patterns.QUALIFYING)):
                return False
            if self._is_mapped(found, link):
                return True
        found.qualifiers.append(cursor.said(start).lower())
        return True

    def _sees_a_part(self) -> bool:
        """Of a thing. What is in the corner of a desk is on it, but not so of a room."""
        cursor, start = self._cursor, self._cursor.at
        if not (link := cursor.take(_AT_A_PART_OF)):
            return False
        whole, cursor.at = self._read.simple(), start
        return not (whole.is_room or (whole.is_named and link.startswith("in ")))

    def _is_mapped(self, found: Postmodifiers, link: str) -> bool:
        """Read a qualifier's phrase. True if that leaves nothing for the model."""
        first, place = self._cursor.at, self._read.simple()
        if place.is_named and link == "of" and found.qualifiers:  # "in the corner of the lab"
            found.relate("in", place)
            return True
        if place.is_named:  # "opposite the dock"
            found.relate("near", place)
        elif _takes_clauses(place) and f"{link} {place.text.lower()}" != IN_THE_PHOTO:
            return self._has_clauses(found, link, place, first)
        kind = room_kind(place.noun) if place.is_room and link.startswith("in") else None
        if not kind or kind == ANY_ROOM or found.room:
            return False
        found.room, found.any_room = kind, place.plural or place.indefinite
        return not _says_which(place)

    def _has_clauses(self, found: Postmodifiers, link: str, bare: Phrase, first: int) -> bool:
        """Read the clauses of a qualifier's thing. True if they are given to geometry."""
        cursor = self._cursor
        cursor.at = first
        thing = self._read.phrase()
        if thing.text == bare.text:
            return False
        if re.fullmatch(f"{_WITHIN}|of", link):  # it is where that thing is
            found.qualifiers.append(f"{link} {bare.text.lower()}")
            found.relate("near", thing)
            return True
        if any(p.picks or any(r.is_superlative for r in p.relations) for p in thing.walk()):
            raise cursor.stuck('no picture can tell which this is: say "near"', first)
        return False


def _takes_clauses(phrase: Phrase) -> bool:
    """As a thing does, and a part or a material does not: "with wheels near the door"."""
    return phrase.is_thing and (is_everyday(phrase.noun) or names_a_thing(phrase.noun))


def _says_which(room: Phrase) -> bool:
    """Whether a room's name says more than its kind: "the master bedroom", "Anna's office"."""
    _, _, rest = room.noun.partition(" ")
    return bool(room.attributes) or room_kind(rest) == room_kind(room.noun)
