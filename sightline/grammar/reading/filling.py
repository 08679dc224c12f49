"""Makes constraints of a model's form, and refuses one that no robot could carry out."""

import math
import re
from typing import Any, NamedTuple

from sightline.grammar import ParseError, words
from sightline.grammar.amounts import METRES, RADIANS, SECONDS, Units
from sightline.grammar.moves import MAX_METRES
from sightline.grammar.nouns import Core
from sightline.grammar.phrases import MAX_NESTING
from sightline.grammar.picks import NTH, Postmodifiers, described
from sightline.grammar.reading.form import Form, FormClause, FormLink, FormThing, Verb
from sightline.instruction import SIGHTS, Constraint, Kind, Phrase, RelationKind, Side
from sightline.language.plurals import ALWAYS_PLURAL, is_unnumbered, singular
from sightline.language.read_back import ORDINALS, SIDE_WORDS, clause_words, phrase_words
from sightline.language.rooms import ANY_ROOM, room_kind

_MOST_PHRASES = 200  # in all, as a thing may be named by several others
_PLAIN_WORDS = re.compile(r"([\w'.-]+( [\w'.-]+){0,7})?")
_HIDDEN = re.compile(r"\b(not?|never|without|except|avoid\w*|then|go|\w+n't)\b(?!-)")


class _Row(NamedTuple):
    kind: Kind
    phrases: tuple[int, ...]  # how many it may have
    fields: dict[str, Any] = {}  # noqa: RUF012


_NONE, _ONE, _GAP, _OPTIONAL, _SEVERAL = (0,), (1,), (1, 2), (0, 1), (2, 3, 4, 5)
_ROWS: dict[Verb, _Row] = {
    "goto": _Row("goto", _ONE),
    "pass_near": _Row("pass_near", _ONE),
    "pass_through": _Row("pass_near", _ONE, {"through": True}),
    "pass_between": _Row("pass_between", _GAP),
    "stop_between": _Row("stop_between", _GAP),
    "visit_each": _Row("visit_each", _ONE),
    "leave_room": _Row("leave_room", _OPTIONAL),
    "avoid_near": _Row("avoid_near", _ONE),
    "avoid_between": _Row("avoid_between", _GAP),
    "turn_left": _Row("turn", _NONE),
    "turn_right": _Row("turn", _NONE),
    "forward": _Row("move", _NONE),
    "backward": _Row("move", _NONE),
    "wait": _Row("wait", _NONE),
    "go_back": _Row("go_back", _NONE, {"back_to": "start"}),
    "go_back_one": _Row("go_back", _NONE, {"back_to": "previous"}),
    "face": _Row("face", _ONE),
    "photograph": _Row("photograph", _OPTIONAL),
    "judge": _Row("judge", _ONE, {"afresh": True}),
    "explore": _Row("explore", _OPTIONAL),
    "patrol": _Row("patrol", _OPTIONAL),
    "find": _Row("find", _ONE),
    "where_is": _Row("where", _OPTIONAL),
    "count": _Row("count", _ONE),
    "exists": _Row("exists", _ONE),
    "which_nearer": _Row("compare", _SEVERAL, {"relation": "closest"}),
    "which_farther": _Row("compare", _SEVERAL, {"relation": "farthest"}),
    "what_in": _Row("contents", _ONE, {"relation": "in"}),
    "what_on": _Row("contents", _ONE, {"relation": "on"}),
    "what_near": _Row("contents", _ONE, {"relation": "near"}),
    "what_under": _Row("contents", _ONE, {"relation": "below"}),
    "what_above": _Row("contents", _ONE, {"relation": "above"}),
    "what_in_view": _Row("in_view", _NONE),
    "what_around": _Row("in_view", _NONE, {"all_round": True}),
    "ask_again": _Row("ask_again", _NONE),
    "not_that": _Row("not_that", _NONE),
    "stop": _Row("stop", _NONE),
    "pause": _Row("pause", _NONE),
}
# By kind: the field for its amount, its units, its value if none is said, and its limit.
_AMOUNTS: dict[Kind, tuple[str, Units, float | None, float]] = {
    "turn": ("radians", RADIANS, math.pi / 2, math.tau + 1e-9),
    "move": ("metres", METRES, 0.0, MAX_METRES),
    "wait": ("seconds", SECONDS, None, math.inf),
    "explore": ("seconds", SECONDS, None, math.inf),
    "patrol": ("seconds", SECONDS, None, math.inf),
}
_OF_THINGS = ("visit_each", "count", "exists")
_QUESTIONS = ("count", "exists", "where", "compare", "contents", "in_view", "find")
_SIDES: dict[str, Side] = {
    "left_of": "left",
    "right_of": "right",
    "in_front_of": "front",
    "behind": "back",
}
_MANY = r"(?i)\b(every|each|all|any|an?)( of)?( the)? "
_THIS_ROOM = Phrase(text="this room", noun=ANY_ROOM, is_room=True)


