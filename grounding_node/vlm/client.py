"""Calls to the model: requests and retries within a deadline, and what is learnt of the server."""

import json
import re
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from grounding_node.vlm.completion import Completion
from grounding_node.vlm.find_json import MAX_REPLY_CHARACTERS, ReplyError
from grounding_node.vlm.keys import read_key
from grounding_node.vlm.limits import RequestSize
from grounding_node.vlm.options import Options
from grounding_node.vlm.picture_count import PictureCount
from grounding_node.vlm.pictures import MAX_PICTURES
from grounding_node.vlm.prompt import Message, pictures_in
from grounding_node.vlm.schema import Schema
from grounding_node.vlm.transport import Transport, too_late
from sightline.records import ModelReply
from sightline.settings.model import ModelSettings

# Shares of the deadline.
LONGEST_REQUEST = 0.8  # so that a request that hangs leaves time for another
SHORTEST_REQUEST = 0.1
FIRST_WAIT = 0.01  # it doubles with each retry

BRIEF_WAIT_S = 2.0  # not worth telling the caller of
UNTOLD_WAIT_S = 15.0  # for a rate limit that outlasts the retries, and names no wait
_SLOWER = 1.5  # the next request of a call may take this many times as long as the slowest yet
_FEW_TOKENS = 16
_PARTS_KEPT = 4 * MAX_PICTURES  # a call that is cancelled never comes back for its own
_UNFINISHED = Completion(error="the look takes several requests", retry_after_s=0.1)


class ModelClient:
    """Calls one model. A simulator passes its own `clock` and `sleep`, to be charged for waits.

    With `waits` off, a rate limit ends the call at once, and the reply has `retry_after_s`. That is
    for a mission, which must be able to say that it waits, and to be paused meanwhile.
    """

    def __init__(
        self,
        settings: ModelSettings,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
        waits: bool = True,
    ) -> None:
        self.settings, self.clock, self.sleep, self.waits = settings, clock, sleep, waits
        key = read_key(settings)
        self.key_advice = key.advice
        self.problem = _problem(settings) or key.problem  # why no call can succeed, if so
        self.transport = None
        if not self.problem:
            try:
                self.transport = Transport(settings.base_url, key.value, settings.extra_headers)
            except Exception as error:  # a bad address, proxy or certificate store
                self.problem = (
                    f"cannot set up a connection to {settings.base_url}: {type(error).__name__}"
                )
        # What is learnt of the server holds for all later calls.
        self.options = Options(settings)
        self.fit = RequestSize(
            settings.pictures_per_request or MAX_PICTURES, settings.picture_max_pixels
        )
        self.first_index: int | None = settings.first_image_index
        self.picture_count = PictureCount(settings.count_pictures)
        self.slowest_s = 0.0  # of the requests that were answered
        self.notes: dict[str, str] = {}  # for the user, by subject
        self.answered: dict[int, Completion] = {}  # the requests of the calls that were put off
        self._keeping = threading.Lock()

    def call(
        self,
        request_id: str,
        messages: Sequence[dict[str, Any]],
        schema: Schema,
        check: Callable[[str], object],
    ) -> ModelReply:
        """Ask until `check` takes the text without a `ReplyError`, or time is up. Never raises."""
        call = Call(self, request_id)
        return call.reply(call.send(messages, schema, check))

    def failure(self, request_id: str, error: str, fatal: bool = False) -> ModelReply:
        """The record of a call that was never sent."""
        return ModelReply(
            request_id=request_id, model=self.settings.name, error=error, fatal=fatal, attempts=0
        )

    def keep_parts(self, parts: dict[int, Completion], put_off: bool) -> None:
        """Keep a call's answered requests, or drop them. Other calls in flight keep theirs."""
        with self._keeping:
            kept = [item for item in self.answered.items() if item[0] not in parts]
            kept += parts.items() if put_off else ()
            self.answered = dict(kept[-_PARTS_KEPT:])

    def model_names(self) -> list[str]:
        """The models that the server lists, if it lists any."""
        return self.transport.model_names() if self.transport else []

    def close(self) -> None:
        if self.transport is not None:
            self.transport.close()


