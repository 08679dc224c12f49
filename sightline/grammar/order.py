"""Puts legs in driving order, which "before", "after" and "via" make differ from spoken order."""

from sightline.grammar.clauses import Clause
from sightline.grammar.cursor import ParseError
from sightline.instruction import Constraint

_OPENERS = {"stop", "then", "last", "but", "first"}
_LATER = {"before", "toward"}  # "before going to X": X comes after the main clause


def driving_order(clauses: list[Clause]) -> list[Constraint]:
    legs: list[Constraint] = []
    held: list[Constraint] = []  # said before their main clause, and driven after it
    closing: list[Constraint] = []  # "go to the bed last", wherever it was said
    host = 0  # where the last main clause's legs begin
    awaited = False  # whether `held` still lacks its main clause
    inserted = False  # whether the last clause went before its main clause
    for index, clause in enumerate(clauses):
        new, joints = clause.constraints, clause.joints
        continues = joints == {"and"} and clause.verb != "stop"
        if not (awaited or continues):
            legs, held = legs + held, []
        if clause.keep_out:
            awaited = False
            continue
        dependent = clause.participle or bool(joints & (_LATER | {"after", "while"}))
        leads = dependent and _leads(clauses, index)
        echo = leads and bool(legs) and len(new) == 1 and _repeats(new[0], legs[-1])
        inserted = (inserted and continues) or _precedes(clause, leads, legs)
        awaited = leads and (awaited or _comes_later(clause))
        if leads and _comes_later(clause):
            held += [legs.pop()] if echo else new
        elif inserted or ("first" in joints and legs and not (leads or held or "then" in joints)):
            at = host if inserted else 0
            legs[at:at] = new
            host += len(new)
        elif "last" in joints and not (legs or dependent or held):
            closing += new
        elif not echo:
            host = len(legs) + (len(new) if leads else 0)
            legs += new
    if awaited:
        raise ParseError(f'nothing says what to do before "{held[0].text}"')
    return legs + held + closing


def _leads(clauses: list[Clause], index: int) -> bool:
    """Whether a dependent clause belongs to the main clause after it, not the one before."""
    joints = clauses[index].joints
    if index == 0 or "earlier" in joints:
        return "earlier" not in joints
    following = clauses[index + 1] if index + 1 < len(clauses) else None
    if following is None or following.joints - {"pause", "first"} or following.participle:
        return bool(joints & {"then", "last"}) and not joints & (_LATER | {"after"})
    if joints & (_OPENERS | {"and"}):
        return True
    return "pause" in joints and not following.keep_out and bool(joints & (_LATER | {"after"}))


def _comes_later(clause: Clause) -> bool:
    """Such as "on the way to X" or "while going to X"."""
    if clause.joints & _LATER:
        return True
    return "while" in clause.joints and clause.constraints[-1].kind == "goto"


def _precedes(clause: Clause, leads: bool, legs: list[Constraint]) -> bool:
    """Whether a clause that follows its main clause is driven before it."""
    if "earlier" in clause.joints or {"but", "first"} <= clause.joints:
        return True
    if leads or not legs or clause.joints & _LATER:
        return False
    if "after" in clause.joints:
        return True
    passes = clause.constraints[-1].kind != "goto"
    return clause.participle and passes and legs[-1].kind == "goto"


def _repeats(constraint: Constraint, leg: Constraint) -> bool:
    """Such as "go to the red sofa. After reaching the sofa, ..."."""
    if constraint.kind != leg.kind or constraint.nouns != leg.nouns:
        return False
    again, first = constraint.phrases[0], leg.phrases[0]
    bare = again.name == again.noun and not again.relations
    return bare or again.text.lower() == first.text.lower()
