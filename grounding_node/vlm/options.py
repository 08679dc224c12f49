"""The fields of a request beside its messages, less those that the server has refused."""

import re
from collections.abc import Sequence
from typing import Any

from grounding_node.vlm.completion import Completion
from grounding_node.vlm.limits import faults_max_tokens, fewer_tokens
from grounding_node.vlm.prompt import Message
from grounding_node.vlm.schema import Schema
from sightline.settings.model import ModelSettings

# What a refusal may call each field. Google's errors use the names of its own API.
_CALLED = {
    "temperature": r"temperature|sampling param",
    "reasoning_effort": r"reasoning.effort|thinking.?level",
    "response_format": r"response.?(?:format|(?:json.?)?schema|mime)|json.(?:schema|mode|object)",
}


class Options:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self.max_tokens, self._token_field = settings.max_tokens, settings.token_field
        self._optional: dict[str, Any] = {}
        if settings.temperature is not None:
            self._optional["temperature"] = settings.temperature
        if settings.reasoning_effort:
            self._optional["reasoning_effort"] = settings.reasoning_effort
        if settings.response_format != "none":
            self._optional["response_format"] = {"type": settings.response_format}
        self.notes: dict[str, str] = {}  # what was given up, for the user

    def body(
        self, messages: Sequence[Message], schema: Schema, max_tokens: int | None
    ) -> dict[str, Any]:
        body = {"model": self._settings.name, "messages": list(messages), **self._optional}
        body[self._token_field] = max_tokens or self.max_tokens
        if body.get("response_format") == {"type": "json_schema"}:
            strict = {"name": "reply", "strict": True, "schema": schema}
            body["response_format"] = {"type": "json_schema", "json_schema": strict}
        body |= self._settings.extra_body
        return {name: value for name, value in body.items() if value is not None}

    def adapt(self, failed: Completion, pictures: int) -> bool:
        """Give up what a refusal names, for this call and all later ones. True if it named any."""
        if failed.status not in (400, 422):
            return False
        said = failed.said.lower()
        if faults_max_tokens(said, self.max_tokens):
            if fewer := fewer_tokens(said, self.max_tokens, pictures):
                self.max_tokens = fewer
                self.notes["max_tokens"] = f"the server has room for a reply of {fewer} tokens"
            return bool(fewer)
        renamed = "max_completion_tokens" in said and self._token_field == "max_tokens"
        if renamed:
            self._token_field = "max_completion_tokens"
        refused = [name for name in self._optional if re.search(_CALLED[name], said)]
        self._optional = {n: value for n, value in self._optional.items() if n not in refused}
        self.notes |= {name: f"the server refuses {name}, so it is left out" for name in refused}
        return renamed or bool(refused)
