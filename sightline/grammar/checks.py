"""Reads a question that sends the robot to look: "is the door open", "see how many mugs there are".

What is only a matter of finding a noun becomes an `exists`, which any detector can answer.
"""

import re
from typing import Any, NamedTuple

from sightline.grammar import patterns, words
from sightline.grammar.cursor import Cursor
from sightline.grammar.errors import ParseError, UnsupportedError
from sightline.grammar.nouns import is_misspelt_warning
from sightline.grammar.phrases import PhraseReader
from sightline.grammar.questions import read_question
from sightline.grammar.sights import is_several
from sightline.instruction import Constraint, Phrase
from sightline.language.dictionary import may_be_a_state

_MOST_STATE_WORDS = 8

_DIRECT = (
    r"(?<!you )(is|are)(?! (you|we) )"
    r"|(does|do|has|have)(?= (the|my|our|any\w*|all|every|each|it) )"
    r"|how many|count|(do|can) you see|what('s)?"
)
_END = (
    r"[,.]|and|then|but|before|after|while|so|please|pls|plz|thanks|thank you|for me|via"
    rf"|{patterns.AVOID}|(?!not ($|[,.] ))({patterns.NOT})"
    rf"|({patterns.MOVE}) ({patterns.TO}|{patterns.PAST})|(come|go|head) back|stop|turn|return"
)
_IDLE = r" (or not|(right )?now|at the moment|yet|today)(?= |$)| (still|currently|already)(?= )"
_COPULA = r"is|are|(has|have) been|(was|were) left"
_VERB = r"(need|look|seem|contain|show|work)s?|has|have|got|been"
_PERSON = r"(any|some)(one|body)|(any |a )?(people|person)"
_ANY = r"(any|either|one) of|any|some|an?"
_HERE = r"((in|over) )?there|in (it|here)|inside|here|around|home|in"
_PLACE = "|".join(
    [*(pattern for _, pattern in patterns.RELATIONS), patterns.BETWEEN, patterns.SIDE, "in|inside"]
)
_PLACED = rf"({patterns.LINK} )?({_PLACE}) (?!use$|fire$|standby$|the way$|({_PLACE}) )\S.*"
_DEGREE = r"all|fully|completely|properly|wide|half|very|too|nearly|being|left"
_STATE = (
    r"((turned|switched) )?(on|off)|up|down|out|ajar|shut|ok|okay|blocked|in use|on fire|on standby"
    r"|in the way|(out|full) of \w+|\w+ed (in|up|out|over|away|down)"
)
_WHERE = rf"({patterns.NEAR}|in|at)(?= ({patterns.DETERMINER}|room) )"


class _Claim(NamedTuple):
    subject: str
    verb: str  # "is", for any form of it
    state: str


def read_check(cursor: Cursor, last: Phrase | None) -> Constraint | None:
    """`last` is what "it" would mean. If this is no question, the cursor stays."""
    start = cursor.at
    sent = cursor.take(patterns.FIND_OUT)
    if not (sent or cursor.sees(_DIRECT)):
        return None
    said = re.sub(_IDLE, "", _words_of_question(cursor))
    if re.fullmatch(r"check|verify|confirm", sent) and not _stated(said):  # "check the plant"
        cursor.at = start
        return None
    reader = _CheckReader(cursor, last, start)
    leg = reader.read(said, is_direct=not sent)
    moves = any(phrase.noun == "person" for phrase in leg.phrases)
    afresh = bool(start or sent or moves or leg.question)
    return leg.model_copy(update={"text": cursor.said(start), "afresh": afresh})


def _words_of_question(cursor: Cursor) -> str:
    """Step over them. The "and" of "between the bed and the desk" does not end them."""
    said: list[str] = []
    while not cursor.at_end:
        if said and cursor.sees(_END) and not (cursor.word == "and" and _awaits_and(said)):
            break
        said.append(cursor.take(r"\S+"))
    return re.sub(r"\b(\w+)'s(?= |$)", _uncontracted, " ".join(said)).replace(" _ ", "_")


