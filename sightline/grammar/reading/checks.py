"""Holds a model's form against the sentence.

In any language, its quotes must cover the sentence, each negation must end in a keep-out, and no
number may be lost. English is also checked for a lost thing or side, and for a remark made a leg.
"""

import re

from sightline.grammar import ParseError, patterns, words
from sightline.grammar.negations import folded, is_put_last, negations_in
from sightline.grammar.numerals import WHOLE, value
from sightline.grammar.reading.form import Form
from sightline.grammar.reading.quotes import Quoted, Quotes, Span
from sightline.grammar.refusals import HANDLES
from sightline.language.dictionary import is_english
from sightline.language.nouns import canonical_noun
from sightline.language.plurals import singular

_FOREIGN_SHARE = 0.35  # many words of French, such as "pour" and "cuisine", are English too
_SHORT = 2  # letters: a dictionary has so short a word whatever the language
_CRY_WORDS = 2  # "Treppe links!"
_ONLY_ENGLISH = {"the", "please", "and", "then", "avoid", "don't", "not", "near", "with", "your"}
_CHAT = {"go", "tv", "ok", "okay", "pls", "plz", "thx", "hey", "gonna", "yeah", "nope", "sightline"}
_CORRECTS = {"not", "no", "nope", "wrong", "other", "another", "different", "else", "next"}

_JOINS = re.compile(  # a model need not quote these
    r"((and|then|but|so|please|und|dann|aber|et|puis|mais|y|luego|pero|e|poi|ma|en|dan|и|потом"
    r"|然后|そして)( |$))+"
)
_LIST_NUMBER = r"(?:^|(?<=\s))\(?\d[.)](?=\s+\w)"
_TELLING = (words.THINGS | words.ROOMS | words.HAZARDS | words.COLOURS) - {
    *("can", "stand", "step", "steps", "floor", "room", "picture", "photo", "camera", "wheel")
}
_SIDES = r"\b(?:on|to|at) (?:the|your) (left|right)\b|\b(left|right)(?: side)? of\b|\b(behind)\b"
_REMARKS = re.compile(
    r"(you('ll| will| may| might|'re| are)( \w+)?|it('s| is| gets)( \w+)*|there('s| is| are)"
    r"|remember|note|notice|(\w+ )?\w+(ren|le|s) (are )?\w+ing|at|past)"
    r"( (near|by|at|on|past|next to))?"
    r"|.*\b(slowly|carefully|gently) (near|by|at|past|next to)"
)
_IN_TURN = r"\b(then|next|first|finally|after\w*( that)?|last(ly)?|and)\W*$"
_REORDERS = (
    r"\b(before|after|via|first|last|once|when|until|on (the|your) way|en route|\w+ing|by)\b"
)


def check(text: str, form: Form, plain: str) -> None:
    """`plain` is the reading, in English."""
    quotes = Quotes(text, form)
    lost = [run for run in quotes.left_out() if not (_JOINS.fullmatch(run) or run.isdigit())]
    if lost:
        raise ParseError(f'it leaves out "{lost[0]}"')
    is_english = not _is_foreign(quotes.text)
    _check_negations(quotes)
    _check_numbers(quotes.text, form, plain, is_english)
    _check_nouns(quotes)
    legs = [one for one in quotes.clauses if not one.clause.forbids]
    for leg in legs:
        _check_a_hazard(quotes, leg, is_english)
    if is_english:
        _check_words(quotes, plain)
        _check_order(quotes, legs)
        for one in quotes.clauses:
            _check_lead(quotes, one)


def check_a_correction(text: str) -> None:
    said = set(re.findall(r"\w+", folded(text)))
    if words.THINGS & said or not (_is_foreign(folded(text)) or _CORRECTS & said):
        raise ParseError("the sentence does not say that it is the wrong one")


def _is_foreign(text: str) -> bool:
    """Whether enough of its words are not English. In doubt, it is English."""
    said = re.findall(r"[^\W\d_]+(?:['-]\w+)*", text)
    spoken = [word for word in said if word[1:] or not word.isascii()]
    strange = sum(not _is_english(word) for word in spoken)
    return _ONLY_ENGLISH.isdisjoint(said) and strange > _FOREIGN_SHARE * len(spoken)


