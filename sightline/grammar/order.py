"""Puts legs in driving order, which "before", "after" and "via" make differ from spoken order."""

from sightline.grammar.arrivals import about_arrivals
from sightline.grammar.errors import ParseError
from sightline.grammar.joints import Clause
from sightline.grammar.patterns import ARRIVALS
from sightline.instruction import Constraint

_OPENERS = {"stop", "then", "last", "but", "first"}
_LATER = {"before", "toward"}  # "before going to X": X comes after the main clause


def driving_order(clauses: list[Clause]) -> list[Constraint]:
    legs: list[Constraint] = []
    held: list[Constraint] = []  # said before their main clause, and driven after it
    closing: list[Constraint] = []  # "go to the bed last", wherever it was said
    host = 0  # where the last main clause's legs begin
    chain = 0  # and those of the first of the main clauses that "and" joins to it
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
        echo = (leads or "at" in joints) and bool(legs) and _repeats(new[0], legs[-1])
        if echo and len(new) > 1:  # "go to the sofa, and turn left at the sofa"
            new, echo = new[1:], False
        carries_on = inserted and continues and _is_parallel(clause, clauses[index - 1])
        inserted = carries_on or _precedes(clause, leads, legs)
        awaited = leads and (awaited or _comes_later(clause))
        if leads and _comes_later(clause):
            held += [legs.pop()] if echo else new
        elif inserted or ("first" in joints and legs and not (leads or held or "then" in joints)):
            at = (
                (
                    host
                    if "after" in joints
                    else _on_the_way(legs, chain if "but" in joints else host)
                )
                if inserted
                else 0
            )
            legs[at:at] = new
            host += len(new)
            chain += len(new) if at <= chain else 0
        elif "last" in joints and not (legs or dependent or held):
            closing += new
        elif not echo:
            host = len(legs) + (len(new) if leads else 0)
            chain = chain if joints - {"pause"} == {"and"} else host
            legs += new
    if awaited:
        raise ParseError(f'nothing says what to do before "{held[0].text}"')
    return about_arrivals(_without_idle_legs(legs + held + closing))


def _on_the_way(legs: list[Constraint], host: int) -> int:
    """A wait has no way to it: "go to the bed and wait, passing the lamp" passes it first."""
    while 0 < host < len(legs) and legs[host].kind == "wait":
        host -= 1
    return host


def _without_idle_legs(legs: list[Constraint]) -> list[Constraint]:
    """The robot stays where a mission ends."""
    while len(legs) > 1 and legs[-1].kind == "wait" and legs[-1].seconds is None:
        legs = legs[:-1]
    for leg in legs[:-1]:
        if leg.kind == "wait" and leg.text.lower().endswith("for me"):
            raise ParseError(f'cannot read "{leg.text}": say for how long')
    return legs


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


def _is_parallel(clause: Clause, last: Clause) -> bool:
    """Whether "and" adds to a dependent clause, and does not open another main one."""
    if last.verb == "via" and not clause.constraints[0].kind.startswith("pass"):
        return False
    return clause.participle == last.participle or clause.verb == "via"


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
    passes = clause.constraints[-1].kind.startswith("pass")
    arrival = next((leg for leg in reversed(legs) if leg.kind != "wait"), legs[-1])
    return clause.participle and passes and arrival.kind in ARRIVALS


def _repeats(constraint: Constraint, leg: Constraint) -> bool:
    """Such as "go to the red sofa. After reaching the sofa, ..."."""
    if constraint.kind != leg.kind or constraint.nouns != leg.nouns or not leg.phrases:
        return False
    again, first = constraint.phrases[0], leg.phrases[0]
    bare = again.name == again.noun and not (again.relations or again.picks)
    return bare or (again.text.lower() == first.text.lower() and not again.another)