def _awaits_and(said: list[str]) -> bool:
    return said.count("between") > said.count("and") and not said[-1].endswith("s")


def _uncontracted(word: re.Match[str]) -> str:
    """It is a verb in "the door's open", and is not in "Anna's door is open"."""
    before, after = word.string[: word.start()], word.string[word.end() :].strip()
    has_verb = re.search(rf"\b({_COPULA}|{_VERB}|does|do)\b", f"{before} {after}")
    is_verb = re.fullmatch(rf"{_PERSON}|it|there|what", word[1]) or not (has_verb or "'s" in after)
    return f"{word[1]} is" if is_verb and not word.string.startswith("count") else word[0]


def _stated(said: str) -> _Claim | None:
    """Of "the door is open"."""
    for verbs in (_COPULA, _VERB):
        shape = rf"(?P<subject>.+?)(?<! that)(?<! which) (?P<verb>{verbs})( (?P<state>.+))?"
        if found := re.fullmatch(shape, said):
            verb = "is" if verbs is _COPULA else found["verb"]
            return _Claim(found["subject"], verb, found["state"] or "")
    return None


def _asked(said: str) -> _Claim | None:
    """Of "is the door open", where no verb parts the thing from its state."""
    verb, *rest = said.split()
    if verb not in ("is", "are"):
        return _stated(" ".join(rest))
    for at in range(1, len(rest)):
        subject, state = " ".join(rest[:at]), " ".join(rest[at:])
        if re.fullmatch(rf"{_PERSON}|it", subject):
            return _Claim(subject, "is", state)
        ends_a_noun = rest[at - 1] not in words.FUNCTION_WORDS
        if ends_a_noun and _is_a_state(_without_where(state)[0]):
            return _Claim(subject, "is", state)
    found = re.fullmatch(rf"(?P<subject>.+?) (?P<state>{_PLACED}|{_HERE})", " ".join(rest))
    return _Claim(found["subject"], "is", found["state"]) if found else None


def _without_where(state: str) -> tuple[str, str]:
    """In "is the light on in the kitchen", the last words say which light."""
    found = re.search(rf" ({_WHERE})", state)
    return (state[: found.start()], state[found.start() :]) if found else (state, "")


def _is_a_state(state: str) -> bool:
    bare = re.sub(rf"^(({_DEGREE}) )+", "", state)
    if re.fullmatch(patterns.LINK, bare):  # "standing" adds nothing to where it stands
        return False
    return bool(re.fullmatch(_STATE, bare)) or all(map(may_be_a_state, bare.split()))


