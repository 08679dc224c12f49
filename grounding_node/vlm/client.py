"""A call to the model: requests and retries, all within one deadline."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from grounding_node.vlm.completion import Completion
from grounding_node.vlm.find_json import MAX_REPLY_CHARACTERS, ReplyError
from grounding_node.vlm.schema import Schema
from grounding_node.vlm.transport import Transport, too_late
from sightline.records import ModelReply
from sightline.settings.model import ModelSettings

# Shares of the deadline.
LONGEST_REQUEST = 0.8  # so that a request that hangs leaves time for another
SHORTEST_REQUEST = 0.1
FIRST_WAIT = 0.01  # it doubles with each retry


class ModelClient:
    """Calls one model. A simulator passes its own `clock` and `sleep`, to be charged for waits."""

    def __init__(
        self,
        settings: ModelSettings,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self.settings = settings
        self._clock, self._sleep = clock, sleep
        key = os.environ.get(settings.api_key_env, "").strip()
        self._has_key = bool(key)
        self._options = _options(settings)
        self.problem = _problem(settings, key)  # why no call can succeed, if so
        self._transport = None
        if not self.problem:
            try:
                self._transport = Transport(settings.base_url, key)
            except Exception as error:  # a bad address, proxy or certificate store
                self.problem = (
                    f"cannot set up a connection to {settings.base_url}: {type(error).__name__}"
                )

    def call(
        self,
        request_id: str,
        messages: Sequence[dict[str, Any]],
        schema: Schema,
        check: Callable[[str], object],
    ) -> ModelReply:
        """Ask until `check` takes the text without a `ReplyError`, or time is up. Never raises."""
        if self._transport is None:
            return self.failure(request_id, self.problem, fatal=True)
        deadline, began, really_began = self.settings.deadline_s, self._clock(), time.monotonic()

        def left() -> float:
            return deadline - max(self._clock() - began, time.monotonic() - really_began)

        tries: list[Completion] = []
        while True:
            limit = max(min(left(), LONGEST_REQUEST * deadline), 0.001)
            sent = self._clock()
            last = self._transport.post(self._body(messages, schema), limit)
            last = too_late(limit) if self._clock() - sent > limit else self._checked(last, check)
            tries.append(last)
            if not last.error or last.fatal or len(tries) == self.settings.max_attempts:
                break
            if self._adapt(last):
                continue
            if not last.retry or not self._wait(last, len(tries), left()):
                break
        return ModelReply(
            request_id=request_id,
            model=self.settings.name,
            text=last.text[:MAX_REPLY_CHARACTERS],
            error=last.error + (self._key_advice() if last.status == 401 else ""),
            fatal=last.fatal,
            attempts=len(tries),
            latency_s=self._clock() - began,
            input_tokens=_total(one.input_tokens for one in tries),
            output_tokens=_total(one.output_tokens for one in tries),
        )

    def failure(self, request_id: str, error: str, fatal: bool = False) -> ModelReply:
        """The record of a call that was never sent."""
        return ModelReply(
            request_id=request_id, model=self.settings.name, error=error, fatal=fatal, attempts=0
        )

    def close(self) -> None:
        if self._transport is not None:
            self._transport.close()

    def _body(self, messages: Sequence[dict[str, Any]], schema: Schema) -> dict[str, Any]:
        body = {"model": self.settings.name, "messages": list(messages), **self._options}
        if body.get("response_format") == {"type": "json_schema"}:
            strict = {"name": "reply", "strict": True, "schema": schema}
            body["response_format"] = {"type": "json_schema", "json_schema": strict}
        return body

    def _checked(self, completion: Completion, check: Callable[[str], object]) -> Completion:
        if completion.error:
            return completion
        try:
            check(completion.text)
        except ReplyError as error:
            limit = f"the reply was cut off at model.max_tokens ({self.settings.max_tokens})"
            return replace(completion, error=limit if completion.cut_off else str(error))
        return completion

    def _wait(self, failed: Completion, attempts: int, left: float) -> bool:
        """Wait before a retry, and say whether there is still time for one."""
        deadline = self.settings.deadline_s
        wait = max(FIRST_WAIT * deadline * 2 ** (attempts - 1), failed.retry_after_s)
        in_time = left - wait >= SHORTEST_REQUEST * deadline
        # A wait that the server asked for is kept even with no retry, for the next call's sake.
        if in_time or failed.retry_after_s:
            self._sleep(max(min(wait, left), 0.0))
        return in_time

    def _adapt(self, failed: Completion) -> bool:
        """Give up an option that the server refuses by name, for this call and all later ones."""
        if failed.status not in (400, 422):
            return False
        said = failed.error.replace("json_schema", "response_format")
        options = dict(self._options)
        if "max_completion_tokens" in said and "max_tokens" in options:
            options["max_completion_tokens"] = options.pop("max_tokens")
        for name in ("temperature", "reasoning_effort", "response_format"):
            if name in said:
                options.pop(name, None)
        changed, self._options = options != self._options, options
        return changed

    def _key_advice(self) -> str:
        return f": {'check' if self._has_key else 'set'} {self.settings.api_key_env}"


def _options(settings: ModelSettings) -> dict[str, Any]:
    options = {settings.token_field: settings.max_tokens, "temperature": settings.temperature}
    optional: dict[str, Any] = {}
    if settings.reasoning_effort:
        optional["reasoning_effort"] = settings.reasoning_effort
    if settings.response_format != "none":
        optional["response_format"] = {"type": settings.response_format}
    return options | optional


def _problem(settings: ModelSettings, key: str) -> str:
    if not settings.base_url:
        return "no model server is set: give model.profile, or model.base_url and model.name"
    if not settings.name:
        return "no model is named: give model.name"
    if not (key.isascii() and key.isprintable()):
        return f"{settings.api_key_env} holds characters that no key has"
    return ""


def _total(counts: Iterable[int | None]) -> int | None:
    known = [count for count in counts if count is not None]
    return sum(known) if known else None
