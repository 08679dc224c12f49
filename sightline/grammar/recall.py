"""Reads the questions that need no drive: where a thing is, which is nearer, and what is where."""

import re
from collections.abc import Callable

from sightline.grammar import patterns
from sightline.grammar.cursor import Cursor
from sightline.grammar.errors import UnsupportedError
from sightline.instruction import Constraint, Kind, Phrase, RelationKind

_IS = r"(?:'s|s|'re| is| are)"
_ASKS = (
    r"(tell|show|remind) (me|us)|let (me|us) know|(do you )?(happen to )?(know|remember|recall)"
    r"|(do you )?(have )?any (idea|clue)|i (wonder|was wondering|(want|need) to know|forgot)"
    r"|i('?d| would) like to know|i (can'?t|cannot|don'?t) remember|excuse me|sorry|say|and"
    r"|(does )?any(one|body) know|(quick )?question|from memory|report"
)
# What sends the robot to look: "go and check where the printer is".
_GO = r"(go|pop|head|run|drive|nip)( over| back| there| off)*( and| to)?"
_LOOK = r"(double[ -]|re-?)?check|((have|take) a (quick |fresh |new )?)?look( at)?|see|find out"
_GO_AND_LOOK = rf"({_GO} )?({_LOOK})( again| and see| to see)?( and tell (me|us))?"
_AGAIN = (
    rf"({_GO} ({_LOOK}|make sure|confirm|verify)|(double[ -]|re-?)?check|verify|confirm)"
    r"( (on )?(it|that|this|them))?( out)?( again| for yourself| anyway| to be sure)?"
    rf"|({_GO} )?(check|see|make sure)( if| whether| that)? (it's|it is|they're|they are)"
    r" (still|really) there|is it still there|are they still there|look again"
)
_TRAILING = re.compile(
    r"( ([,.]|please|pls|plz|thanks|thank you|cheers|robot|for me|(right |just )?now|exactly|today"
    r"|at the moment|currently|these days|by any chance|do you (know|remember)|from memory))*$"
)

_X, _Y = r"(?P<x>.+?)", r"(?P<y>.+?)"
_YOU = r"(you|u|the robot)"
_SOMEONE = r"(i|we|you|they|he|she|one|people|some(one|body)|any(one|body))"
_PUT = r"(last )?(leave|left|put|see|seen|saw|spot|spotted|keep|kept|park|parked|store|stored)"
_KEPT = (
    r"( (last )?(kept|stored|located|situated|parked|seen|left|hiding|at|gone|got to|again"
    r"|(?<!wall )hanging|standing|sitting|lying))*"
)
_MIGHT = r"(can|could|do|would|will|might|may|should)"
_WHICH_ROOM = r"(which|what) (room|part of the \w+)"
_STUFF = (
    r"what( else| all)?( (kinds?|sorts?) of)?( (things|objects|items|stuff|furniture))?"
    r"|which (things|objects|items)"
)
_SEE = r"(see|saw|seen|find|found|remember|notice|noticed|have|have got|got|know of)"
_SEEN = rf"(do|can|did|have) (you|we) {_SEE}|(you|we)( can| have|'ve)? {_SEE}"
_LINKS: tuple[tuple[RelationKind, str], ...] = (
    ("in", r"in|inside( of)?"),
    ("on", patterns.ON),
    ("below", patterns.BELOW),
    ("above", patterns.ABOVE),
    ("near", rf"{patterns.NEAR}|a?round|at"),
)
_WHERE_AT = rf"(?P<link>{'|'.join(link for _, link in _LINKS)}) {_X}"
_WHAT_IS = rf"({_STUFF})({_IS}( there)?| there (is|are)| ({_SEEN}))"
_AHEAD = r"(in front( of you)?|ahead( of you)?|(from )?(t?here|where you are))"
_ROUND_YOU = r"((all )?(a?round|near|next to|close to|beside) (you|t?here)|(all )?a?round|nearby)"
_WHERE_IS_IT = r"[,.] (have you seen (it|them)|where (is it|are they)|do you know where it is)"
_RANK = (
    r"(the )?(?P<rank>near|clos|f[au]rth)e(r|st)( one)?( away)?( (to|from) (you|here|us|me))?"
    r"( by (route|road))?"
)

