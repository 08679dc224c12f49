"""One-line spellings of phrases and instructions, for tests to compare."""

import math

_SHORT = {"pass_near": "pass", "pass_between": "pass", "avoid_near": "avoid"}
_SHORT["avoid_between"] = "avoid"


def _kind(relation):
    return relation.kind + (f" {relation.nth}" if relation.nth > 1 else "")


def outline_phrase(phrase):
    """`[red]chair{with wheels}<left>@kitchen(near window)`; a plural ends in `*`."""
    attributes = f"[{' '.join(phrase.attributes)}]" if phrase.attributes else ""
    qualifier = f"{{{phrase.qualifier}}}" if phrase.qualifier else ""
    qualifier += "".join(f"<{pick.removesuffix(' 1')}>" for pick in phrase.picks)
    room = f"@{phrase.room}" if phrase.room else ""
    relations = "".join(
        f"({_kind(relation)} {' & '.join(map(outline_phrase, relation.anchors))})"
        for relation in phrase.relations
    )
    return f"{attributes}{phrase.noun}{'*' if phrase.plural else ''}{qualifier}{room}{relations}"


def outline_constraint(one):
    degrees = None if one.radians is None else math.degrees(one.radians)
    amounts = [f"{n:.4g}" for n in (one.seconds, degrees, one.metres) if n is not None]
    places = " & ".join(map(outline_phrase, one.phrases))
    return " ".join(filter(None, [_SHORT.get(one.kind, one.kind), places, *amounts, one.back_to]))


def outline(instruction):
    """`pass table; turn -90; goto sofa; avoid rug & bed`, where `&` marks a gap."""
    return "; ".join(map(outline_constraint, instruction.constraints))