class _CheckReader:
    def __init__(self, cursor: Cursor, last: Phrase | None, start: int) -> None:
        self._cursor, self._last, self._start = cursor, last, start

    def read(self, said: str, is_direct: bool) -> Constraint:
        if re.match(r"(how many|count|what|(is|are) there|(do|can) you see)\b", said):
            return self._about_nouns(said)
        if listed := re.fullmatch(r"(there (is|are)|you (can )?see) (?P<what>.+)", said):
            return self._about_nouns(f"is there {listed['what']}")
        claim = _asked(said) if is_direct else _stated(said)
        if claim is None or not (claim.state or claim.verb != "is"):
            raise self._stuck('ask whether one kind of thing is so, as in "is the door open"')
        self._refuse_a_hidden_clause(claim.state)
        if claim.verb == "is" and claim.subject != "it" and self._only_places(claim.state):
            return self._about_nouns(f"is there {claim.subject} {claim.state}")
        return self._judged(claim, said if is_direct else "")

    def _only_places(self, state: str) -> bool:
        return bool(re.fullmatch(rf"{_PLACED}|{_HERE}", state))

    def _about_nouns(self, said: str) -> Constraint:
        """With "it" spelt out. `arrivals` sees to "there"."""
        last, said = self._last, re.sub(r"\ba?round it\b", "near it", said)
        if not re.search(r"\b(is|are) there$|^what", said):
            said = re.sub(r" ((in|over) )?there$| (inside|home|in)$", "", said)
        if last and last.is_room:
            said = re.sub(r" (in|inside) it$", " in here" * said.startswith("what"), said)
        if last and not re.search(r"\b(with|has|have)\b", said):
            it = " ".join(["the nearest", *last.attributes, last.noun]) if last.is_thing else ""
            said = re.sub(r"\bit\b", lambda _: it or last.text, said)
        leg = read_question(Cursor(said, self._cursor.names))
        if leg is None or leg.kind not in ("count", "exists", "contents", "in_view"):
            raise self._stuck("ask about one kind of thing")
        return leg

    def _judged(self, claim: _Claim, as_asked: str) -> Constraint:
        subject, verb, state = claim
        question = as_asked or f"is it true that {subject} {verb} {state}".strip()
        if subject == "it" and self._last:
            phrase, each = self._last, "all" * is_several(self._last)
        elif re.fullmatch(rf"{_PERSON}|it", subject):  # "is anyone using the printer"
            phrase, each = self._looked_at(state), ""
        else:
            state, where = _without_where(state)
            phrase, each = self._subject(subject + where)
        if verb == "is":
            named = (
                f"this {phrase.name}" if each else phrase.text if phrase is self._last else subject
            )
            verb = "are" if phrase.plural and not each and named.endswith("s") else "is"
            question = f"{verb} {named} {state.removeprefix('all ')}"
        fields: dict[str, Any] = {"each": each or None, "question": f"{question}?"}
        return Constraint(kind="judge", phrases=(phrase,), text="", **fields)

    def _looked_at(self, state: str) -> Phrase:
        if found := re.search(r"\b(the|my|our|this|room) .*", state):
            return self._phrase(found[0])
        if self._last is None:
            raise self._stuck("say where to look")
        return self._last

    def _subject(self, said: str) -> tuple[Phrase, str]:
        """And whether it must be so of all such things, or of any."""
        if found := re.match(rf"((?P<any>{_ANY})|{patterns.EVERY}) ", said):
            phrase = self._phrase(said[found.end() :], things=True)
            each = "any" if found["any"] else "all"
        else:
            phrase = self._phrase(said)
            each = "all" if is_several(phrase) else ""
        if each and not phrase.is_thing:
            raise self._stuck("ask about one room at a time")
        return phrase.model_copy(update={"plural": phrase.plural or bool(each)}), each

    def _phrase(self, said: str, things: bool = False) -> Phrase:
        cursor = Cursor(re.sub(r"\bdoor (to|of) ", "door by ", said), self._cursor.names)
        if cursor.sees("your"):
            raise self._stuck("the robot cannot see itself")
        phrase = PhraseReader(cursor).target(things=things)
        if not cursor.at_end:
            raise cursor.stuck()
        return phrase

    def _refuse_a_hidden_clause(self, state: str) -> None:
        """Its words go to a model unread, so none may be a warning, or turn the answer round."""
        rest = re.sub(rf"(?<!\S)({_STATE})(?= ($|{_WHERE}))", "", f"{state} ")
        if re.search(r"\bor\b", rest):
            raise UnsupportedError(str(self._stuck("ask a question that has a yes or a no")))
        warns = re.search(rf"(?<!\S)({words.WARNINGS}) ", rest)
        if warns or any(map(is_misspelt_warning, rest.split())):
            raise self._stuck("ask whether a thing is so, with no negation or warning")
        if len(rest.split()) > _MOST_STATE_WORDS:
            raise self._stuck("this may be more than one question")

    def _stuck(self, why: str) -> ParseError:
        return self._cursor.stuck(why, self._start)
