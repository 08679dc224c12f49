"""Reads a change of mind: "go to the sofa, actually no, the printer"."""

from sightline.grammar import patterns
from sightline.grammar.cursor import Cursor
from sightline.grammar.joints import Clause
from sightline.grammar.nouns import sees_name
from sightline.grammar.places import PlaceReader
from sightline.grammar.remarks import is_a_hazard

_SURELY = (
    r"actually|i meant?|make (that|it)|(scratch|scrap|forget) that|(or )?rather(?! than )"
    r"|on second thoughts?|correction"
)
_PERHAPS = r"no|nope|wait|sorry|oops|oh|er|um|hmm|hang on|hold on"
_RUN = rf"(({_PERHAPS}|[,.]) )*"
# A bare "no" needs its comma: "no stairs" forbids them.
_CORRECTS = (
    rf"{_RUN}({_SURELY})( ({_SURELY}|{_PERHAPS}|[,.]))*(?<!no)(?<!nope)"
    rf"|(?<=\w ){_RUN}(no|nope|sorry|oops)( (wait|sorry))? ,( ({_PERHAPS}|,))*(?<!no)(?<!nope)"
)
# With these, what follows adds to the last clause: "actually, go past the bed first".
_ADDS = (
    rf"then|(\S+ )*?(first|before\w*|after\w*|also|too|as well|{patterns.ON_THE_WAY})"
    rf"|{patterns.NOT}|{patterns.AVOID}|{patterns.PASS}|({patterns.MOVE}) ({patterns.PAST})"
)


def is_a_correction(text: str) -> bool:
    """Whether it opens by taking back an earlier sentence: "actually no, the printer"."""
    return Cursor(text).sees(rf"(({patterns.COURTESY}|,) )*({_CORRECTS})")


def take_back(cursor: Cursor, places: PlaceReader, clauses: list[Clause]) -> bool:
    """If a correction comes next, step over it, and mend or drop the clause that it is about."""
    start = cursor.at
    if not cursor.take(_CORRECTS):
        return False
    cursor.passed_over = True
    if not clauses:
        return True
    last = clauses[-1]
    wrong = last.constraints[-1]
    if last.keep_out or len(last.constraints) > 1:
        raise cursor.stuck("it is unclear what this takes back", start)
    if not (cursor.sees(patterns.DETERMINER) or sees_name(cursor)):
        if len(clauses) > 1 or cursor.at_end or cursor.sees(_ADDS):
            raise cursor.stuck("it is unclear what this takes back", start)
        clauses.pop()
        return True
    first = cursor.at
    if wrong.kind not in ("goto", "pass_near"):
        raise cursor.stuck("say the whole instruction again", start)
    right = places.leg(last.verb, places.route, first)
    (was,), (meant,) = wrong.phrases, right.phrases
    # In "the cup on the table, no, the desk", either noun may be the slip.
    if (was.relations and was.noun != meant.noun and not meant.relations) or is_a_hazard(meant):
        raise cursor.stuck("it is unclear what this takes back", start)
    cursor.take("instead")
    last.constraints[-1] = right.model_copy(update={"text": cursor.said(first)})
    return True
