"""Matches each request to the views that it asks about: in the node, in process and in replay."""

import time
from collections import deque
from collections.abc import Callable, Iterable

from sightline.events import Answer, Parsed
from sightline.records import Grounding, GroundingRequest, ModelReply, ParseRequest, ParseResult
from sightline.views import View

VIEWS_KEPT = 42  # seven full looks
VIEWS_WAIT_S = 10.0  # over ROS, a request can overtake its own pictures
_IDS_KEPT = 64

Request = GroundingRequest | ParseRequest


class RecentViews:
    """The newest views. Reading does not remove them: several requests may name one look."""

    def __init__(self) -> None:
        self._views: deque[View] = deque(maxlen=VIEWS_KEPT)

    def add(self, views: Iterable[View]) -> None:
        self._views.extend(view for view in views if not view.is_glance)

    def for_request(self, request: GroundingRequest) -> list[View] | None:
        """In order, or None if any is missing."""
        held = {(view.look, view.image_index): view for view in self._views}
        wanted = request.views
        return [held[one] for one in wanted] if held.keys() >= set(wanted) else None


class RequestQueue:
    """Calls `start` once for each request, as soon as its views are here.

    If they do not come in time, `give_up` gets the error to answer with.
    """

    def __init__(
        self,
        start: Callable[[Request, list[View]], None],
        give_up: Callable[[Answer | Parsed], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._start, self._give_up, self._clock = start, give_up, clock
        self._views = RecentViews()
        self._seen: deque[str] = deque(maxlen=_IDS_KEPT)  # the asker repeats until it is answered
        self._waiting: list[tuple[GroundingRequest, float]] = []  # each with its deadline

    def add_views(self, views: Iterable[View]) -> None:
        self._views.add(views)
        self.check()

    def add_request(self, request: Request) -> None:
        if request.id in self._seen:
            return
        self._seen.append(request.id)
        if isinstance(request, ParseRequest):
            self._start(request, [])
        else:
            self._waiting.append((request, self._clock() + VIEWS_WAIT_S))
            self.check()

    def check(self) -> None:
        """Call several times a second. It keeps the time limit."""
        waiting, self._waiting = self._waiting, []
        for request, deadline in waiting:
            if (views := self._views.for_request(request)) is not None:
                self._start(request, views)
            elif self._clock() > deadline:
                why = "the look's pictures did not reach the grounding node"
                self._give_up(failed(request, why))
            else:
                self._waiting.append((request, deadline))


def failed(request: Request, error: str, reply: ModelReply | None = None) -> Answer | Parsed:
    """An answer that holds an error. Pass the model's reply if there was one: it was billed."""
    reply = reply or ModelReply(request_id=request.id, model="", error=error, attempts=0)
    if isinstance(request, ParseRequest):
        return Parsed(0.0, reply, ParseResult(request_id=request.id, error=error))
    return Answer(0.0, reply, Grounding(request_id=request.id, error=error))
