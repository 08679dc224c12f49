"""Reads what follows a verb of motion: a preposition, and the place that it leads to."""

import re
from typing import Literal

from sightline.grammar import patterns
from sightline.grammar.cursor import Cursor
from sightline.grammar.nouns import is_everyday, sees_name
from sightline.grammar.phrases import PhraseReader
from sightline.grammar.words import BULKY
from sightline.instruction import Constraint, Kind, Phrase
from sightline.language.plurals import is_unnumbered

# "Turn" and "step" are the verbs of `moves`, which take no place. "See" is that of a photo or a
# question.
Verb = Literal[
    "move", "stop", "pass", "take", "visit", "avoid", "touch", "via", "leave", "turn", "step", "see"
]
Route = Literal["to", "past", "through", "between"]

_PASSING: tuple[tuple[Route, str], ...] = (("through", patterns.THROUGH), ("past", patterns.PAST))
_PREPOSITIONS: dict[Verb, tuple[tuple[Route, str], ...]] = {
    "move": (("to", patterns.TO), *_PASSING, ("past", "a?round(?= the )")),
    "via": _PASSING,
    "stop": (("to", patterns.AT),),
    "pass": (*_PASSING, ("past", rf"{patterns.NEAR}|{patterns.SIDE}")),
}
_SEVERAL = r"an?|some\w*|these|those"