def constraints_of(form: Form, text: str) -> list[Constraint]:
    things = _PhraseMaker(form)
    is_one_leg = sum(not clause.forbids for clause in form.clauses) == 1
    found = []
    for clause in form.clauses:
        row = _ROWS[clause.kind]
        if len(clause.things) not in row.phrases:
            raise ParseError(f"its {clause.kind} has {len(clause.things)} things")
        phrases = tuple(things.phrase(one) for one in clause.things)
        if clause.kind == "avoid_near":
            phrases = (_barred(phrases[0], things.quote(clause.things[0]), text),)
        fields = {"kind": row.kind, "phrases": phrases, **row.fields, **_amount(clause, row.kind)}
        if row.kind in _QUESTIONS:
            fields["afresh"] = clause.fresh or not is_one_leg
        one = _suited(Constraint(text="", **fields), clause, is_one_leg)
        if one.kind in ("explore", "patrol") and one.phrases not in ((), (_THIS_ROOM,)):
            found.append(Constraint(kind="goto", phrases=phrases, text=f"go to {phrases[0].text}"))
        found.append(one.model_copy(update={"text": clause_words(one)}))
    if unused := things.unused():
        raise ParseError(f'it leaves out "{unused[0].quote}"')
    return found


def _amount(clause: FormClause, kind: Kind) -> dict[str, float]:
    if kind not in _AMOUNTS:
        if clause.amount is not None:
            raise ParseError(f"a {clause.kind} takes no amount")
        return {}
    field, units, size, most = _AMOUNTS[kind]
    if clause.amount is not None:
        unit = next((n for spelt, n in units if re.fullmatch(spelt, clause.unit or "")), 0.0)
        size = clause.amount * unit
    if size is None:
        return {}
    if not 0 < size <= most:
        raise ParseError(f"its {clause.kind} has no amount that the robot can use")
    return {field: -size if clause.kind in ("turn_right", "backward") else size}


def _suited(one: Constraint, clause: FormClause, is_one_leg: bool) -> Constraint:
    """With what follows from its kind and its phrases, as the grammar would have it."""
    if not one.phrases:
        return one
    phrase, change = one.phrases[0], dict[str, Any]()
    if one.kind in _OF_THINGS and not phrase.is_thing:
        raise ParseError(f"its {clause.kind} is of rooms, and only things can be")
    if one.relation and one.kind == "contents" and (one.relation == "in") == phrase.is_thing:
        raise ParseError("it can tell only what is in a room, or on or by a thing")
    if one.kind.endswith("between") and len(one.phrases) == 1:
        change["phrases"] = (_reworded(phrase, plural=True),) * 2
    elif one.kind in _OF_THINGS:
        is_any = one.kind == "exists"
        change["phrases"] = (
            _reworded(phrase, plural=phrase.plural or not is_any, indefinite=is_any),
        )
    elif one.kind == "find" and not (is_one_leg and phrase.is_thing):
        change = {"kind": "goto", "afresh": False}
    elif one.kind == "where" and phrase.is_thing:
        change = {"kind": "find", "from_memory": not one.afresh}
    elif one.kind in SIGHTS:
        change = _sight(one, phrase, clause.state)
    return one.model_copy(update=change)


def _sight(one: Constraint, phrase: Phrase, state: str) -> dict[str, Any]:
    is_several = phrase.plural and phrase.noun.rpartition(" ")[2] not in ALWAYS_PLURAL
    is_any = one.kind == "judge" and phrase.indefinite
    change: dict[str, Any] = {"each": "any" if is_any else "all" if is_several else None}
    if change["each"]:
        change["phrases"] = (_reworded(phrase, plural=True, indefinite=False),)
    if one.kind == "judge":
        if not _plain(state):
            raise ParseError("its judge asks nothing")
        subject = f"this {phrase.name}" if change["each"] else phrase.text
        change["question"] = f"is {subject} {_plain(state)}?"
    return change


def _barred(phrase: Phrase, quote: str, text: str) -> Phrase:
    """Every one is barred if the sentence says so, whatever the model made of it."""
    head = phrase.noun.rpartition(" ")[2]
    said = re.findall(r"\w+", quote.lower())
    is_many = any(word != head and singular(word) == head for word in said) or is_unnumbered(head)
    every = re.match(_MANY, quote) or re.search(_MANY + re.escape(quote), text)
    if phrase.indefinite or is_many or every:
        return _reworded(phrase, plural=True, indefinite=False)
    return phrase


