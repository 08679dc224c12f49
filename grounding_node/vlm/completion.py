"""Reads what a chat-completions server sent. The `openai` client checks none of it."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from grounding_node.vlm.find_json import plain

_KEY_TROUBLE = re.compile(r"api[ _-]?key|unauthori[sz]ed|authenticat", re.IGNORECASE)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance", re.IGNORECASE)


@dataclass(frozen=True)
class Completion:
    """What one request came to."""

    text: str = ""
    error: str = ""
    status: int = 200
    retry: bool = True
    fatal: bool = False
    cut_off: bool = False  # by the token limit
    retry_after_s: float = 0.0
    input_tokens: int | None = None
    output_tokens: int | None = None


def read_success(body: bytes, key: str) -> Completion:
    """A reply with HTTP status 200, which may still be an error."""
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        what = "an HTML page" if body.lstrip()[:1] == b"<" else "something that is not JSON"
        return Completion(error=f"the server sent {what}: check model.base_url")
    problem = _field(fields, "error")
    choice = _field(fields, "choices", 0)
    if problem and not choice:
        code = _field(problem, "code")
        status = code if isinstance(code, int) and 400 <= code < 600 else 502
        return read_failure(status, body, {}, key)
    if not isinstance(_field(choice, "message"), dict):
        return Completion(error="the server's reply has no choices")
    reason = choice.get("finish_reason")
    text = _text(choice["message"], finished=reason != "length")
    refusal = choice["message"].get("refusal") or reason == "content_filter"
    return Completion(
        text=hide(text, key).encode(errors="replace").decode(),
        error="the model refused to answer" if refusal and not text else "",
        cut_off=reason == "length",
        input_tokens=_count(_field(fields, "usage", "prompt_tokens")),
        output_tokens=_count(_field(fields, "usage", "completion_tokens")),
    )


def read_failure(status: int, body: bytes, headers: Mapping[str, str], key: str) -> Completion:
    said = plain(hide(_complaint(body), key))
    if status in (401, 403) or (status == 400 and _KEY_TROUBLE.search(said)):
        # The server's words are left out: they often quote a part of the key.
        return Completion(
            error=f"the server refused the key (HTTP {status})", status=401, fatal=True
        )
    error = f"the server answered HTTP {status}" + (f": {said}" if said else "")
    if status in (404, 405) or 300 <= status < 400:
        return Completion(error=f"{error}; check model.base_url and model.name", fatal=True)
    return Completion(
        error=error,
        status=status,
        retry=status in (408, 409, 425, 429) or status >= 500,
        fatal=status == 402 or bool(_NO_CREDIT.search(body.decode(errors="replace"))),
        retry_after_s=_retry_after(headers),
    )


def hide(text: str, key: str) -> str:
    """A short key is a local server's placeholder, and hiding it would spoil ordinary words."""
    return text.replace(key, "[key]") if len(key) >= 8 else text


def _field(value: Any, *path: str | int) -> Any:
    for step in path:
        try:
            value = value[step]
        except (LookupError, TypeError):
            return None
    return value


def _text(message: dict[str, Any], finished: bool) -> str:
    """A server with the wrong parser puts the answer in a reasoning field.

    Reasoning that the token limit cut short holds only drafts.
    """
    for name in ("content", "reasoning", "reasoning_content") if finished else ("content",):
        value = message.get(name)
        if isinstance(value, list):
            parts = (_field(part, "text") for part in value)
            value = "".join(part for part in parts if isinstance(part, str))
        if isinstance(value, str) and value.strip():
            return value
    return ""


def _complaint(body: bytes) -> str:
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        return "" if body.lstrip()[:1] == b"<" else body.decode(errors="replace")
    fields = _field(fields, 0) if isinstance(fields, list) else fields  # as Gemini sends it
    paths = (("error", "message"), ("error",), ("message",), ("detail",))
    return next((said for path in paths if isinstance(said := _field(fields, *path), str)), "")


def _retry_after(headers: Mapping[str, str]) -> float:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", value := headers.get(name, "").strip()):
            return float(value) * unit
    return 0.0


def _count(value: object) -> int | None:
    return value if type(value) is int and 0 <= value < 10**9 else None
