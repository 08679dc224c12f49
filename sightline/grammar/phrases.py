"""Reads a referring phrase into a tree.

A clause belongs to the nearest noun before it: in "the folder on the cabinet closest to the
whiteboard", it is the cabinet that is closest.
"""

import re
from dataclasses import dataclass, field

from sightline.grammar import patterns, words
from sightline.grammar.cursor import Cursor
from sightline.grammar.errors import ParseError, UnsupportedError
from sightline.grammar.names import is_a_thing
from sightline.grammar.nouns import Core, is_everyday, read_core, read_name, sees_name
from sightline.grammar.numerals import WHOLE
from sightline.grammar.spelling import plain_words
from sightline.instruction import Phrase, Relation, RelationKind
from sightline.language.rooms import ANY_ROOM, ROOM_WORDS, room_kind

MAX_NESTING = 6

_REVERSED = "|".join(pattern for _, pattern in patterns.REVERSED)
_NOT_A_CLAUSE = f"{patterns.ON_THE_WAY}|{patterns.IN_ORDER}|{patterns.SHORTEST}"
_ANOTHER_FLOOR = (
    rf"(\w+ )*?(level|floor) ({WHOLE})|.*\b(first|second|third|fourth|fifth|last|top|bottom"
    r"|upper|lower|main|current|ground|\d\w\w) (level|floor|storey|story|step|stair)"
)
_WITHIN = r"in|inside( of)?|within"
_ASIDE = r", the one|,(?= (which|that is|that's) )"


@dataclass
class _Postmodifiers:
    """What follows a noun."""

    relations: list[Relation] = field(default_factory=list)
    qualifiers: list[str] = field(default_factory=list)
    room: str = ""
    any_room: bool = False

    def relate(self, kind: RelationKind, *anchors: Phrase) -> None:
        self.relations.append(Relation(kind=kind, anchors=anchors))