def _is_english(word: str) -> bool:
    if word in words.FUNCTION_WORDS or word in _CHAT or re.fullmatch(words.WARNINGS, word):
        return True
    return len(word) > _SHORT and all(map(is_english, word.removesuffix("'s").split("-")))


def _check_negations(quotes: Quotes) -> None:
    """Each is a keep-out's, and the thing that follows it is not somewhere to go."""
    named = sorted(
        (span.start, one.clause.forbids) for one in quotes.clauses for _, span in one.things
    )
    for word in negations_in(quotes.text):
        at, clause = word.start(), quotes.clause_round(word.start())
        holders = [one.clause for one in quotes.clauses if one.holds(at)]
        if any(word[0] in folded(holder.state).split() for holder in holders):
            continue  # "is the light off?"
        if not any(holder.forbids for holder in holders):
            raise ParseError(f'it has no keep-out for "{word[0]}"')
        after = [forbids for start, forbids in named if at <= start < clause.end]
        before = [forbids for start, forbids in reversed(named) if clause.start <= start < at]
        nearest = (before + after if is_put_last(word[0]) else after + before)[:1]
        if nearest == [False]:
            raise ParseError(f'it goes to what "{quotes.words(clause).strip()}" may forbid')


def _check_numbers(text: str, form: Form, plain: str, is_english: bool) -> None:
    kept = {c.amount for c in form.clauses} | {n for t in form.things for n in (t.count, t.nth)}
    kept |= {float(number) for number in re.findall(r"\d+", plain)}
    text = re.sub(_LIST_NUMBER, "", text) if re.match(r"\W*1[.)]\s", text) else text
    said = {n: float(n.replace(",", ".")) for n in re.findall(r"\d+(?:[.,]\d+)?", text)}
    if is_english:
        spelt = re.finditer(rf"\b(?!one\b|\d)({WHOLE})( and a half)?\b", text)
        said |= {found[0]: value(found[0]) for found in spelt}
        said |= {"twice": 2.0} if re.search(r"\btwice\b", text) and 180 not in kept else {}
    if lost := [spelling for spelling, number in said.items() if number not in kept]:
        raise ParseError(f"it leaves out the number {lost[0]}")


def _check_nouns(quotes: Quotes) -> None:
    """A noun that both languages share, such as "sofa", must be put where the sentence has it."""
    things = [pair for one in quotes.clauses for pair in one.things]
    for thing, span in things:
        said = {singular(word) for word in re.findall(r"\w+", quotes.words(span))}
        others = {folded(other.noun) for other, _ in things} - {folded(thing.noun)}
        if said & others and not (said & set(folded(thing.noun).split()) or thing.placed):
            raise ParseError(f'it takes "{thing.quote}" for a {thing.noun}')


def _check_a_hazard(quotes: Quotes, leg: Quoted, is_english: bool) -> None:
    """People call these out. To go to one, the sentence must plainly say so."""
    for thing, span in leg.things if leg.clause.kind.startswith(("goto", "pass", "find")) else ():
        *looks, head = [*thing.looks, *folded(thing.noun).split()]
        if singular(head) not in words.HAZARDS and words.ALARMING.isdisjoint(looks):
            continue
        clause = quotes.clause_round(span.start)
        lead = quotes.text[clause.start : span.start]
        is_all = not re.search(r"\w", quotes.text[: clause.start] + quotes.text[clause.end :])
        is_an_order = is_all and len(quotes.text.split()) > _CRY_WORDS
        if not (re.search(r"\w", lead) if is_english else is_an_order):
            raise ParseError(f'"{thing.quote}" may have been a warning')


