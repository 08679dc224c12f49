"""Puts legs in driving order, which "before", "after" and "via" make differ from spoken order."""

from sightline.grammar.clauses import Clause
from sightline.grammar.cursor import ParseError
from sightline.instruction import Constraint

_OPENERS = {"stop", "then", "last", "but", "first"}
_LATER = {"before", "toward"}  # "before going to X": X comes after the main clause


def driving_order(clauses: list[Clause]) -> list[Constraint]:
    legs: list[Constraint] = []
    held: list[Constraint] = []  # said before their main clause, and driven after it
    closing: list[Constraint] = []  # "finally ...", wherever it was said
    host = 0  # where the last main clause's legs begin
    for index, clause in enumerate(clauses):
        if clause.keep_out:
            continue
        new, joints = clause.constraints, clause.joints
        dependent = clause.participle or bool(joints & (_LATER | {"after", "while"}))
        leads = dependent and _leads(clauses, index)
        echo = bool(legs) and len(new) == 1 and _repeats(new[0], legs[-1])
        if leads and _comes_later(clause):
            held += [legs.pop()] if echo else new
        elif leads and echo:
            continue
        elif "earlier" in joints or {"but", "first"} <= joints or _precedes(clause, leads, legs):
            legs[host:host] = new
            host += len(new)
        elif "first" in joints and legs and not dependent and not held and "then" not in joints:
            legs[:0] = new
            host += len(new)
        elif "last" in joints and not legs and not dependent and not held:
            closing += new
        else:
            host = len(legs) + (len(new) if leads else 0)
            legs += new
            if not leads:
                legs, held = legs + held, []
    if held and not any(clause.keep_out for clause in clauses):
        raise ParseError(f'nothing says what to do before "{held[0].text}"')
    return legs + held + closing


def _leads(clauses: list[Clause], index: int) -> bool:
    """Whether a dependent clause belongs to the main clause after it, not the one before."""
    joints = clauses[index].joints
    if "earlier" in joints or all(clause.keep_out for clause in clauses[:index]):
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