class PhraseReader:
    """Reads the phrases of one sentence, and remembers the last for "it" and "the one"."""

    def __init__(self, cursor: Cursor) -> None:
        self._cursor = cursor
        self._previous: Phrase | None = None
        self._depth = 0
        self._open_withs = 0

    def target(self, joins: bool = False, things: bool = False) -> Phrase:
        """A constraint's object. With `joins`, "and near X" says more about that same object.

        With `things`, it is a kind of thing, as in a count, though a user's name may be the same.
        """
        self._previous = self._ordinary(joins) if things else self._phrase(joins)
        return self._previous

    def pair(self) -> tuple[Phrase, Phrase]:
        """What follows "between"."""
        cursor, start = self._cursor, self._cursor.at
        if shared := self._pair_sharing_a_noun():
            return shared
        first = self._phrase()
        if cursor.sees(rf"and(?! ({patterns.CLAUSE_START}|then|finally|to|after|please) )"):
            cursor.take("and")
            earlier, self._previous = self._previous, first
            second = self._phrase()
            self._previous = earlier
            return first, second
        if not first.plural:
            raise cursor.stuck('"between" needs two objects', max(start - 1, 0))
        return first, first

    def _pair_sharing_a_noun(self) -> tuple[Phrase, Phrase] | None:
        """Such as "the red and the blue chair"."""
        cursor, start = self._cursor, self._cursor.at
        if sees_name(cursor):
            return None
        cursor.take(patterns.DETERMINER)
        attribute = cursor.take(r"\S+")
        if attribute in words.COLOURS | words.SIZES | {"left", "right"} and cursor.take("and"):
            second = self._phrase()
            if len(second.attributes) == 1 and (second.plural or not cursor.sees("and the")):
                change = {"attributes": (attribute,), "text": f"the {attribute} {second.noun}"}
                return second.model_copy(update=change), second
        cursor.at = start
        return None

    def _phrase(self, joins: bool = False) -> Phrase:
        return self._named(joins) or self._ordinary(joins)

    def _named(self, joins: bool) -> Phrase | None:
        """A name needs no clause. So "the sofa by the door" is any sofa, though one has a name."""
        cursor, start = self._cursor, self._cursor.at
        if self._depth > MAX_NESTING or not (core := read_name(cursor)):
            return None
        phrase, end = _bare(core, cursor.said(start)), cursor.at
        if is_a_thing(plain_words(core.noun)) or _is_a_kind_of_room(core.noun):
            described = self._clauses(_Postmodifiers(), joins)
            cursor.at = start if described else end
            return None if described else phrase
        # Inside a phrase, a clause after a name says more about the thing before the name.
        if not self._depth and self._clauses(_Postmodifiers(), joins):
            return _bare(core, cursor.said(start))
        return phrase

    def _clauses(self, found: _Postmodifiers, joins: bool) -> bool:
        start = self._cursor.at
        self._depth += 1
        while self._clause(found, joins):
            pass
        self._depth -= 1
        return self._cursor.at > start

    def _ordinary(self, joins: bool) -> Phrase:
        cursor, start = self._cursor, self._cursor.at
        if self._depth > MAX_NESTING:
            raise UnsupportedError(f"a phrase is nested more than {MAX_NESTING} deep")
        if self._depth and self._previous and cursor.take(patterns.PRONOUN):
            return self._previous
        core = self._core()
        if re.fullmatch(_ANOTHER_FLOOR, " ".join((*core.attributes, core.noun))):
            raise UnsupportedError(
                f'cannot go to "{cursor.said(start)}": the robot keeps to one floor'
            )
        part = core.noun in ("base", "foot") and cursor.sees("of")
        if part or core.noun.partition(" of ")[0] in words.DIRECTIONS:
            raise cursor.stuck("this names a direction or a part, and not a place", start)
        found = _Postmodifiers()
        self._depth += 1
        attributes = (*self._superlative(core, found), *core.attributes)
        self._depth -= 1
        self._clauses(found, joins)
        described = {
            "attributes": attributes,
            "qualifier": " ".join(found.qualifiers),
            "relations": tuple(found.relations),
            "room": found.room,
            "any_room": found.any_room,
        }
        return _bare(core, cursor.said(start)).model_copy(update=described)

    def _core(self) -> Core:
        start = self._cursor.at
        core = read_core(self._cursor)
        if core.noun != "one":
            return core
        if self._previous is None:
            raise self._cursor.stuck('nothing says what "one" is', start)
        if self._previous.is_named:
            raise self._cursor.stuck("a name is of one place", start)
        return core._replace(noun=self._previous.noun)

    def _superlative(self, core: Core, found: _Postmodifiers) -> tuple[str, ...]:
        """Read the anchor of "the closest chair to the TV". With none, it is an attribute."""
        if not core.superlative:
            return ()
        close = core.superlative in ("closest", "nearest")
        if self._cursor.take(r"(to|from|away from)(?! (you|me|the (left|right)) )"):
            found.relate("closest" if close else "farthest", self._phrase())
            return ()
        if you := self._cursor.take("(to|from) (you|me)"):
            found.qualifiers.append(you)
        return (core.superlative,)

    def _clause(self, found: _Postmodifiers, joins: bool) -> bool:
        """Read one clause after the noun, if there is one."""
        cursor, start = self._cursor, self._cursor.at
        if self._open_withs and cursor.sees(_REVERSED):
            return False
        if self._depth == 1 and not cursor.take(_ASIDE) and joins:
            described = found.relations or found.qualifiers or found.room
            cursor.take(rf"{'and' if described else ','}(?! (by|at|to|of) )")
        if not cursor.sees(patterns.WITH):
            cursor.take(patterns.LINK)
        if not cursor.sees(_NOT_A_CLAUSE) and (
            self._qualifier(found) or self._with(found) or self._relation(found)
        ):
            return True
        cursor.at = start
        return False

    def _relation(self, found: _Postmodifiers) -> bool:
        cursor = self._cursor
        if cursor.take(patterns.BETWEEN):
            found.relate("between", *self.pair())
            return True
        if cursor.sees(rf"at (all|last|the end(?! of ))|({patterns.NEAR}) ({patterns.PATH})"):
            return False
        for kind, pattern in patterns.RELATIONS:
            if cursor.take(pattern):
                found.relate(kind, self._phrase())
                return True
        return False

    def _with(self, found: _Postmodifiers) -> bool:
        """Such as "with a vase and a book on it", or "with wheels"."""
        cursor, start = self._cursor, self._cursor.at
        if cursor.sees("with (care|caution)") or not cursor.take(patterns.WITH):
            return False
        first = cursor.at
        if self._with_placed(found):
            return True
        cursor.at = first
        thing = self._simple()
        found.qualifiers.append(cursor.said(start).lower())
        if thing.is_named or is_everyday(thing.noun):
            found.relate("near", thing)
        return True

    def _with_placed(self, found: _Postmodifiers) -> bool:
        cursor, depth, withs = self._cursor, self._depth, self._open_withs
        if not cursor.sees(rf"([^\s.]+ )+?({_REVERSED})"):
            return False
        self._open_withs += 1
        try:
            things = [self._phrase()]
            while cursor.take(", and|and|,"):
                things.append(self._phrase())
        except UnsupportedError:
            raise
        except ParseError:
            return False  # that "on it" belongs to a later phrase
        finally:
            self._depth, self._open_withs = depth, withs
        for kind, pattern in patterns.REVERSED:
            if cursor.take(pattern):
                for thing in things:
                    found.relate(kind, thing)
                return True
        return False

    def _qualifier(self, found: _Postmodifiers) -> bool:
        """Words for the model to judge, such as "in the kitchen"."""
        cursor, start = self._cursor, self._cursor.at
        if sees_name(cursor, after=_WITHIN):
            cursor.take(_WITHIN)
            found.relate("in", self._simple())
            return True
        if sees_name(cursor, after="at|on"):  # "at the front", where that is a name
            return False
        if cursor.take(patterns.SIDE + "(?! (you|me) )"):
            # Which side is the model's to judge, but geometry can tell that it is near.
            found.relate("near", self._simple())
        elif cursor.take(patterns.WHEREABOUTS):
            pass
        elif cursor.sees(rf"{patterns.BETWEEN}|in the end"):
            return False
        elif link := cursor.take(patterns.QUALIFYING):
            place = self._simple()
            if place.is_named and link == "of" and found.qualifiers:  # "in the corner of the lab"
                found.relate("in", place)
                return True
            if place.is_named:  # "opposite the dock"
                found.relate("near", place)
            kind = room_kind(place.noun) if place.is_room and link.startswith("in") else None
            if kind and kind != ANY_ROOM and not found.room:
                found.room, found.any_room = kind, place.plural or place.indefinite
                if not _says_which(place):
                    return True
        else:
            return False
        found.qualifiers.append(cursor.said(start).lower())
        return True

    def _simple(self) -> Phrase:
        """A phrase that takes no clauses, so that those after it go to the noun before it."""
        start = self._cursor.at
        if self._previous and self._cursor.take(patterns.PRONOUN):
            return self._previous
        return _bare(read_name(self._cursor) or self._core(), self._cursor.said(start))


def _bare(core: Core, text: str) -> Phrase:
    return Phrase(
        text=text,
        noun=core.noun,
        attributes=core.attributes,
        plural=core.plural,
        indefinite=core.indefinite,
        count=core.number,
        is_room=core.is_room,
        is_named=core.is_named,
    )


def _is_a_kind_of_room(name: str) -> bool:
    """As "the bedroom" is, and "bedroom 2" and "Anna's bedroom" are not."""
    return room_kind(name) is not None and ROOM_WORDS.issuperset(name.split())


def _says_which(room: Phrase) -> bool:
    """Whether a room's name says more than its kind: "the master bedroom", "Anna's office"."""
    _, _, rest = room.noun.partition(" ")
    return bool(room.attributes) or room_kind(rest) == room_kind(room.noun)