def _check_words(quotes: Quotes, plain: str) -> None:
    """No thing, colour or side is lost. A remark may speak of what is "my" or "a" thing."""
    plain = folded(plain)
    kept = {singular(word) for word in re.findall(r"\w+", plain)}
    kept |= {canonical_noun(pair) for pair in re.findall(r"(?=\b(\w+ \w+))", plain)}
    kept |= {word for name in kept for word in canonical_noun(name).split()}
    for found in re.finditer(r"\w+", quotes.text):
        word, at = singular(found[0]), found.start()
        is_idle = any(span.holds(at) for span in quotes.idle)
        is_own = re.search(r"\b(my|our|an?|some) (\w+ )?$", quotes.text[:at])
        if word in words.ALARMING and is_idle:
            raise ParseError(f'it leaves out the warning "{found[0]}"')
        if word not in _TELLING or (is_idle and is_own and word not in words.HAZARDS):
            continue
        if kept.isdisjoint([word, *canonical_noun(word).split()]):
            raise ParseError(f'it leaves out "{found[0]}"')
    for found in re.finditer(_SIDES, quotes.text):
        if (side := next(filter(None, found.groups()))) not in plain:
            raise ParseError(f'it leaves out the side "{side}"')


def _check_order(quotes: Quotes, legs: list[Quoted]) -> None:
    starts = [leg.things[0][1].start if leg.things else leg.start for leg in legs]
    is_as_said = starts == sorted(starts) or not all(
        any(leg.holds(span.start) for _, span in leg.things) or not leg.things for leg in legs
    )
    leads = [quotes.text[quotes.clause_round(at).start : at] for at in starts]
    ends_early = re.search(r"\b(after(?! (that|this|which))|via)\b(?!.* (go|head) )", leads[-1])
    begins_late = re.search(r"\bbefore\b(?! (that|anything))", leads[0])
    may_differ = re.search(_REORDERS, quotes.text)
    if len(legs) > 1 and (ends_early or begins_late or not (is_as_said or may_differ)):
        raise ParseError("its legs are not in the order that the sentence gives")


def _check_lead(quotes: Quotes, one: Quoted) -> None:
    """What stands before a thing shows whether it is somewhere to go."""
    kind, said = one.clause.kind, " ".join(map(quotes.words, one.spans))
    sides = set(re.findall(r"\b(left|right)\b", said))
    if kind.startswith("turn") and sides and kind.removeprefix("turn_") not in sides:
        raise ParseError(f'"{said}" is no {kind}')
    if not one.things or not kind.startswith(("goto", "pass", "stop_", "visit", "avoid")):
        return
    span = one.things[0][1]
    clause = quotes.clause_round(span.start)
    lead = " ".join(re.findall(r"[\w']+", quotes.text[clause.start : span.start]))
    lead = re.sub(rf" ?\b({patterns.DETERMINER})$", "", lead)
    if re.search(r"\bbetween( the)?( two)?$", lead) and not kind.endswith("between"):
        why = "is about a gap"
    elif one.clause.forbids:
        why = _against_a_keep_out(quotes, one, lead)
    else:
        why = _against_a_leg(quotes, one, lead, clause)
    if why:
        raise ParseError(f'"{quotes.words(clause).strip()}" {why}')


def _against_a_keep_out(quotes: Quotes, one: Quoted, lead: str) -> str:
    warns = any(one.holds(word.start()) for word in negations_in(quotes.text))
    return "forbids nothing" if re.search(r"\bto(wards?)?$", lead) and not warns else ""


def _against_a_leg(quotes: Quotes, one: Quoted, lead: str, clause: Span) -> str:
    before, span = quotes.text[: clause.start], one.things[0][1]
    earlier = [other for other in quotes.clauses if other.start < one.start]
    follows_a_keep_out = earlier and max(earlier, key=lambda q: q.start).clause.forbids
    is_in_turn = re.search(_IN_TURN, before)
    rest = re.sub(_SIDES + r"|\b(ahead|please)\b", "", quotes.text[span.end : clause.end])
    is_bare = not (lead or re.search(r"\w", rest))
    rows = (
        (re.search(r"\bn?or\b", quotes.words(clause)), "leaves a choice open"),
        (re.search(rf"\b({HANDLES})( up| me)?$", lead), "needs an arm"),
        (earlier and _REMARKS.fullmatch(lead) and "then" not in before[-8:], "may be a remark"),
        (earlier and is_bare and not is_in_turn, "may be a warning"),
        (follows_a_keep_out and is_bare and "then" not in before[-8:], "may be one more keep-out"),
        (one.clause.kind == "goto" and re.search(r"\b(past|via)$", lead), "does not say to stop"),
        (one.clause.kind == "goto" and re.search(r"\b(every|each)$", lead), "means them all"),
    )
    return next((why for holds, why in rows if holds), "")
