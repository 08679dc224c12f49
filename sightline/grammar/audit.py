"""Checks another reader's account of a sentence against the sentence itself.

The account is the constraints of a model's rewriting. Each of their phrases must be in the
sentence word for word. The words around it must bear out its kind and its turn, and must name no
other object, side or number.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from sightline.grammar import patterns, words
from sightline.grammar.cursor import Cursor
from sightline.grammar.errors import ParseError
from sightline.grammar.joints import Clause, is_participle, read_joints, read_postscript
from sightline.grammar.moves import read_move
from sightline.grammar.nouns import is_misspelt_warning
from sightline.grammar.numerals import WHOLE
from sightline.grammar.order import driving_order
from sightline.grammar.remarks import (
    VERBS,
    is_a_hazard,
    refuse_advice,
    refuse_aside,
    refuse_remark,
    refuse_warning,
)
from sightline.grammar.verbless import PASSING, is_on_the_way
from sightline.instruction import Constraint, Kind
from sightline.language.plurals import singular

_BOUNDARY = r"[,.]|and|then|but|or|nor|while|before|after|without"
_IT = r"it|them|it's"
_CONDITION = r"if|unless|either|otherwise|except|instead|else|until|only"
_IDIOM = (
    rf"({patterns.DETERMINER}) ((very|wide|good|safe|narrow|quick|little|short) )*"
    rf"({patterns.WAY}|berth|distance|miss|beeline|trip|visit|stop|halt|time|journey|look|end)"
    r"|(after|before|do|of) that"
)
_PREPOSITION = rf"{patterns.TO}|{patterns.AT}|{patterns.PAST}|{patterns.BETWEEN}"
_ONWARD = rf"{_PREPOSITION}|beeline for|{patterns.VISIT}|{patterns.PASS}"
_EVERY = r"(all|both|each)( of)?|every"
_JOINTS = "|".join(joint for _, joint in patterns.JOINTS)
_FILLER = "|".join([patterns.STAY, _JOINTS, patterns.COURTESY])
_SIDE_OR_NUMBER = rf"left|right(?! (up|over|next|by) )|behind|twice|{WHOLE}|\d\S*"
_WARNS = rf"{words.WARNINGS}|({patterns.CARE})(?! (to|that) )"
_REASSURANCE = r"(don'?t|do not) forget|(be|being) careful(?= to )"


@dataclass
class _Span:
    """What a run of the sentence's words means: a claim's phrases, or a move that was found."""

    meant: list[Constraint]
    start: int
    end: int

    @property
    def kind(self) -> Kind:
        return self.meant[0].kind


def borne_out(
    text: str, claimed: Sequence[Constraint]
) -> tuple[list[Constraint], list[Constraint]]:
    """The legs and the keep-outs in the sentence's own words, if they are the ones claimed."""
    cursor = Cursor(text)
    spans = _find(cursor, claimed)
    clauses: list[Clause] = []
    opening = 0
    for index, span in enumerate(spans):
        limit = spans[index + 1].start if index + 1 < len(spans) else len(cursor.words)
        closing = _closing(cursor.words, span.end, limit, last=span is spans[-1])
        before, after = cursor.words[opening : span.start], cursor.words[span.end : closing]
        doubt = _doubt(span, " ".join(before), " ".join(after), spans[index - 1] if index else None)
        said = cursor.said(opening, closing).strip(" ,.;!")
        if doubt:
            raise ParseError(f'"{said}" {doubt}')
        clauses.append(_clause(cursor, opening, span, said, clauses[-1] if clauses else None))
        opening = closing
    legs = driving_order(clauses)
    if list(map(_sense, legs)) != [_sense(c) for c in claimed if not c.kind.startswith("avoid")]:
        raise ParseError("its legs are not those of the sentence, in the same order")
    return legs, [one for clause in clauses if clause.keep_out for one in clause.constraints]


def _sense(leg: Constraint) -> Constraint:
    return leg.model_copy(update={"text": "", "through": False})


