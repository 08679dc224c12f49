"""The sentence for a photo: the one thing in it that is "in the photo" is matched by its looks."""

import re

from sightline.appearance import IN_THE_PHOTO
from sightline.errors import InputError
from sightline.grammar import ParseError, parse
from sightline.language.labels import label_fits

_THING = r"(?:one|thing|object|item)s?"
_PHOTO = r"(?:this|the) (?:photo|picture|image)"
_ENDS = r"(?=\s*(?:$|[.,;?!]|(?:and|then|avoiding|without|are|is|near|on|by|closest|nearest)\b))"
# Each form that points at the photo, and what it stands for.
_POINTERS = {
    rf"\b(?:this|that|the) {_THING} (?:in|from) {_PHOTO}\b": f"the {{}} {IN_THE_PHOTO}",
    rf"\b(?:that looks? )?like (?:{_PHOTO}|(?:this|these)(?: {_THING})?)\b": IN_THE_PHOTO,
    r"\b(?:in|from) (?:this|the) photo\b": IN_THE_PHOTO,
    rf"(?<=how many )of these\b{_ENDS}": f"{{}} {IN_THE_PHOTO}",
    rf"\b(?:one of these|this(?: {_THING})?|the {_THING})\b{_ENDS}": f"the {{}} {IN_THE_PHOTO}",
    rf"^(?:\w+ ){{1,2}}?(?P<it>it)\b{_ENDS}": f"the {{}} {IN_THE_PHOTO}",
}


def sentence_for(text: str, noun: str) -> str:
    """`noun` is what the photo shows. With no pointer to it, it is of a thing that a leg names."""
    for pointer, words in _POINTERS.items():
        if found := re.search(pointer, text, re.IGNORECASE):
            start, end = found.span(found.lastgroup or 0)
            return text[:start] + words.format(noun) + text[end:]
    hint = f'say which thing it shows, as in "go to the {noun} {IN_THE_PHOTO}"'
    try:
        targets = [p for leg in parse(text).legs[::-1] for p in leg.phrases if p.is_thing]
    except ParseError as error:
        raise InputError(f"--like: {error}; {hint}") from None
    targets.sort(key=lambda p: not (label_fits(noun, p.noun) or label_fits(p.noun, noun)))
    for phrase in targets[:1]:
        head = re.compile(rf"\b{re.escape(phrase.noun)}(?:e?s)?\b", re.IGNORECASE)
        if found := head.search(text, max(text.lower().rfind(phrase.text.lower()), 0)):
            return f"{text[: found.end()]} {IN_THE_PHOTO}{text[found.end() :]}"
    raise InputError(f"--like: {hint}")
