"""Checks another reader's account of a sentence against the sentence itself.

The reader, a model, says which phrases there are and what to do about each. Each must be in the
sentence word for word. The words around it must bear out its kind, and must name no other object.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sightline.grammar import assemble, parse_phrase, patterns, words
from sightline.grammar.cursor import Cursor, ParseError
from sightline.grammar.nouns import is_misspelt_warning
from sightline.instruction import Constraint, Instruction, Kind, Phrase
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
_FILLER = "|".join([patterns.STAY, *(joint for _, joint in patterns.JOINTS), patterns.COURTESY])
_REASSURANCE = r"(don'?t|do not) forget|(be|being) careful(?= to )"


class Claim(NamedTuple):
    kind: Kind
    phrases: tuple[str, ...]


@dataclass
class _Span:
    """A claim, and where its phrases lie among the sentence's words."""

    kind: Kind
    phrases: tuple[Phrase, ...]
    start: int
    end: int


def audit(text: str, claims: Sequence[Claim]) -> Instruction:
    """The instruction that the claims describe, or a `ParseError` at the first doubt."""
    cursor = Cursor(text)
    spans = _find(cursor.words, claims)
    spoken = sorted(spans, key=lambda span: span.start)
    said: dict[int, str] = {}
    opening = 0
    for index, span in enumerate(spoken):
        limit = spoken[index + 1].start if index + 1 < len(spoken) else len(cursor.words)
        closing = _closing(cursor.words, span.end, limit, last=span is spoken[-1])
        before, after = cursor.words[opening : span.start], cursor.words[span.end : closing]
        doubt = _doubt(
            span, " ".join(before), " ".join(after), spoken[index - 1] if index else None
        )
        said[span.start] = cursor.said(opening, closing).strip(" ,.;!")
        if doubt:
            raise ParseError(f'"{said[span.start]}" {doubt}')
        opening = closing
    constraints = [Constraint(kind=s.kind, phrases=s.phrases, text=said[s.start]) for s in spans]
    legs = [one for one in constraints if not one.kind.startswith("avoid")]
    return assemble(text, legs, [one for one in constraints if one.kind.startswith("avoid")])


def _find(sentence: list[str], claims: Sequence[Claim]) -> list[_Span]:
    """Longest first, so that "the sofa" is not found inside "the lamp near the sofa"."""
    free: list[str | None] = list(sentence)
    spans: dict[int, _Span] = {}
    for index, claim in sorted(enumerate(claims), key=lambda pair: -len("".join(pair[1].phrases))):
        phrases = tuple(parse_phrase(phrase) for phrase in claim.phrases)
        texts = [phrase.text for phrase in phrases]
        if claim.kind.endswith("between") and len(set(texts)) == 1 and phrases[0].plural:
            phrases, texts = (phrases[0], phrases[0]), texts[:1]
        if len(phrases) != (2 if claim.kind.endswith("between") else 1):
            raise ParseError(f"{claim.kind} has the wrong number of objects")
        sought = Cursor(" and ".join(texts)).words
        start = next((i for i in range(len(free)) if free[i : i + len(sought)] == sought), None)
        if start is None:
            raise ParseError(f'"{" and ".join(texts)}" is not in the sentence')
        end = start + len(sought)
        if start and re.fullmatch(patterns.DETERMINER, free[start - 1] or ""):
            start -= 1
        free[start:end] = [None] * (end - start)
        spans[index] = _Span(claim.kind, phrases, start, end)
    return [spans[index] for index in range(len(claims))]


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
    if _has(patterns.BETWEEN, before) != span.kind.endswith("between"):
        return "does not agree with the reading about a gap"
    after_keep_out = previous is not None and previous.kind.startswith("avoid")
    if span.kind.startswith("avoid"):
        doubt = _doubt_of_keep_out(before, after, after_keep_out)
        remarks = [part for part in _parts(after)[1:] if not _has(_IT, part)]
    else:
        doubt = _doubt_of_leg(before, after, after_keep_out)
        remarks = [after]
    stray = any(map(_meaning, [*_parts(before)[:-1], *remarks]))
    return doubt or ("has words that the reading leaves out" if stray else "")


def _doubt_of_keep_out(before: str, after: str, after_keep_out: bool) -> str:
    if _warns(f"{before} , {after}"):
        return ""
    verb = _meaning(before)
    if verb:
        return "forbids nothing" if _has(_ONWARD, verb) and not _has("or|nor", before) else ""
    return "" if after_keep_out or _meaning(after) else "forbids nothing"


def _doubt_of_leg(before: str, after: str, after_keep_out: bool) -> str:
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
    if verb and not re.search(rf"(?<!\S)({_ONWARD})$", before):
        return "does not say to go there"
    return ""


def _parts(text: str) -> list[str]:
    return re.split(rf"(?<!\S)(?:{_BOUNDARY})(?! that)(?!\S)", text)


def _meaning(text: str) -> str:
    """What is left without connectives and courtesies."""
    return _without(_FILLER, f"{text.strip()} .").strip()


def _warns(text: str) -> bool:
    text = _without(_REASSURANCE, text)
    return _has(words.WARNINGS, text) or any(map(is_misspelt_warning, text.split()))


def _has(pattern: str, text: str) -> bool:
    return re.search(rf"(?<!\S)(?:{pattern}) ", f"{text} ") is not None


def _without(pattern: str, text: str) -> str:
    return re.sub(rf"(?<!\S)(?:{pattern}) ", "", f"{text} ")
