"""The CMU VLN Challenge's questions, of which only the instructions are Sightline's to answer."""

import re

from sightline.grammar import ParseError, parse

_UNSUPPORTED = {
    "a counting question": re.compile(r"\W*(how\s+many|count)\b", re.IGNORECASE),
    "an object reference": re.compile(r"\W*(find|the)\b", re.IGNORECASE),
}


def refusal(question: str) -> str:
    """Why the question will not be attempted, or nothing."""
    try:
        parse(question)
    except ParseError:  # the model may still read it, unless it opens as another kind does
        for kind, opening in _UNSUPPORTED.items():
            if opening.match(question):
                return f"not supported: this is {kind}, and Sightline only follows instructions"
    return ""
