"""Reads a referring phrase into a tree.

A clause belongs to the nearest noun before it: in "the folder on the cabinet closest to the
whiteboard", it is the cabinet that is closest.
"""

import re

from sightline.grammar import patterns, words
from sightline.grammar.cursor import Cursor
from sightline.grammar.errors import ParseError, UnsupportedError
from sightline.grammar.modifiers import Modifiers, Readers, take_pick, take_restatement
from sightline.grammar.names import is_a_thing
from sightline.grammar.nouns import Core, read_core, read_name, sees_name
from sightline.grammar.numerals import WHOLE
from sightline.grammar.picks import NTH, Postmodifiers, described
from sightline.grammar.spelling import plain_words
from sightline.instruction import Phrase
from sightline.language.rooms import ROOM_WORDS, room_kind

MAX_NESTING = 6

_REVERSED = "|".join(pattern for _, pattern in patterns.REVERSED)
_NOT_A_CLAUSE = f"{patterns.ON_THE_WAY}|{patterns.IN_ORDER}|{patterns.SHORTEST}"
_ANOTHER_FLOOR = (
    rf"(\w+ )*?(level|floor) ({WHOLE})|.*\b(first|second|third|fourth|fifth|last|top|bottom"
    r"|upper|lower|main|current|ground|\d\w\w) (level|floor|storey|story|step|stair)"
)
_COUNTS = {*NTH, "last"}
_FROM_A_THING = r"(away )?from(?! (you|me|the (left|right|top|bottom)) )"
_ASIDE = r", the one|,(?= (which|that is|that's) )"
_NO_LEG = r"(?! (by|at|to(?! (the|your) (left|right) )|of|far|a long way|facing) )"
_COMMA, _AND = f",{_NO_LEG}", rf"(, )?and(?! (by|at|to|of) )|,{_NO_LEG}"


class PhraseReader:
    """Reads the phrases of one sentence, and remembers the last for "it" and "the one"."""

    def __init__(self, cursor: Cursor, describing: bool = False) -> None:
        """`describing` is for a sentence that gives no order: "the lamp is by the bed"."""
        self._cursor, self._describing = cursor, describing
        readers = Readers(self._phrase, self._simple, self.pair, self._with_placed)
        self._modifiers = Modifiers(cursor, readers)
        self._previous: Phrase | None = None
        self._depth = 0
        self._head = ""  # the noun whose clauses are being read
        self._open_withs = 0

    def target(self, joins: bool = False, things: bool = False) -> Phrase:
        """A constraint's object. With `joins`, "and near X" says more about that same object.

        With `things`, it is a kind of thing, as in a count, though a user's name may be the same.
        """
        self._previous = self._ordinary(joins) if things else self._phrase(joins)
        return self._previous

    def group(self) -> Phrase:
        """The things that a choice is among. What follows a comma is the choice, and no clause."""
        self._depth += 1
        self._previous = self._ordinary(joins=False)
        self._depth -= 1
        return self._previous

    def pair(self) -> tuple[Phrase, Phrase]:
        """What follows "between"."""
        cursor, start = self._cursor, self._cursor.at
        if shared := self._pair_sharing_a_noun():
            return shared
        first = self._phrase()
        if cursor.sees(rf"and(?! ({patterns.CLAUSE_START}|then|finally|to|after|please) )"):
            cursor.take("and")
            earlier = self._previous, self._head
            self._previous, self._head = first, ""
            second = self._phrase()
            self._previous, self._head = earlier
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
            says_more = self._clauses(Postmodifiers(), joins, core)
            cursor.at = start if says_more else end
            return None if says_more else phrase
        # Inside a phrase, a clause after a name says more about the thing before the name.
        if not self._depth and self._clauses(Postmodifiers(), joins, core):
            return _bare(core, cursor.said(start))
        return phrase

    def _clauses(self, found: Postmodifiers, joins: bool, head: Core) -> bool:
        start, outer = self._cursor.at, self._head
        self._depth, self._head = self._depth + 1, head.noun
        while self._clause(found, joins, head):
            pass
        self._depth, self._head = self._depth - 1, outer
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
        found = Postmodifiers()
        self._depth += 1
        attributes = (*self._superlative(core, found), *core.attributes)
        self._depth -= 1
        self._clauses(found, joins, core)
        phrase = described(_bare(core._replace(attributes=attributes), cursor.said(start)), found)
        if phrase is None:
            raise cursor.stuck("rank one thing in one way", start)
        return phrase

    def _core(self) -> Core:
        start = self._cursor.at
        core = read_core(self._cursor)
        if core.noun != "one":
            return core
        if self._previous is None and (named := self._named_next()):
            return core._replace(noun=named)
        if self._head and core.attributes:  # "the red chair next to the blue one"
            if self._previous and self._previous.noun != self._head:
                raise self._cursor.stuck('"one" may stand for either noun', start)
            return core._replace(noun=self._head)
        if self._previous is None:
            raise self._cursor.stuck('nothing says what "one" is', start)
        if self._previous.is_named:
            raise self._cursor.stuck("a name is of one place", start)
        return core._replace(noun=self._previous.noun)

    def _named_next(self) -> str:
        """The noun of "the second on the left" is unsaid, unless "of the chairs" follows."""
        cursor = self._cursor
        return read_core(cursor).noun if cursor.take(r"of(?= the )") else ""

    def _superlative(self, core: Core, found: Postmodifiers) -> tuple[str, ...]:
        """Read the anchor of "the closest chair to the TV". With none, it is an attribute."""
        if not core.superlative:
            if _COUNTS.intersection(core.attributes) and self._cursor.take(_FROM_A_THING):
                found.relate("closest", self._phrase())
            return ()
        close = core.superlative in ("closest", "nearest")
        if self._cursor.take(r"(to|from|away from)(?! (you|me|the (left|right)) )"):
            found.relate("closest" if close else "farthest", self._phrase())
            return ()
        if not self._cursor.take("(to|from) you") and (me := self._cursor.take("(to|from) me")):
            found.qualifiers.append(me)
        return (core.superlative,)

    def _clause(self, found: Postmodifiers, joins: bool, head: Core) -> bool:
        """Read one clause after the noun, if there is one."""
        cursor, start = self._cursor, self._cursor.at
        has_a_with = self._open_withs or any(q.startswith("with ") for q in found.qualifiers)
        if has_a_with and cursor.sees(_REVERSED):  # that "it" is the noun before the "with"
            return False
        stated = self._depth == 1 and take_restatement(cursor, head.noun, self._describing)
        if self._depth == 1 and not stated and not cursor.take(_ASIDE) and joins:
            cursor.take(_AND if found else _COMMA)
        if not cursor.sees(patterns.WITH):
            stated = bool(cursor.take(patterns.LINK)) or stated
        if not cursor.sees(_NOT_A_CLAUSE) and (
            (not head.is_room and take_pick(cursor, found))
            or self._modifiers.read(found, head, stated)
        ):
            return True
        cursor.at = start
        return False

    def _with_placed(self, found: Postmodifiers) -> bool:
        """The "a vase and a book on it" that follows "with"."""
        cursor, state = self._cursor, (self._depth, self._open_withs, self._head)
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
            self._depth, self._open_withs, self._head = state
        for kind, pattern in patterns.REVERSED:
            if cursor.take(pattern):
                for thing in things:
                    found.relate(kind, thing)
                return True
        return False

    def _simple(self) -> Phrase:
        """A phrase with none of its clauses."""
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