class Call:
    """The requests that answer one question, and their cost.

    If the client waits, each request has the whole deadline. If not they share it, and a call that
    would overrun is put off: asked again, it goes on from the requests that were answered.
    """

    def __init__(self, client: ModelClient, request_id: str) -> None:
        self._client, self._request_id = client, request_id
        self._deadline = client.settings.deadline_s
        self._began = client.clock()
        self._since = self._began, time.monotonic()
        self._tries: list[Completion] = []
        self._answered: dict[int, Completion] = {}
        self._newest = Completion()  # that was answered in this call, and not in an earlier one

    def send(
        self,
        messages: Sequence[Message],
        schema: Schema,
        check: Callable[[str], object],
        max_tokens: int | None = None,
    ) -> Completion:
        """One request, and its retries."""
        client, key = self._client, hash(json.dumps(messages))
        if earlier := client.answered.get(key):
            self._answered[key] = earlier
            return earlier
        if client.waits:
            self._since = client.clock(), time.monotonic()
        elif self._newest.text and self._left() < _SLOWER * client.slowest_s:
            return _UNFINISHED
        last = self._insist(messages, schema, check, max_tokens)
        if not last.error:
            self._answered[key] = self._newest = last
        elif last.status == 429 and last.retry and not last.retry_after_s:
            return replace(last, retry_after_s=UNTOLD_WAIT_S)
        return last

    def weigh(self, messages: Sequence[Message], schema: Schema) -> Completion:
        """A request that is sent only for its count of tokens."""
        return self.send(messages, schema, check=len, max_tokens=_FEW_TOKENS)

    def reply(self, last: Completion) -> ModelReply:
        """The record of the call. One that is put off has a text only if it got somewhere."""
        client, wait = self._client, last.retry_after_s if last.error and last.retry else 0.0
        client.keep_parts(self._answered, put_off=bool(wait))
        asked = client.settings.name
        model = last.model or self._newest.model or asked
        if not _same_model(model, asked):
            client.notes["model"] = f"the server answers with {model}, and not with {asked}"
        return ModelReply(
            request_id=self._request_id,
            model=model,
            text=(self._newest if wait else last).text[:MAX_REPLY_CHARACTERS],
            error=last.error + (f": {client.key_advice}" if last.status == 401 else ""),
            fatal=last.fatal,
            attempts=len(self._tries),
            latency_s=client.clock() - self._began,
            input_tokens=_total(one.input_tokens for one in self._tries),
            output_tokens=_total(one.output_tokens for one in self._tries),
            retry_after_s=wait,
            notes=(*client.notes.values(), *client.options.notes.values()),
        )

    def _left(self) -> float:
        since, really_since = self._since
        return self._deadline - max(self._client.clock() - since, time.monotonic() - really_since)

    def _insist(
        self,
        messages: Sequence[Message],
        schema: Schema,
        check: Callable[[str], object],
        max_tokens: int | None,
    ) -> Completion:
        client, pictures = self._client, pictures_in(messages)
        if client.transport is None:
            return Completion(error=client.problem, fatal=True)
        attempts = cut_off = 0
        while True:
            limit = max(min(self._left(), LONGEST_REQUEST * self._deadline), 0.001)
            sent, body = client.clock(), client.options.body(messages, schema, max_tokens)
            last = client.transport.post(body, limit)
            took = client.clock() - sent
            last = too_late(limit) if took > limit else self._checked(last, check)
            self._tries.append(last)
            attempts, cut_off = attempts + 1, cut_off + 1 if last.cut_off else 0
            if not last.error:
                client.slowest_s = max(client.slowest_s, took)
            if not last.error or last.fatal:
                return last
            if cut_off > 1 and pictures > 1:  # fewer pictures make for a shorter reply
                return replace(last, excess="reply")
            # Another call in flight may have met the same refusal first.
            outdated = not last.retry and body != client.options.body(messages, schema, max_tokens)
            adapted = outdated or (max_tokens is None and client.options.adapt(last, pictures))
            if attempts == client.settings.max_attempts:
                return last
            may_retry = last.retry and not self._would_overrun(last, took, limit)
            if not (adapted or (may_retry and self._wait(last, attempts))):
                return last

    def _would_overrun(self, failed: Completion, took: float, limit: float) -> bool:
        """Whether the model is too slow for a retry, whose time-out would pass for a busy server.

        A time-out or a rate limit says nothing of how long the model takes.
        """
        if took >= limit or failed.status == 429:
            return False
        return min(took, self._client.slowest_s or took) > self._left()

    def _checked(self, completion: Completion, check: Callable[[str], object]) -> Completion:
        if completion.error:
            return completion
        try:
            check(completion.text)
        except ReplyError as error:
            tokens = self._client.options.max_tokens
            limit = f"the reply was cut off at model.max_tokens ({tokens})"
            return replace(completion, error=limit if completion.cut_off else str(error))
        return completion

    def _wait(self, failed: Completion, attempts: int) -> bool:
        """Wait before a retry, and say whether there is still time for one."""
        if not self._client.waits and failed.retry_after_s > BRIEF_WAIT_S:
            return False
        left = self._left()
        wait = max(FIRST_WAIT * self._deadline * 2 ** (attempts - 1), failed.retry_after_s)
        in_time = left - wait >= SHORTEST_REQUEST * self._deadline
        # A wait that the server asked for is kept even with no retry, for the next call's sake.
        if in_time or failed.retry_after_s:
            self._client.sleep(max(min(wait, left), 0.0))
        return in_time


def _same_model(answered: str, asked: str) -> bool:
    """A name stands for its dated snapshots too."""
    answered, asked = (name.lower().removeprefix("models/") for name in (answered, asked))
    return bool(re.fullmatch(rf"{re.escape(asked)}([-@][0-9-]{{3,}}|:latest)?", answered))


def _problem(settings: ModelSettings) -> str:
    if not settings.base_url:
        return "no model server is set: give model.profile, or model.base_url and model.name"
    if not settings.name:
        return "no model is named: give model.name"
    return ""


def _total(counts: Iterable[int | None]) -> int | None:
    known = [count for count in counts if count is not None]
    return sum(known) if known else None
