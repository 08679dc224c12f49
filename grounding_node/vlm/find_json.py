"""Finds the JSON in what a model wrote: past its thinking, its fences and its remarks."""

import json
import re
from collections.abc import Iterator
from typing import Any

MAX_REPLY_CHARACTERS = 200_000
MAX_NOTE_CHARACTERS = 200

_THOUGHT_END = re.compile(r"</(?:think|thinking|thought|reasoning)>", re.IGNORECASE)
_THOUGHT_START = re.compile(r"\s*<(?:think|thinking|thought|reasoning)>", re.IGNORECASE)
_JSON_START = re.compile(r'\{\s*"|\[\s*\{|(?:\A|(?<=```)|(?<=```json))\s*\[\s*\]')
_STRING = r'"(?:[^"\\]|\\.)*"?'
_STRING_OR_SLIP = re.compile(rf"({_STRING})|,(?=\s*[\]}}])|//[^\n]*|\b(True|False|None)\b")
_PYTHON_WORDS = {"True": "true", "False": "false", "None": "null"}


class ReplyError(ValueError):
    """The reply holds nothing that can be used. Asking again may help."""


def _without_twins(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """`json` keeps the last of two equal keys, and so one box of several."""
    fields = dict(pairs)
    for name, value in pairs:
        if value is not fields[name] and value != fields[name]:
            raise ReplyError(f'the reply gives "{plain(name, 40)}" twice in one object')
    return fields


_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_without_twins)


def find_json(text: str) -> Any:
    """The JSON object, or list of objects, after any thinking. Several values make one list."""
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
    remarks, fence, rest = answer.partition("```json")
    values = list(_values(remarks))
    if fenced := list(_values(fence + rest)):  # a draft before it may go, if no box goes with it
        values = [*filter(_has_a_list, values), *fenced]
    if answer.rstrip().endswith(("{", "[")):
        raise ReplyError("the reply was cut off")
    if not values:
        raise ReplyError("the reply is not JSON")
    if all(value == values[0] for value in values):
        return values[0]
    return [one for value in values for one in (value if isinstance(value, list) else [value])]


def plain(value: object, limit: int = MAX_NOTE_CHARACTERS) -> str:
    """Words from a model or a server as one short printable line, for logs and later prompts."""
    if not isinstance(value, str):
        return ""
    printable = "".join(c if c.isprintable() else " " for c in value[: 4 * limit])
    return " ".join(printable.split())[:limit].rstrip()


def _values(text: str) -> Iterator[Any]:
    """One after another. A remark between them may hold anything but the start of another."""
    at, is_mended = 0, False
    while start := _JSON_START.search(text, at):
        at = start.end() - len(start[0].lstrip())
        try:
            value, at = _DECODER.raw_decode(text, at)
        except ReplyError:
            raise
        except (ValueError, RecursionError):
            if is_mended:
                raise _broken(text[at:]) from None
            text = _STRING_OR_SLIP.sub(lambda m: m[1] or _PYTHON_WORDS.get(m[2], ""), text[at:])
            at, is_mended = 0, True
        else:
            yield value


def _broken(text: str) -> ReplyError:
    """An object inside a broken one is never taken: half a list would read as the whole of it."""
    bare = re.sub(_STRING, "", text)
    unclosed = sum(map(bare.count, "{[")) > sum(map(bare.count, "}]"))
    return ReplyError("the reply was cut off" if unclosed else "the reply is not valid JSON")


def _has_a_list(value: Any) -> bool:
    return isinstance(value, list) or any(isinstance(one, list | dict) for one in value.values())
