"""Finds the JSON in what a model wrote: past its thinking, its fences and its remarks."""

import json
import re
from typing import Any

MAX_REPLY_CHARACTERS = 200_000
MAX_NOTE_CHARACTERS = 200

_THOUGHT_END = re.compile(r"</(?:think|thinking|thought|reasoning)>", re.IGNORECASE)
_THOUGHT_START = re.compile(r"\s*<(?:think|thinking|thought|reasoning)>", re.IGNORECASE)
_JSON_START = re.compile(r'\{\s*"|\[\s*\{|(?:\A|(?<=```)|(?<=```json))\s*\[\s*\]')
_STRING = r'"(?:[^"\\]|\\.)*"?'
_STRING_OR_SLIP = re.compile(rf"({_STRING})|,(?=\s*[\]}}])|//[^\n]*|\b(True|False|None)\b")
_PYTHON_WORDS = {"True": "true", "False": "false", "None": "null"}
_DECODER = json.JSONDecoder(strict=False)


class ReplyError(ValueError):
    """The reply holds nothing that can be used. Asking again may help."""


def find_json(text: str) -> Any:
    """The first JSON object, or list of objects, after any thinking."""
    if len(text) > MAX_REPLY_CHARACTERS:
        raise ReplyError(f"the reply is longer than {MAX_REPLY_CHARACTERS} characters")
    if not text.strip():
        raise ReplyError("the reply is empty")
    try:
        return _DECODER.decode(text)
    except (ValueError, RecursionError):
        answer = _THOUGHT_END.split(text)[-1]  # some models never write the opening tag
    if _THOUGHT_START.match(answer):
        raise ReplyError("the reply was cut off while the model was thinking")
    fence = max(answer.rfind("```json"), 0)  # a draft may come before the answer
    start = _JSON_START.search(answer, fence) or _JSON_START.search(answer)
    if start is None:
        cut = answer.strip().removeprefix("```json").strip() in ("{", "[")
        raise ReplyError("the reply was cut off" if cut else "the reply is not JSON")
    return _decode(answer[start.start() :].lstrip())


def plain(value: object, limit: int = MAX_NOTE_CHARACTERS) -> str:
    """Words from a model or a server as one short printable line, for logs and later prompts."""
    if not isinstance(value, str):
        return ""
    printable = "".join(c if c.isprintable() else " " for c in value[: 4 * limit])
    return " ".join(printable.split())[:limit].rstrip()


def _decode(text: str) -> Any:
    mended = _STRING_OR_SLIP.sub(lambda m: m[1] or _PYTHON_WORDS.get(m[2], ""), text)
    try:
        return _DECODER.raw_decode(mended)[0]
    except (ValueError, RecursionError):
        bare = re.sub(_STRING, "", mended)
    # An object inside a broken one is never taken: half a list would read as the whole of it.
    unclosed = sum(map(bare.count, "{[")) > sum(map(bare.count, "}]"))
    raise ReplyError("the reply was cut off" if unclosed else "the reply is not valid JSON")
