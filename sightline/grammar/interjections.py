"""Sentences that are about the mission in hand: "stop", "pause", "resume" and "not that one".

They are looked for before any errand is, so that "Stop! Stairs!" is never a place to go.
"""

import re

from sightline.grammar import patterns
from sightline.grammar.cursor import MAX_CHARACTERS
from sightline.grammar.negations import negations_in
from sightline.grammar.stop_words import ALARM, CRY, WHAT, plain_clauses
from sightline.instruction import Constraint, Kind

_NOT_THAT = (
    r"((that's|thats|that is|this is|it's|it is) )?"
    r"(not (that|this|the right|the correct) one|not (that|this|it)|(the )?wrong (one|thing|place))"
    r"|(that|this|it) (isn'?t) (it|the (right )?one)"
    r"|((i meant?|i want(ed)?|try|go to) )?(the other|another|a different) one"
    r"|try (another|the next one)"
)
_FILLER = (
    r"no|nope|oh|sorry|and|right (now|away)|at once|(at )?this (instant|second|minute)|asap|quick"
    r"|as soon as (possible|you can)|by all means|for (now|good)|make it|some(body|one)"
    r"|i said|damn( it)?|dammit|for \w+('s)? sake|oh my god|in the name of \w+"
    rf"|{patterns.COURTESY}"
)
_SAYINGS: tuple[tuple[Kind | None, re.Pattern[str]], ...] = (
    ("not_that", re.compile(rf"(?:{_NOT_THAT}) ")),
    ("pause", re.compile(rf"(?:pause|suspend)( ({WHAT}))? ")),
    ("stop", re.compile(rf"(?:{CRY}|{ALARM})( ({WHAT}))? ")),
    (None, re.compile(rf"(?:{_FILLER}) ")),
)
# A cry that runs on into its reason, with no comma: "stop there's a child".
_RUNS_ON = re.compile(
    rf"(?:(?:{CRY}|no|oh|hey|please|robot) )*?(?:{CRY}) "
    r"(?:there'?s|there (is|are)|(you|it|i|we|he|she|they|that)('\w+)?|your|the|an?|some\w+|or"
    r"|because|\w+ing) "
)
_PLEASE = r"(?:(?:please|ok|okay|now|robot|thanks|thank you|(?:can|could|would) you) )*"
_ERRAND = re.compile(
    rf"(?:(?:and|first|just|next) )?{_PLEASE}(?!\w+ing )(?:{patterns.GO}|{patterns.VISIT}"
    rf"|{patterns.PASS}|{patterns.TAKE}|{patterns.LEAVE}|turn|back|reverse|then|to"
    rf"|(?:{patterns.STOP}|stay) (?:{patterns.AT}|{patterns.BETWEEN}|for|\d+)) "
)
# It frees a robot that somebody held, so no slip, filler or further word is allowed for.
_RESUME = re.compile(
    rf"{_PLEASE}(?:you (?:can|may) )?(?:resume|unpause|continue|carry on|keep going)"
    rf"(?: (?:(?:the|your) )?(?:mission|task|errand)| driving)? {_PLEASE}"
)
_ONLY_WAIT = re.compile(rf"{_PLEASE}wait (?:(?:right )?t?here )?{_PLEASE}")  # a leg of its own
_ONLY_NO = re.compile(r"(?:(?:oh|please) )*(?:(?:no|nein|non|don'?t) )+(?:please )?")


def interjection_in(text: str) -> Constraint | None:
    """The sentence's one constraint, if it is no errand. Its length and script do not matter."""
    if (kind := _kind(plain_clauses(text))) is None:
        return None
    said = " ".join(text.split())[:MAX_CHARACTERS].strip(" .,!?")
    return Constraint(kind=kind, phrases=(), text=said.encode(errors="replace").decode())


def says_to_keep_out(text: str) -> bool:
    """Whether it forbids something, in a clause that is no interjection: "Pause, avoid the rug"."""
    rest = (clause for clause in set(plain_clauses(text)) if _sayings(clause) is None)
    return any(any(negations_in(clause)) for clause in rest)


def _kind(clauses: list[str]) -> Kind | None:
    whole = "".join(clauses)
    if _RESUME.fullmatch(whole):
        return "resume"
    if _ONLY_NO.fullmatch(whole):
        return "stop"
    if _ONLY_WAIT.fullmatch(whole):
        return None
    heard = {clause: _sayings(clause) for clause in set(clauses)}
    said = {kind for kinds in heard.values() for kind in kinds or ()}
    rest = [clause for clause, kinds in heard.items() if kinds is None]
    if "not_that" in said and not rest:
        return "not_that"
    if any(_ERRAND.match(c) and not _RUNS_ON.match(c) for c in rest):
        return None  # "Stop, and go to the sofa."
    if "stop" in said or any(map(_RUNS_ON.match, rest)):
        return "stop"
    return "pause" if "pause" in said else None


def _sayings(clause: str) -> set[Kind] | None:
    """What the clause says, if it has no other words."""
    said: set[Kind] = set()
    at = 0
    while at < len(clause):
        matches = ((kind, pattern.match(clause, at)) for kind, pattern in _SAYINGS)
        kind, match = next((one for one in matches if one[1]), (None, None))
        if match is None:
            return None
        said.update([kind] if kind else [])
        at = match.end()
    return said
