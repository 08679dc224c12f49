"""A mission's model calls: asking, and the count of what they cost."""

from typing import TypeVar

from agent_node.execution.robot_interface import Activity, RobotInterface
from sightline.errors import SightlineError
from sightline.events import Answer, Input, Parsed
from sightline.records import Grounding, GroundingRequest, ModelReply, ParseRequest

E = TypeVar("E", Answer, Parsed)

_FIRST_GUESS_S = 6.0  # for a call, until one has been timed
_SMOOTHING = 0.4  # the newest call's weight in the moving average
_GRACE_S = 8.0
_TIMED_OUT_SHARE = 0.95  # of the deadline
_MOST_FAILURES = 3  # calls in a row
_WORTH_SAYING_S = 1.0  # a shorter wait does not show in the status


class Calls:
    def __init__(self, robot: RobotInterface) -> None:
        self._robot = robot
        self.count = self.input_tokens = self.output_tokens = 0
        self._unanswered: set[str] = set()
        self._failures = 0
        self.at_once = robot.settings.model.calls_at_once
        self._put_off: dict[str, str] = {}  # why, by the id of each call that is being put off
        self.answered_by = ""  # the model that answered, if it is not the one asked for
        self.notes: tuple[str, ...] = ()  # what the client has said of the server
        self.typical_seconds = _FIRST_GUESS_S
        # The client keeps its own deadline. This one is for a grounding node that never answers.
        self.patience = robot.settings.model.deadline_s + _GRACE_S

    @property
    def waiting_for(self) -> str:
        """Why a call is being put off, for the status."""
        return next(iter(self._put_off.values()), "")

    def new_id(self) -> str:
        self.count += 1
        request_id = f"{self._robot.mission}/call-{self.count}"
        self._unanswered.add(request_id)
        return request_id

    def ask(self, request: GroundingRequest) -> Activity[Grounding | str]:
        """The answer, or what went wrong."""
        shared = self.at_once > 1
        answer = yield from self.exchange(request, Answer)
        problem = f"no answer came within {self.patience:.0f} s"
        if answer:
            problem = answer.reply.error or answer.grounding.error
            if not problem:
                self._failures = 0
                return answer.grounding
            if answer.reply.fatal:
                raise SightlineError(f"the model cannot be used: {problem}")
            if shared and self._timed_out(answer.reply):  # it may have queued behind the others
                self.at_once = 1
                return f"the call failed ({problem}), so calls now go one at a time"
        self._failures += 1
        if self._failures >= _MOST_FAILURES:
            raise SightlineError(f"{self._failures} model calls in a row failed: {problem}")
        return f"the call failed ({problem})"

    def _timed_out(self, reply: ModelReply) -> bool:
        return reply.latency_s >= _TIMED_OUT_SHARE * self._robot.settings.model.deadline_s

    def exchange(
        self, request: GroundingRequest | ParseRequest, kind: type[E]
    ) -> Activity[E | None]:
        """The event that answers a request, or None if none comes. A rate limit is waited out.

        Asking again is the same call: it has a new id, and does not count against the cap. After
        a rate limit, the server is sent one call at a time.
        """
        robot, call_id = self._robot, request.id
        began, stuck_since, again, put_off_s = robot.seconds, robot.seconds, 0, 0.0
        try:
            while (event := (yield from self._once(request, kind))) and event.reply.retry_after_s:
                reply, again = event.reply, again + 1
                if reply.text:  # a part of the look was answered
                    stuck_since = robot.seconds
                if not reply.text or reply.retry_after_s >= _WORTH_SAYING_S:
                    self.at_once = 1  # or else the look only takes several requests
                self._give_up_on(reply, robot.seconds - stuck_since)
                if reply.retry_after_s >= _WORTH_SAYING_S:
                    self._put_off[call_id] = (
                        f"the model's rate limit: asking again in {reply.retry_after_s:.0f} s"
                    )
                yield from robot.wait(reply.retry_after_s)
                self._put_off.pop(call_id, None)
                put_off_s += reply.retry_after_s
                request = request.model_copy(update={"id": f"{call_id}.{again}"})
                self._unanswered.add(request.id)
        finally:
            self._put_off.pop(call_id, None)  # a pause or a cancel drops the wait
        is_look = isinstance(request, GroundingRequest) and request.asks_for_boxes
        if event and is_look and not event.reply.error:
            # A wait for a rate limit says nothing of the next call.
            took_s = robot.seconds - began - put_off_s
            self.typical_seconds += _SMOOTHING * (took_s - self.typical_seconds)
        return event

    def _once(self, request: GroundingRequest | ParseRequest, kind: type[E]) -> Activity[E | None]:
        def mine(event: Input) -> E | None:
            return event if isinstance(event, kind) and _id_of(event) == request.id else None

        self._robot.outbox.append(request)
        return (yield from self._robot.expect(mine, self.patience))

    def _give_up_on(self, reply: ModelReply, stuck_s: float) -> None:
        """Raise if a wait is not worth its while."""
        settings = self._robot.settings
        if stuck_s >= settings.model.max_wait_s and not reply.text:
            raise SightlineError(
                f"the model's rate limit still held after {stuck_s:.0f} s: {reply.error}"
            )
        if reply.retry_after_s > max(settings.mission.time_limit_s - self._robot.seconds, 1.0):
            raise SightlineError(
                f"the model's rate limit asks for a wait of {reply.retry_after_s:.0f} s, which is "
                f"more than the mission has left: {reply.error}"
            )

    def charge(self, event: Answer | Parsed) -> None:
        """Count a reply's tokens once, whether or not anything still waits for it."""
        request_id, reply = _id_of(event), event.reply
        if request_id in self._unanswered:
            self._unanswered.remove(request_id)
            self.input_tokens += reply.input_tokens or 0
            self.output_tokens += reply.output_tokens or 0
            self.notes = tuple(dict.fromkeys((*self.notes, *reply.notes)))
            if not reply.error and reply.model != self._robot.settings.model.name:
                self.answered_by = reply.model


def _id_of(event: Answer | Parsed) -> str:
    return (event.grounding if isinstance(event, Answer) else event.result).request_id
