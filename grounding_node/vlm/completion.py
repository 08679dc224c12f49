"""Reads what a chat-completions server sent. The `openai` client checks none of it."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from grounding_node.vlm.find_json import plain
from grounding_node.vlm.keys import hide, hide_in_refusal
from grounding_node.vlm.limits import Excess, excess_of
from grounding_node.vlm.rate_limits import asked_wait, is_daily

_KEY_TROUBLE = re.compile(r"api[ _-]?key|unauthori[sz]ed|authenticat", re.IGNORECASE)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance", re.IGNORECASE)
_NO_ACCESS = re.compile(
    r"model|access|permission|region|country|location|project|organi[sz]ation", re.IGNORECASE
)
_NO_MODEL = re.compile(
    r"(?:unknown|invalid|no such|not a valid) model|model_not_found"
    r"|model\b.{0,80}\b(?:not found|not exist|no longer available|decommissioned|retired)",
    re.IGNORECASE,
)
_LONGEST_COMPLAINT = 2000  # characters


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
    model: str = ""  # the one that answered
    said: str = ""  # a refusal's words, uncut
    excess: Excess = ""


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
        model=plain(hide(model, key)) if isinstance(model := fields.get("model"), str) else "",
    )


def read_failure(status: int, body: bytes, headers: Mapping[str, str], key: str) -> Completion:
    said = hide_in_refusal(plain(_complaint(body), _LONGEST_COMPLAINT), key)
    words, text = f": {plain(said)}" if said else "", body.decode(errors="replace")
    refused = f"the server refused the key (HTTP {status})"
    if status == 403 and _NO_ACCESS.search(said):  # the key is known, and may not do this
        return Completion(error=f"the server denied access (HTTP 403){words}", fatal=True)
    if status == 401:
        return Completion(error=refused, status=401, fatal=True)  # its words would add nothing
    if status == 403 or (status == 400 and _KEY_TROUBLE.search(said)):
        return Completion(error=refused + words, status=401, fatal=True)
    error = f"the server answered HTTP {status}{words}"
    if (
        status in (404, 405, 410)
        or 300 <= status < 400
        or (status == 400 and _NO_MODEL.search(said))
    ):
        return Completion(error=f"{error}; check model.base_url and model.name", fatal=True)
    if status == 402 or _NO_CREDIT.search(text):
        return Completion(error=error, status=status, retry=False, fatal=True)
    if status == 429 and is_daily(text):  # its wait may say seconds all the same
        error = f"the key's daily quota is used up (HTTP 429){words}"
        return Completion(error=error, status=status, retry=False, fatal=True)
    excess = excess_of(status, said)
    retry = not excess and (status in (408, 409, 425, 429) or status >= 500)
    return Completion(
        error=error,
        status=status,
        retry=retry,
        retry_after_s=asked_wait(headers, text) if retry else 0.0,
        said=said,
        excess=excess,
    )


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
    # A gateway such as OpenRouter keeps the provider's own words under "raw".
    paths = (
        ("error", "metadata", "raw"),
        ("error", "message"),
        ("error",),
        ("message",),
        ("detail",),
    )
    return next((said for path in paths if isinstance(said := _field(fields, *path), str)), "")


def _count(value: object) -> int | None:
    return value if type(value) is int and 0 <= value < 10**9 else None
