"""Reads a model's rewriting of a sentence, and holds it against the original.

English is checked word by word. Of another language, what can be checked is its numbers, its
negations, and the words that it shares with the English.
"""

import re

from sightline.grammar import parse, words
from sightline.grammar.audit import borne_out
from sightline.grammar.cursor import Cursor
from sightline.grammar.errors import ParseError
from sightline.grammar.negations import negation_in
from sightline.grammar.numerals import WHOLE, value
from sightline.grammar.remarks import is_a_hazard
from sightline.grammar.spelling import plain_words
from sightline.instruction import Constraint, Instruction
from sightline.language.dictionary import is_english

_DIGITS = r"\d+(?:[.,]\d+)?"
_FOREIGN_SHARE = 0.35  # many words of French, such as "pour" and "cuisine", are English too
_SHORT = 2  # letters: a dictionary has so short a word whatever the language
_CRY_WORDS = 2  # "Treppe links!"
_ONLY_ENGLISH = {"the", "please", "and", "then", "avoid", "don't", "not", "near", "with", "your"}
_CHAT = {"go", "tv", "ok", "okay", "pls", "plz", "thx", "hey", "gonna", "yeah", "nope", "sightline"}
_CORRECTS = {"not", "no", "nope", "wrong", "other", "another", "different", "else", "next"}
_CLAUSE_BREAK = r"[,.;:!?()\n\u060c\u3001\u3002\uff01\uff0c\uff1b]"


def read_rewriting(text: str, english: str) -> Instruction:
    """What the grammar makes of `english`, or a `ParseError` if `text` does not bear it out.

    The instruction's text is the English.
    """
    instruction, said = parse(english), Cursor(text).words
    kind, foreign = instruction.legs[0].kind, _is_foreign(said)
    if kind in ("stop", "pause"):  # to stand still is safe, whatever was meant
        return instruction
    if kind == "resume":
        raise ParseError('only "resume" itself frees a robot that is held')
    if kind == "not_that":
        if words.THINGS.intersection(said) or not (foreign or _CORRECTS.intersection(said)):
            raise ParseError("the sentence does not say that it is the wrong one")
        return instruction
    if foreign:
        _check_warnings(text, instruction)
    else:
        _, keep_outs = borne_out(text, instruction.constraints)
        if {one.phrases for one in keep_outs} != {one.phrases for one in instruction.keep_outs}:
            raise ParseError("it bars one thing where the sentence bars them all")
    kept = {value(found[0]) for found in re.finditer(rf"\d+\.\d+|\b({WHOLE})", english.lower())}
    unlisted = re.findall(r"\d+", " ".join(said))  # a list's own numbers are not among its words
    for number in re.findall(_DIGITS, text):
        if re.split("[.,]", number)[0] in unlisted and float(number.replace(",", ".")) not in kept:
            raise ParseError(f"it leaves out the number {number}")
    return instruction


def _is_foreign(said: list[str]) -> bool:
    """Whether enough of its words are not English. In doubt, it is English."""
    spoken = [word for word in said if word[0].isalpha() and (word[1:] or not word.isascii())]
    strange = sum(not _is_english(word) for word in spoken)
    return _ONLY_ENGLISH.isdisjoint(said) and strange > _FOREIGN_SHARE * len(spoken)


def _is_english(word: str) -> bool:
    if word in words.FUNCTION_WORDS or word in _CHAT or re.fullmatch(words.WARNINGS, word):
        return True
    return len(word) > _SHORT and all(map(is_english, word.removesuffix("'s").split("-")))


def _check_warnings(text: str, instruction: Instruction) -> None:
    """Each negation must have become a keep-out, and nothing that it may forbid a leg."""
    clauses = [clause for clause in re.split(_CLAUSE_BREAK, text) if clause.strip()]
    negations = [*filter(None, map(negation_in, clauses))]
    if len(negations) > len(instruction.keep_outs):
        raise ParseError(f'it has no keep-out for "{negations[-1].word}"')
    forbidden = {word for negation in negations for word in plain_words(negation.rest)}
    is_one_order = len(clauses) == 1 and not negations and len(text.split()) > _CRY_WORDS
    for leg in instruction.legs:
        if _nouns(leg) & forbidden:
            raise ParseError(f'"{leg.text}" may be what the sentence forbids')
        if any(map(is_a_hazard, leg.phrases)) and not is_one_order:
            raise ParseError(f'"{leg.text}" may have been a warning')
    wanted = {word for c in clauses if not negation_in(c) for word in plain_words(c)} - forbidden
    for keep_out in instruction.keep_outs if negations else ():
        if _nouns(keep_out) & wanted:
            raise ParseError(f'"{keep_out.text}" is not what the sentence forbids')


def _nouns(constraint: Constraint) -> set[str]:
    return {word for noun in constraint.nouns for word in plain_words(noun)[-1:]}