class PlaceReader:
    def __init__(self, cursor: Cursor) -> None:
        self._cursor = cursor
        self.phrases = PhraseReader(cursor)
        self.route: Route = "to"  # of the last place, for a list item to inherit

    def preposition(self, verb: Verb, keep_out: bool) -> Route | None:
        cursor, start = self._cursor, self._cursor.at
        route = self._preposition(verb, keep_out)
        if re.search(
            r"\b(left|right\b.* of|behind|back of)\b", " ".join(cursor.words[start : cursor.at])
        ):
            raise cursor.stuck('the robot cannot keep to one side of a thing: say "near"', start)
        return route

    def _preposition(self, verb: Verb, keep_out: bool) -> Route | None:
        cursor = self._cursor
        if (keep_out or verb not in ("stop", "visit")) and cursor.take(patterns.PATH):
            if cursor.take(patterns.BETWEEN):
                return "between"
            cursor.take(rf"{patterns.PAST}|{patterns.NEAR}|{patterns.SIDE}|around")
            return "past"
        if cursor.take(rf"(through )?({patterns.BETWEEN})"):
            return "between"
        for route, pattern in _PREPOSITIONS.get(verb, ()):
            if cursor.take(pattern):
                return route
        return "past" if keep_out and cursor.take(patterns.ONTO) else None

    def keep_out(self, route: Route, start: int, bare: bool = False) -> Constraint:
        """`bare` is for a list item with no preposition, which might be an unknown verb."""
        cursor, first = self._cursor, self._cursor.at
        self.route = route
        if route == "between":
            pair = self.phrases.pair()
            return Constraint(kind="avoid_between", phrases=pair, text=cursor.said(start))
        every = cursor.take(rf"{patterns.EVERY}|(any|either)( of)?") or cursor.sees(_SEVERAL)
        cursor.take(patterns.BESIDE)
        phrase = self.phrases.target()
        if bare and not every:
            self._require_a_thing(first, phrase, start)
        if every or is_unnumbered(phrase.noun.rpartition(" ")[2]):
            phrase = phrase.model_copy(update={"plural": True})
        return Constraint(kind="avoid_near", phrases=(phrase,), text=cursor.said(start))

    def leg(self, verb: Verb, route: Route, start: int, bare: bool = False) -> Constraint:
        cursor, first = self._cursor, self._cursor.at
        self.route, lead = route, " ".join(cursor.words[start:first])
        kind: Kind
        if route == "between":
            kind = "stop_between" if verb == "stop" else "pass_between"
            return Constraint(kind=kind, phrases=self.phrases.pair(), text=cursor.said(start))
        if route == "to" and cursor.take(patterns.BETWEEN_SPOT):
            pair = self.phrases.pair()
            return Constraint(kind="stop_between", phrases=pair, text=cursor.said(start))
        every = route == "to" and bool(cursor.take(patterns.EVERY))
        cursor.take(patterns.BESIDE)
        if route == "to" and (there := self._where_it_is()):
            return Constraint(kind="goto", phrases=(there,), text=cursor.said(start))
        part = route == "to" and not sees_name(cursor) and cursor.take(patterns.ANY_SIDE)
        cursor.passed_over |= bool(part)
        indefinite = not cursor.sees(patterns.DETERMINER)
        phrase = self.phrases.target(
            route == "to" and not re.search(rf"\b({patterns.NEAR})$", lead), things=every
        )
        if bare and not every:
            self._require_a_thing(first, phrase, start)
        self._refuse_if_loose(phrase, lead, bool(part), start)
        if every or (phrase.count and lead.startswith("visit") and not indefinite):
            return self._each(phrase, start)
        if phrase.count and (indefinite or phrase.is_room or phrase.is_doorway):
            raise cursor.stuck('say which, or "every"', start)
        placed = re.search(rf" ({patterns.NEAR}|{patterns.SIDE}) ", phrase.text.lower())
        within = (phrase.is_room and phrase.relations) or (phrase.is_named and placed)
        if verb == "stop" and within and lead.endswith(" in"):
            raise cursor.stuck('name the thing first, as in "by the sink in the kitchen"', start)
        through = route == "through" or (phrase.is_doorway and _goes_in(lead, phrase))
        if route == "through" and phrase.is_thing and not ("through" in lead or bare):
            raise cursor.stuck("only a room can be crossed", start)
        if route == "through" and re.fullmatch("((the|this) )?room", phrase.text.lower()):
            raise cursor.stuck("say how far, or to where", start)  # the robot is in it
        kind = "goto" if route == "to" and not through else "pass_near"
        return Constraint(kind=kind, phrases=(phrase,), text=cursor.said(start), through=through)

    def way_out(self, start: int) -> Constraint:
        """What follows "leave" or "go out of": a room, a doorway, or nothing."""
        cursor = self._cursor
        named: tuple[Phrase, ...] = ()
        this_room = r"((the|this|your)( current)? )?room(?! \d)|here"
        unnamed = not sees_name(cursor) and (cursor.take(this_room) or cursor.at_end)
        if not (unnamed or cursor.sees(rf"{patterns.JOINT_WORDS}|through|via|(in)?to")):
            named = (self.phrases.target(),)
        text = cursor.said(start)
        if named and named[0].is_doorway:
            return Constraint(kind="pass_near", phrases=named, text=text, through=True)
        if named and " by " in named[0].text.lower():
            raise cursor.stuck('say "through", or "next to"', start)
        if named and named[0].is_thing:
            raise cursor.stuck("only a room can be left", start)
        return Constraint(kind="leave_room", phrases=named, text=text)

    def _where_it_is(self) -> Phrase | None:
        """The kettle of "go to where the kettle is"."""
        cursor = self._cursor
        if not cursor.take(r"where(ver)?(?= the (\w+ ){1,3}(is|are) )"):
            return None
        phrase = PhraseReader(cursor, describing=True).target()
        cursor.take(rf"(is|are)( {patterns.POSED})?")
        return phrase

    def _refuse_if_loose(self, phrase: Phrase, lead: str, is_a_part: bool, start: int) -> None:
        cursor = self._cursor
        if is_a_part and (not phrase.is_thing or phrase.noun in ("house", "building")):
            raise cursor.stuck("this names a direction or a part, and not a place", start)
        leads_on = cursor.sees(rf"(\S+ )*?({patterns.TO}|face|at)")
        if lead.endswith("round") and not (leads_on and phrase.noun.split()[-1] in BULKY):
            raise cursor.stuck('say "avoid", or "go past"', start)

    def _each(self, phrase: Phrase, start: int) -> Constraint:
        cursor = self._cursor
        if phrase.is_room:
            raise cursor.stuck("name the rooms one by one", start)
        cursor.take(patterns.IN_TURN)
        phrase = phrase.model_copy(update={"plural": True})
        return Constraint(kind="visit_each", phrases=(phrase,), text=cursor.said(start))

    def _require_a_thing(self, first: int, phrase: Phrase, start: int) -> None:
        plain = is_everyday(phrase.noun) or not phrase.is_thing or phrase.noun == "person"
        if not (plain or re.fullmatch(patterns.DETERMINER, self._cursor.words[first])):
            raise self._cursor.stuck(start=start)


def _goes_in(lead: str, doorway: Phrase) -> bool:
    """One can stand in a doorway, but "into the door" is through it."""
    return lead.startswith("enter") or (lead.endswith("into") and doorway.noun.endswith("door"))