# The first row that is the whole question gives its kind. `_X` and `_Y` are what it is about.
_ROWS: tuple[tuple[Kind | str, str], ...] = (
    ("where", rf"where(abouts)?( are| r| is|'re|'s) {_YOU}( at| standing)?|where (you are|are we)"),
    ("where", rf"(in )?{_WHICH_ROOM} (are (you|we)|you are|you're|is (this|that))( in)?"),
    ("where", rf"(what{_IS} )?your( current)? (location|position|whereabouts)"),
    ("where", r"where (have|did) you (got to|get to|gone|go)"),
    ("around", rf"({_WHAT_IS}) {_ROUND_YOU}|describe (your|the) surroundings"),
    ("around", rf"look a?round( you)? (and |, |then )+(tell (me|us)|say) what ({_SEEN})"),
    ("in_view", rf"(describe )?({_STUFF}) ((do|can) (you|u)|you( can)?) see( {_AHEAD})?"),
    ("in_view", r"what( are you|'re you| you are| you're) (looking at|seeing|facing)"),
    ("in_view", rf"what{_IS} (in front of you|ahead( of you)?|in (view|sight))"),
    (
        "in_view",
        r"describe (the|your) (scene|view)|what (does your camera|your camera) (see|show)s?",
    ),
    ("contents", rf"({_WHAT_IS}) (?P<link>in) (?P<x>t?here)"),
    ("contents", rf"what{_IS} (?P<x>t?here)"),
    ("contents", rf"({_WHAT_IS})( (kept|stored|lying|sitting|standing))? {_WHERE_AT}"),
    ("contents", rf"list (every ?thing|(all )?the (things|objects|items)|what{_IS}) {_WHERE_AT}"),
    ("contents", rf"what does {_X} (have|contain|hold)( in it)?"),
    ("contents", rf"(describe|about) {_X}"),
    ("contents", rf"(what{_IS}|list) the contents of {_X}"),
    (
        "compare",
        rf"(which|what)( one| of (them|these|the two))?{_IS} {_RANK}( ,| \.)? {_X} or {_Y}",
    ),
    ("compare", rf"(which|what)( one)? of {_X} (and|or) {_Y} is {_RANK}"),
    ("compare", rf"(is|are) {_X} or {_Y} {_RANK}"),
    ("compare", rf"(is|are) {_X} {_RANK} than {_Y}( is)?"),
    ("compare", rf"are (you|we) {_RANK}( to| from)? {_X} or( to| from)? {_Y}"),
    ("compare", rf"{_X} or {_Y} (,|\.) which( one)?{_IS} {_RANK}"),
    ("find", rf"where(abouts)?({_IS}| was| were) {_X}{_KEPT}"),
    ("find", rf"where {_MIGHT} {_SOMEONE} (find|get) {_X}"),
    ("find", rf"where( did|'d| have| has| do| does)? {_SOMEONE} {_PUT} {_X}( last)?"),
    ("find", rf"where( did|'d| has| have| does| do| {_MIGHT}) {_X} (go|gone|got to|live|be)"),
    ("find", rf"where(abouts)? {_X} (is|are|was|were|went|{_MIGHT} be){_KEPT}"),
    ("find", rf"where (to find|{_SOMEONE} {_MIGHT} find) {_X}"),
    ("find", rf"(in )?{_WHICH_ROOM}({_IS}| has| have| contains) {_X}{_KEPT}( in( it)?)?"),
    ("find", rf"(in )?{_WHICH_ROOM} {_X} (is|are){_KEPT}( in)?"),
    (
        "find",
        rf"((have|did) you|has any(one|body)|when did you)( last)? (seen?|spot(ted)?) {_X}( last)?",
    ),
    ("find", rf"(what{_IS} )?the (location|position|whereabouts) of {_X}"),
    ("find", rf"how far( away| off)?( is it to|{_IS}) {_X}( away)?( from (you|here))?"),
    ("find", rf"(which|what) (way|direction)({_IS}| to) {_X}"),
    (
        "find",
        rf"i(( can'?t| cannot) find|('ve| have)? (lost|mislaid|misplaced)) {_X}( {_WHERE_IS_IT})?",
    ),
    ("find", rf"(?=the |my ){_X} {_WHERE_IS_IT}"),
)
_PATTERNS = tuple((kind, re.compile(row)) for kind, row in _ROWS)
_MOST_OPENINGS = 16  # courtesies and the like, before the question itself
_THIS_ROOM = Phrase(text="this room", noun="room", is_room=True)