def _find(cursor: Cursor, claimed: Sequence[Constraint]) -> list[_Span]:
    """In spoken order. Long phrases are sought first: "the sofa" is also in "the sofa bed"."""
    free: list[str | None] = list(cursor.words)
    spans = []
    texts = [" and ".join(dict.fromkeys(phrase.text for phrase in c.phrases)) for c in claimed]
    for text, one in sorted(zip(texts, claimed, strict=True), key=lambda pair: -len(pair[0])):
        if not text:
            continue
        start, end = _where(text, free)
        if start and re.fullmatch(patterns.DETERMINER, free[start - 1] or ""):
            start -= 1
        free[start:end] = [None] * (end - start)
        spans.append(_Span([one], start, end))
    for start, word in enumerate(cursor.words):
        if free[start] and word not in words.FUNCTION_WORDS and not _warns(word):
            cursor.at = start
            if (moves := _placeless(cursor)) and all(free[start : cursor.at]):
                free[start : cursor.at] = [None] * (cursor.at - start)
                spans.append(_Span(moves, start, cursor.at))
    return sorted(spans, key=lambda span: span.start)


def _where(text: str, free: list[str | None]) -> tuple[int, int]:
    """A reader may supply the "the" that a terse sentence leaves out."""
    sought = Cursor(text).words
    for wanted in (sought, sought[sought[0] == "the" :]):
        for start in range(len(free)):
            other = start and re.fullmatch(patterns.DETERMINER, free[start - 1] or "")
            if free[start : start + len(wanted)] == wanted and (wanted is sought or not other):
                return start, start + len(wanted)
    raise ParseError(f'"{text}" is not in the sentence')


def _placeless(cursor: Cursor) -> list[Constraint]:
    """Of a move, only the verb may be the model's to know: "swivel left"."""
    if said := cursor.take(rf"({patterns.LEAVE}) (the room|this room|here)"):
        return [Constraint(kind="leave_room", phrases=(), text=said)]
    return read_move(cursor, any_verb=True)


def _clause(cursor: Cursor, opening: int, span: _Span, said: str, last: Clause | None) -> Clause:
    """With the words that order it, as the grammar would read them."""
    cursor.at = opening
    joints, keep_out = read_joints(cursor), span.kind.startswith("avoid")
    clause = Clause(joints, "move", keep_out, is_participle(cursor.word), [])
    if span.meant[0].phrases and not keep_out:
        _refuse_if_remark(cursor, span, clause, last)
    joints -= {"caution", "remark"}
    if cursor.sees(PASSING) and not keep_out:
        clause.verb, clause.participle = "via", is_on_the_way(cursor, last, joints)
    cursor.at = span.end
    joints |= read_postscript(cursor)
    lead = " ".join(cursor.words[opening : span.start + 1])
    for one in span.meant:
        change: dict[str, object] = {"text": said}
        if one.kind == "avoid_near" and re.search(rf"(?<!\S)(({_EVERY}) \S+|an?|any)$", lead):
            change["phrases"] = (one.phrases[0].model_copy(update={"plural": True}),)
        if one.kind == "pass_near":
            change["through"] = _has("through", lead)
        clause.constraints.append(one.model_copy(update=change))
    return clause


def _refuse_if_remark(cursor: Cursor, span: _Span, clause: Clause, last: Clause | None) -> None:
    """The grammar's own tests of a leg. The cursor is, and stays, at the clause's first word."""
    start = cursor.at
    refuse_remark(cursor, clause.joints, last, start)
    lead = " ".join(cursor.words[start : span.start])
    # "Children playing near the door" has the shape of "linger near the door".
    unknown = re.fullmatch(rf"(?!({VERBS}) )(?P<verb>.+?) ({patterns.AT}|on)", lead)
    if unknown and "then" not in clause.joints and (last or " " in unknown["verb"]):
        raise cursor.stuck("this may be a remark", start)
    cursor.at = span.start
    refuse_advice(cursor, clause, last, start)
    cursor.at = span.end
    if last and not lead:
        refuse_aside(cursor, span.meant[0], clause.joints, last, start)
    elif not lead:
        refuse_warning(cursor, span.meant[0], start)
    cursor.at = start


