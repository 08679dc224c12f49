"""A vision-language model behind a chat-completions server, as a detector.

A look goes in one request if the server takes it, and otherwise in as few as it does take.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from grounding_node.vlm.client import Call, ModelClient
from grounding_node.vlm.completion import Completion
from grounding_node.vlm.crops import crop_fields, crop_index, crop_messages, in_order
from grounding_node.vlm.judging import ANSWERS, agreed, judging_messages, read_judgement, views_of
from grounding_node.vlm.limits import RequestSize
from grounding_node.vlm.parts import ReplyPart, is_whole, joined, numbers_used
from grounding_node.vlm.pictures import MAX_PICTURES, EncodedPicture, Size, prepare, sent_size
from grounding_node.vlm.prompt import Message, grounding_messages
from grounding_node.vlm.reply import reply_fields
from grounding_node.vlm.schema import ReplyForm, crop_schema, judgement_schema, reply_schema
from grounding_node.vlm.sentence import ask_parse
from sightline.errors import InputError
from sightline.records import Crop, GroundingRequest, ModelReply, ParseRequest, PhotoQuery
from sightline.settings.model import ModelSettings
from sightline.views import View

T = TypeVar("T")

_DROPPED = "the server drops pictures that do not fit its context"
_CUT_OFF = "the reply was cut off at model.max_tokens"


class ChatDetector:
    def __init__(self, client: ModelClient) -> None:
        self.client, self.problem = client, client.problem

    def detect(self, request: GroundingRequest, views: Sequence[View]) -> ModelReply:
        return ask(self.client, request, views)

    def parse(self, request: ParseRequest) -> ModelReply:
        return ask_parse(self.client, request)

    def close(self) -> None:
        self.client.close()


def ask(client: ModelClient, request: GroundingRequest, views: Sequence[View]) -> ModelReply:
    """Blocks until the model answers or the deadline passes. Never raises."""
    if not 0 < len(views) <= MAX_PICTURES:
        return client.failure(
            request.id, f"a look has {len(views)} pictures, and a call takes 1 to {MAX_PICTURES}"
        )
    try:
        return _LookQuery(client, request, views).reply()
    except InputError as error:
        return client.failure(request.id, str(error))


class _RequestError(Exception):
    def __init__(self, completion: Completion) -> None:
        self.completion = completion


class _LookQuery:
    def __init__(
        self, client: ModelClient, request: GroundingRequest, views: Sequence[View]
    ) -> None:
        self._client, self._request, self._call = client, request, Call(client, request.id)
        self._views = sorted(views, key=lambda view: view.image_index)
        self._schema = reply_schema(client.settings.box_key, ReplyForm.of(request))
        self._fit, self._why = client.fit, ""  # on trial, until the call has come to something
        self._parts: list[ReplyPart] = []
        self._verdicts: list[dict[str, object]] = []
        self._sizes: dict[int, Size] = {}
        self._answers: list[Completion] = []

    def reply(self) -> ModelReply:
        try:
            if query := self._request.query:
                last = self._judgement(query)
            else:
                last = self._crops() if self._request.crops else self._boxes()
        except _RequestError as error:
            last = error.completion
        if not last.error or last.retry_after_s:
            self._keep_fit()
        sizes = tuple(self._sizes[index] for index in sorted(self._sizes))
        return self._call.reply(last).model_copy(update={"sent_sizes": sizes})

    @property
    def _settings(self) -> ModelSettings:
        return self._client.settings.model_copy(update={"picture_max_pixels": self._fit.pixels})

    def _boxes(self) -> Completion:
        self._in_batches(self._views, 1, self._box)
        last = self._answers[-1]
        return (
            last if is_whole(self._parts) else replace(last, text=json.dumps(joined(self._parts)))
        )

    def _crops(self) -> Completion:
        self._in_batches(self._request.crops, 2, self._judge)
        last, *more = reversed(self._answers)
        verdicts = [v | {"crop_index": crop_index(n)} for n, v in enumerate(self._verdicts)]
        return replace(last, text=json.dumps({"crops": verdicts})) if more else last

    def _judgement(self, query: PhotoQuery) -> Completion:
        def send(views: Sequence[View]) -> None:
            messages = judging_messages(query, views, self._settings)
            answer = self._call.send(messages, judgement_schema(ANSWERS), read_judgement)
            self._answers.append(_good(answer))

        if not (views := views_of(query, self._views)):
            raise InputError("the question is about pictures that the look does not have")
        self._in_batches(views, 1, send)
        last, *more = reversed(self._answers)
        return replace(last, text=agreed([one.text for one in self._answers])) if more else last

    def _in_batches(
        self, items: Sequence[T], pictures_each: int, send: Callable[[Sequence[T]], None]
    ) -> None:
        """Send as many at a time as the server takes, and fewer or smaller when it refuses."""
        while items:
            batch = items[: max(self._fit.pictures // pictures_each, 1)]
            try:
                send(batch)
            except _RequestError as error:
                pictures = min(len(batch) * pictures_each, self._fit.pictures)
                if (fit := self._narrowed(error.completion, pictures)) is None:
                    raise
                self._fit, self._why = fit, error.completion.error
            else:
                items = items[len(batch) :]

    def _narrowed(self, failed: Completion, pictures: int) -> RequestSize | None:
        if failed.fatal or not (failed.excess or failed.status in (400, 422)):
            return None
        sizes = (sent_size((v.camera.width, v.camera.height), self._settings) for v in self._views)
        pixels = min(max(width * height for width, height in sizes), self._fit.pixels)
        return self._fit.narrowed(failed.excess, failed.said, pictures, pixels)

    def _keep_fit(self) -> None:
        client, fit = self._client, self._fit
        if fit.pictures < client.fit.pictures:
            client.notes["pictures"] = f"pictures go {fit.pictures} at a time, as {self._why}"
        if fit.pixels < client.fit.pixels:
            client.notes["pixels"] = f"pictures are shrunk to {fit.pixels} pixels, as {self._why}"
        # Another call in flight may have found a tighter limit.
        client.fit = RequestSize(
            min(fit.pictures, client.fit.pictures), min(fit.pixels, client.fit.pixels)
        )

    def _judge(self, crops: Sequence[Crop]) -> None:
        messages = crop_messages(crops, self._views, self._settings, self._fit.pictures > 1)
        answer = _good(self._call.send(messages, crop_schema(), crop_fields))
        self._answers.append(answer)
        said = in_order(crop_fields(answer.text))
        if len(said) != len(crops):  # or the verdicts would fall on other crops
            error = f"the reply speaks of {len(said)} crops, and {len(crops)} were sent"
            raise _RequestError(replace(answer, error=error))
        self._verdicts += [one.model_dump() for one in said]

    def _box(self, views: Sequence[View]) -> None:
        pictures = [prepare(view, self._settings) for view in views]
        self._sizes |= {picture.image_index: picture.size for picture in pictures}
        messages = self._messages(pictures)
        answer = _good(self._call.send(messages, self._schema, reply_fields))
        if self._client.picture_count.falls_short(messages, answer.input_tokens, self._tokens_of):
            raise _RequestError(Completion(error=_DROPPED, excess="request"))
        fields = reply_fields(answer.text)
        if answer.cut_off and fields.keys() == {"candidates"}:  # bare boxes show no end
            raise _RequestError(replace(answer, error=_CUT_OFF, excess="reply"))
        first = self._first_index(fields, pictures)
        if first is None:
            for view in views:  # alone, a picture cannot be taken for another
                self._box([view])
            return
        self._answers.append(answer)
        self._parts.append(ReplyPart(fields, [view.image_index for view in views], first))

    def _messages(self, pictures: Sequence[EncodedPicture]) -> list[Message]:
        numbered = [one._replace(image_index=number) for number, one in enumerate(pictures)]
        return grounding_messages(self._request, numbered, self._settings)

    def _tokens_of(self, messages: list[Message]) -> int | None:
        weighed = self._call.weigh(messages, self._schema)
        passing = weighed.error and weighed.retry  # a failure that says nothing of the counts
        return (_good(weighed) if passing else weighed).input_tokens

    def _first_index(
        self, fields: dict[str, object], pictures: Sequence[EncodedPicture]
    ) -> int | None:
        """Whether this reply counts pictures from 0, as it was told to, or from 1. None if unsure.

        A box in picture 0 settles it. With none, the number that was used most has two readings.
        Those two pictures are sent again, in the order in which either reading gives itself away.
        """
        client, count = self._client, len(pictures)
        used = numbers_used(fields, count)
        if count == 1 or not used:
            return int(1 in used)
        first = 0 if 0 in used else client.first_index
        if 0 not in used and (first is None or (first == 0 and count in used)):
            ((number, _),) = used.most_common(1)
            pair = self._messages([pictures[number % count], pictures[number - 1]])
            again = _good(self._call.send(pair, self._schema, reply_fields))
            used = numbers_used(reply_fields(again.text), 2)
            if 0 not in used and 2 not in used:
                return None
            first = 0 if 0 in used else 1
        if client.first_index not in (None, first):
            self._fit = replace(self._fit, pictures=1)
            self._why = "the model counts them now from 0 and now from 1"
            return None
        if first and client.first_index is None:
            client.notes["numbering"] = "the model counts pictures from 1, which is allowed for"
        client.first_index = first
        return first


def _good(completion: Completion) -> Completion:
    if completion.error:
        raise _RequestError(completion)
    return completion