# Reads some of the sentence's words as one phrase.
Reader = Callable[[str], Phrase]


def read_recall(cursor: Cursor, read: Reader) -> Constraint | None:
    """The rest of the sentence, if it is such a question. Otherwise the cursor stays."""
    first, afresh = cursor.at, False
    meant = _TRAILING.sub("", " ".join(["", *cursor.words])).split()
    for _ in range(_MOST_OPENINGS):
        words = " ".join(meant[cursor.at :])
        text = cursor.said(first if afresh else cursor.at, len(cursor.words)).strip(" .,!")
        if re.fullmatch(_AGAIN, words):
            return Constraint(kind="ask_again", phrases=(), text=text)
        for kind, pattern in _PATTERNS:
            if match := pattern.fullmatch(words):
                question = _question(kind, match.groupdict(), text, read)
                from_memory = question.kind == "find" and not afresh
                return question.model_copy(update={"afresh": afresh, "from_memory": from_memory})
        if cursor.take(rf"({_GO_AND_LOOK})(?= (what|which|where)\S* )"):
            afresh = True
        elif not (cursor.take(_ASKS) or cursor.take(rf"{patterns.COURTESY}|[,.]")):
            break
    cursor.at = first
    return None


def _question(kind: str, said: dict[str, str | None], text: str, read: Reader) -> Constraint:
    subjects = [words for words in (said.get("x"), said.get("y")) if words]
    if kind == "contents":
        return _contents(subjects[0], said.get("link") or "in", text, read)
    if kind == "compare":
        choices = re.split(r" , or | or | , ", " or ".join(subjects).replace(" , or ", " or "))
        relation: RelationKind = "farthest" if (said["rank"] or "").startswith("f") else "closest"
        if choices[0].startswith(("to ", "from ")):
            raise UnsupportedError(f'cannot answer "{text}": it measures only from the robot')
        phrases = tuple(map(read, choices))
        return Constraint(kind="compare", phrases=phrases, text=text, relation=relation)
    if kind == "find":
        phrase = read(subjects[0])
        return Constraint(kind="find" if phrase.is_thing else "where", phrases=(phrase,), text=text)
    if kind == "where":
        return Constraint(kind="where", phrases=(), text=text)
    return Constraint(kind="in_view", phrases=(), text=text, all_round=kind == "around")


def _contents(words: str, link: str, text: str, read: Reader) -> Constraint:
    # Some links look ahead, as "on the edge of" does to "the desk".
    said, rest = f"{link} {words} ", re.escape(f" {words} ")
    relation = next(kind for kind, pattern in _LINKS if re.fullmatch(f"({pattern}){rest}", said))
    phrase = _THIS_ROOM if words in ("here", "there", "the room") else read(words)
    if relation == "in" and phrase.is_thing:
        raise UnsupportedError(
            f'cannot answer "{text}": it knows no room "{phrase.text}", and cannot see into things'
        )
    if phrase.is_room and relation != "in":
        raise UnsupportedError(f'cannot answer "{text}": ask what is "in" a room')
    return Constraint(kind="contents", phrases=(phrase,), text=text, relation=relation)


def with_its_looks(question: Constraint) -> list[Constraint]:
    """The legs that answer it from fresh looks: the drives to what it is about, and then itself."""
    question = question.model_copy(update={"afresh": True, "from_memory": False})
    if question.kind not in ("compare", "contents", "where"):
        return [question]
    phrases = question.phrases
    is_here = any(phrase.text == _THIS_ROOM.text for phrase in phrases)
    legs = [_leg("goto", "go to", phrase) for phrase in phrases if not is_here]
    if question.relation == "in" and not phrases[0].is_thing:
        legs.append(_leg("patrol", "look round", phrases[0]))
    if question.kind == "compare" or is_here:  # its words are about where it was asked
        legs.append(Constraint(kind="go_back", phrases=(), text="come back", back_to="asker"))
    return [*legs, question]


def _leg(kind: Kind, verb: str, phrase: Phrase) -> Constraint:
    return Constraint(kind=kind, phrases=(phrase,), text=f"{verb} {phrase.text}")
