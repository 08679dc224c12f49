"""What a server's refusal says of its limits, and the smaller request to try next."""

import re
from dataclasses import dataclass, replace
from typing import Literal

# What was too much. A "request" is too long for the context, or too heavy to send.
Excess = Literal["", "pictures", "picture size", "request", "reply"]

LEAST_PIXELS = 50_000  # a smaller picture shows too little to be worth sending
REPLY_TOKENS = 256  # the least room that is left for the reply, for each picture
_SPARE_TOKENS = 200  # the next prompt may be longer than this one

_IMAGE = r"(?:image|picture)"
_COUNT = re.compile(
    rf"too many {_IMAGE}|number of {_IMAGE}|{_IMAGE}s? count|multiple {_IMAGE}"
    rf"|\b(?:[0-9]{{1,3}}|one|single) {_IMAGE}(?! tokens)"
)
_MOST = re.compile(r"(?:at most|up to|than|maximum(?: of| is)?|only|limit(?: of| is)?):? ([0-9]+)")
_CONTEXT = re.compile(
    r"context.(?:length|size|window|limit)|exceeds? (?:the )?(?:\w+ )?context|max_model_len"
    r"|(?:prompt|input).* too long|(?:input|prompt|total).*token.* (?:exceed|<=)"
)
_SIZE = re.compile(rf"{_IMAGE}.*(?:too (?:large|big)|exceed|dimension|resolution|pixels|larger)")
_HEAVY = re.compile(r"(?:request|payload|body|entity).{0,20}(?:too large|exceeds)")
_REPLY_LIMIT = re.compile(r"max[_ ]?(?:new|completion|output)?[_ ]?tokens")
_TOO_HIGH = re.compile(r"too (?:large|high|big)|exceed|at most|less than|greater|range|[<>]")
_CONTEXT_TOKENS = re.compile(r"(?:context (?:length|size|window)|max_model_len|<=)\D{0,20}([0-9]+)")
_PROMPT_TOKENS = re.compile(
    r"(?<!least )\b([0-9]+) (?:tokens )?(?:in the messages|from the input|`?inputs?`? tokens)"
)


@dataclass(frozen=True)
class RequestSize:
    """The largest request that a server is believed to take."""

    pictures: int
    pixels: int  # of each

    def narrowed(
        self, excess: Excess, said: str, pictures: int, pixels: int
    ) -> "RequestSize | None":
        """After a refusal of so many pictures, the largest of so many pixels. None if none is left.

        A refusal that names no limit may still be for one, so fewer pictures are tried then too.
        """
        if excess == "picture size" or (excess == "request" and pictures == 1):
            return replace(self, pixels=pixels // 2) if pixels // 2 >= LEAST_PIXELS else None
        told = _MOST.search(said.lower()) if excess == "pictures" else None
        fewer = int(told[1]) if told and int(told[1]) < pictures else (pictures + 1) // 2
        return replace(self, pictures=fewer) if 0 < fewer < pictures else None


def excess_of(status: int, said: str) -> Excess:
    """Servers give these under many statuses: a 429 for tokens in a minute, a 500 for pictures."""
    said = said.lower()
    if status == 429:
        return "request" if _HEAVY.search(said) else ""
    if _CONTEXT.search(said):
        return "request"
    if _COUNT.search(said):
        return "pictures"
    if _SIZE.search(said):
        return "picture size"
    return "request" if status == 413 or _HEAVY.search(said) else ""


def faults_max_tokens(said: str, max_tokens: int) -> bool:
    """Whether a refusal is of the length that the reply was allowed."""
    said = said.lower()
    if _CONTEXT.search(said) and re.search(
        rf"\b{max_tokens}\b.{{0,16}}(?:completion|output)", said
    ):
        return True
    return bool(_REPLY_LIMIT.search(said) and _TOO_HIGH.search(said))


def fewer_tokens(said: str, max_tokens: int, pictures: int) -> int | None:
    """A `max_tokens` that such a refusal leaves room for, unless that is too few for a reply."""
    said = re.sub(r"(?<=[0-9]),(?=[0-9]{3})", "", said.lower())
    context, prompt = _CONTEXT_TOKENS.search(said), _PROMPT_TOKENS.search(said)
    if context and prompt:
        room = int(context[1]) - int(prompt[1]) - _SPARE_TOKENS
    elif context:
        room = min(max_tokens, int(context[1])) // 2
    else:
        named = (int(number) for number in re.findall(r"\b[0-9]{3,7}\b", said))
        room = max((number for number in named if number < max_tokens), default=max_tokens // 2)
    least = REPLY_TOKENS * (max(pictures, 1) if context else 1)
    return room if least <= room < max_tokens else None