def _closing(sentence: list[str], end: int, limit: int, last: bool) -> int:
    """Where a phrase's clause ends. A remark about "it" belongs to the phrase before."""
    if last:
        return limit
    remarks = [i + 1 for i in range(end, limit) if re.fullmatch(_IT, sentence[i])]
    after = max(remarks, default=end)
    return next((i for i in range(after, limit) if re.fullmatch(_BOUNDARY, sentence[i])), after)


def _doubt(span: _Span, before: str, after: str, previous: _Span | None) -> str:
    """Why the words on either side of a phrase do not bear out its kind, if they do not."""
    around = f"{before} , {after}"
    rest = _without(_IDIOM, around)
    things = words.THINGS - {"can", "stand"} | words.ROOMS
    if _has(patterns.DETERMINER, rest) or things.intersection(map(singular, rest.split())):
        return "names an object that the reading leaves out"
    if _has(_CONDITION, _without(patterns.UNTIL, around)):
        return "holds a condition or an exception"
    if _has(_SIDE_OR_NUMBER, around):
        return "has a side or a number that the reading leaves out"
    if _has(patterns.BETWEEN, before) != span.kind.endswith("between"):
        return "does not agree with the reading about a gap"
    after_keep_out = previous is not None and previous.kind.startswith("avoid")
    if span.kind.startswith("avoid"):
        called_out = not _meaning(before) and is_a_hazard(span.meant[0].phrases[0])  # "Wet floor."
        doubt = "" if called_out else _doubt_of_keep_out(before, after, after_keep_out)
        remarks = [part for part in _parts(after)[1:] if not _has(_IT, part)]
    elif span.meant[0].phrases:
        doubt = _doubt_of_leg(span.kind, before, after, after_keep_out)
        remarks = [after]
    else:
        doubt, remarks = "leaves a choice open" * _has("or|nor", around), [before, after]
    stray = any(map(_meaning, [*_parts(before)[:-1], *remarks]))
    return doubt or ("has words that the reading leaves out" if stray else "")


def _doubt_of_keep_out(before: str, after: str, after_keep_out: bool) -> str:
    if _warns(f"{before} , {after}"):
        return ""
    verb = _meaning(before)
    if verb:
        return "forbids nothing" if _has(_ONWARD, verb) and not _has("or|nor", before) else ""
    return "" if after_keep_out or _meaning(after) else "forbids nothing"


def _doubt_of_leg(kind: Kind, before: str, after: str, after_keep_out: bool) -> str:
    around, verb = f"{before} , {after}", _meaning(before)
    if _warns(around):
        return "may be a keep-out"
    if _has("or|nor", around):
        return "leaves a choice open"
    onward = verb == "to" and _has(rf"then|{patterns.ON_THE_WAY}", before)
    if (
        after_keep_out
        and not onward
        and re.match(rf"$|\S+ing |({_PREPOSITION}) ", verb and f"{verb} ")
    ):
        return "may be one more keep-out"
    lead = re.sub(rf" ?(?<!\S)({_EVERY})$", "", before)
    if (lead != before) != (kind == "visit_each"):
        return "does not agree with the reading about how many"
    onward_words = patterns.LEAVE if kind == "leave_room" else _ONWARD
    if (verb or kind == "leave_room") and not re.search(rf"(?<!\S)({onward_words})$", lead):
        return "does not say to go there"
    other = r"to|at|into" if kind == "pass_near" else r"past|via|through|pass(ing)?"
    if re.search(rf"(?<!\S)(?<!next )(?<!close )({other})$", lead):
        return "does not agree with the reading about stopping there"
    return ""


def _parts(text: str) -> list[str]:
    return re.split(rf"(?<!\S)(?:{_BOUNDARY})(?! that)(?!\S)", text)


def _meaning(text: str) -> str:
    """What is left without connectives and courtesies."""
    return _without(_FILLER, f"{text.strip()} .").strip()


def _warns(text: str) -> bool:
    text = _without(_REASSURANCE, text)
    return _has(_WARNS, text) or any(map(is_misspelt_warning, text.split()))


def _has(pattern: str, text: str) -> bool:
    return re.search(rf"(?<!\S)(?:{pattern}) ", f"{text} ") is not None


def _without(pattern: str, text: str) -> str:
    return re.sub(rf"(?<!\S)(?:{pattern}) ", "", f"{text} ")