def _reworded(phrase: Phrase, **change: bool) -> Phrase:
    changed = phrase.model_copy(update=change)
    return changed.model_copy(update={"text": phrase_words(changed)})


def _plain(said: str) -> str:
    """A few words. They go to a detector unread, so none may be an order or turn one round."""
    said = " ".join(said.lower().split())
    if not _PLAIN_WORDS.fullmatch(said) or _HIDDEN.search(said):
        raise ParseError(f'"{said:.60}" is more than a description')
    return said


class _PhraseMaker:
    def __init__(self, form: Form) -> None:
        self._by_id = {thing.id: thing for thing in form.things}
        self._used: list[int] = []
        if len(self._by_id) < len(form.things):
            raise ParseError("two of its things have one id")

    def unused(self) -> list[FormThing]:
        return [thing for thing in self._by_id.values() if thing.id not in self._used]

    def quote(self, number: int) -> str:
        return self._by_id[number].quote

    def phrase(self, number: int, depth: int = 0) -> Phrase:
        self._used.append(number)
        if number not in self._by_id or depth > MAX_NESTING or len(self._used) > _MOST_PHRASES:
            raise ParseError(f"its thing {number} is missing, or is placed by itself")
        thing = self._by_id[number]
        bare, found = _bare(thing), Postmodifiers(spots=list(thing.spots), order=thing.rank)
        if bare == _THIS_ROOM:
            return bare
        if thing.nth not in (None, *NTH.values()):
            raise ParseError(f"it counts to {thing.nth} along a row, and the limit is {len(NTH)}")
        if thing.nth and thing.nth > 1:
            found.attributes.append(ORDINALS[thing.nth - 1])
        if bare.is_room and thing.rank:
            found.attributes.append(thing.rank)
        if bare.is_room and thing.spots:
            raise ParseError("it cannot tell a room by its side")
        found.qualifiers += filter(None, [_plain(thing.detail)])
        for placing in thing.placed:
            _place(found, placing, [self.phrase(one, depth + 1) for one in placing.of])
        if (phrase := described(bare, found)) is None:
            raise ParseError(f'it ranks "{thing.quote}" in more than one way')
        return _reworded(phrase)


def _bare(thing: FormThing) -> Phrase:
    said = re.sub(r"^(the|an?) ", "", _plain(thing.noun))
    if said == _THIS_ROOM.text:
        return _THIS_ROOM
    head, of, rest = said.partition(" of ")
    *before, last = head.split() or [""]
    noun = " ".join([*before, singular(last)]) + of + rest
    if not last or noun in words.DIRECTIONS | words.ABSTRACT:
        raise ParseError(f'"{thing.quote}" does not name an object')
    if thing.count is not None and not 0 < thing.count <= _MOST_PHRASES:
        raise ParseError(f"it has {thing.count} of a thing")
    count = thing.count if thing.count != 1 else None
    looks = " ".join(map(_plain, thing.looks[:_MOST_PHRASES])).split()
    return Phrase(
        text="",
        noun=noun,
        attributes=(*["other"] * (thing.which == "other"), *looks),
        plural=thing.which == "all" or bool(count) or last in ALWAYS_PLURAL,
        indefinite=thing.which == "any",
        count=count,
        is_room=Core((), noun, False, "").is_room,
    )


def _place(found: Postmodifiers, placing: FormLink, anchors: list[Phrase]) -> None:
    link = placing.link
    if link == "between" and len(anchors) == 1:
        anchors = [_reworded(anchors[0], plural=True)] * 2
    if len(anchors) != 1 + (link == "between"):
        raise ParseError(f'its "{link}" has {len(anchors)} things')
    first = anchors[0]
    if link in _SIDES:
        found.qualifiers.append(f"{SIDE_WORDS[_SIDES[link]]} {first.text}")
        found.relate("near", first, side=_SIDES[link])
    elif link == "in":
        kind = room_kind(first.noun) if first.is_room else None
        found.room = kind if kind and kind != ANY_ROOM else ""
        if first.text != f"the {found.room}":  # it says which, or it may be a user's name
            found.qualifiers.append(f"in {first.text}")
    else:
        kinds: dict[str, RelationKind] = {"seen_facing": "facing"}
        found.relate(kinds.get(link, link), *anchors)  # type: ignore[arg-type]
