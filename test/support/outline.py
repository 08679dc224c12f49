"""One-line spellings of phrases and instructions, for tests to compare."""


def outline_phrase(phrase):
    """`[red]chair{in the kitchen}(near window)`; a plural ends in `*`."""
    attributes = f"[{' '.join(phrase.attributes)}]" if phrase.attributes else ""
    qualifier = f"{{{phrase.qualifier}}}" if phrase.qualifier else ""
    relations = "".join(
        f"({relation.kind} {' & '.join(map(outline_phrase, relation.anchors))})"
        for relation in phrase.relations
    )
    return f"{attributes}{phrase.noun}{'*' if phrase.plural else ''}{qualifier}{relations}"


def outline(instruction):
    """`pass table; goto sofa; avoid rug & bed`, where `&` marks a gap."""
    return "; ".join(
        f"{constraint.kind.split('_')[0]} {' & '.join(map(outline_phrase, constraint.phrases))}"
        for constraint in instruction.constraints
    )
