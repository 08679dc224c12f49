"""Decides again: recorded inputs go through the grounding and mission code once more."""

import dataclasses
import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import zip_longest

from pydantic import BaseModel

from agent_node.mission import Mission
from agent_node.supervisor import Host, Missions, Supervisor
from grounding_node.grounder import ground
from grounding_node.request_queue import Request, RequestQueue
from grounding_node.vlm.sentence import holds_a_form, read_parse
from sightline import events
from sightline.bags.recording import Recording
from sightline.bags.wire import Event
from sightline.errors import InputError
from sightline.events import Input, Output
from sightline.records import GroundingRequest, Outcome, ParseRequest, Status, Step
from sightline.settings import Settings
from sightline.views import View

TOLERANCE = 1e-6  # another processor, or another NumPy, rounds differently
_LOOKS_KEPT = 24  # an answer may come after many later requests


@dataclass(frozen=True)
class Difference:
    """The outputs for the first input at which the robot would have done something else."""

    step: int
    seconds: float  # into the mission
    recorded: tuple[Output, ...]
    replayed: tuple[Output, ...]


@dataclass
class Replay:
    """Counts run up to the difference. Past it, the recorded robot went somewhere else."""

    instruction: str = ""
    steps: int = 0
    replies: int = 0
    read_differently: int = 0  # replies whose boxes or lifts came out otherwise
    told_differently: int = 0  # inputs that led to the same actions, with other words or beliefs
    outcome: Outcome | None = None
    headline: str = ""  # the outcome, as a person is told it
    difference: Difference | None = None
    problems: list[str] = field(default_factory=list)


class RecordedRequests:
    """Follows a recording, to tell which request and which views a reply belongs to."""

    def __init__(self) -> None:
        self._paired: deque[tuple[Request, list[View]]] = deque(maxlen=_LOOKS_KEPT)
        self._queue = RequestQueue(
            lambda *pair: self._paired.append(pair), lambda _: None, clock=lambda: 0.0
        )
        self.requests: dict[str, GroundingRequest | ParseRequest] = {}

    def note(self, event: Event) -> None:
        if isinstance(event, GroundingRequest | ParseRequest):
            self.requests[event.id] = event
            self._queue.add_request(event)
        elif isinstance(event, events.Captured):
            self._queue.add_views(event.views)

    def behind(self, answer: events.Answer) -> tuple[GroundingRequest, list[View]] | None:
        for request, views in self._paired:
            if request.id == answer.reply.request_id and isinstance(request, GroundingRequest):
                return request, views
        return None


class _Robot(Host, Missions):
    """The supervisor's host in a replay: it keeps the recorded time, and only lists its orders."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._supervisor = settings, Supervisor(settings, self, self)
        self._time = 0.0
        self._outputs: list[Output] = []

    def handle(self, event: Input) -> list[Output]:
        self._time, self._outputs = event.time, []
        if isinstance(event, events.Start):
            self._supervisor.follow(event)
        else:
            self._supervisor.deliver(event)
        return self._outputs

    def now(self) -> float:
        return self._time

    def obey(self, output: Output) -> None:
        self._outputs.append(output)

    def report(self, status: Status) -> None:
        self._outputs.append(status)

    def open(self, name: str) -> Mission:
        return Mission(self._settings)


def replay_recording(recording: Recording, settings: Settings) -> Replay:
    if not recording.settings.recording.depth:
        raise InputError(f"{recording.path}: has no depth to replay: recording.depth was off")
    result, questions, robot = (
        Replay(problems=recording.problems),
        RecordedRequests(),
        _Robot(settings),
    )
    began, ended = 0.0, False
    for event, recorded, is_last in _turns(recording.events()):
        if isinstance(event, events.Start):
            result.instruction, began = event.text, event.time
        if ended:
            continue  # what follows an outcome is only for the path, but may be cut off
        questions.note(event)
        replayed = robot.handle(_read_again(event, questions, settings, result))
        if is_last and recording.problems:
            replayed = replayed[: len(recorded)]  # the cut may fall among this input's outputs
        if not _same(_decisions(recorded), _decisions(replayed)):
            step = _first_step_apart(recorded, replayed) or max(result.steps, 1)
            result.difference = Difference(step, event.time - began, (*recorded,), (*replayed,))
            break
        result.told_differently += not _same(recorded, replayed)
        for output in recorded:
            questions.note(output)
            result.steps += isinstance(output, Step)
            if isinstance(output, Status) and output.outcome:
                result.outcome, result.headline, ended = output.outcome, output.headline, True
    return result


def _turns(recorded: Iterable[Event]) -> Iterator[tuple[Input, list[Output], bool]]:
    """Each input, with the outputs that followed it, and whether it is the last."""
    event: Input | None = None
    outputs: list[Output] = []
    for following in recorded:
        if not isinstance(following, Input):
            outputs.append(following)
            continue
        if event:
            yield event, outputs, False
        event, outputs = following, []
    if event:
        yield event, outputs, True


def _read_again(
    event: Input, questions: RecordedRequests, settings: Settings, result: Replay
) -> Input:
    """A reply is read and lifted afresh from its raw text. Other inputs stay as they were."""
    again = event
    if isinstance(event, events.Answer) and (asked := questions.behind(event)):
        again = dataclasses.replace(event, grounding=ground(*asked, event.reply, settings))
    elif isinstance(event, events.Parsed):
        request = questions.requests.get(event.reply.request_id)
        if isinstance(request, ParseRequest) and holds_a_form(event.reply):
            again = dataclasses.replace(event, result=read_parse(request, event.reply))
    if again is not event:
        result.replies += 1
        result.read_differently += not _same(event, again)
    return again


def _first_step_apart(recorded: Iterable[Output], replayed: Iterable[Output]) -> int:
    """The step in which they part, or 0 if it began earlier. One input can make several."""
    step = 0
    for pair in zip_longest(*([o for o in one if _decisions([o])] for one in (recorded, replayed))):
        step = next((output.number for output in pair if isinstance(output, Step)), step)
        if None in pair or not _same(_decisions(pair[:1]), _decisions(pair[1:])):
            break
    return step


def _decisions(outputs: Iterable[Output]) -> list[object]:
    """What the robot does and asks, without the words and beliefs that explain it."""
    decisions: list[object] = []
    for output in outputs:
        if isinstance(output, Step):
            plan = (output.action, output.route, output.way_point)
            decisions.append((output.number, output.leg, *plan))
        elif isinstance(output, Status):
            if output.outcome:
                decisions.append((output.outcome, [leg.state for leg in output.legs]))
        else:
            decisions.append("halt" if isinstance(output, events.Halt) else output)
    return decisions


def _same(a: object, b: object) -> bool:
    if isinstance(a, BaseModel) or dataclasses.is_dataclass(a):
        return type(a) is type(b) and _same([*vars(a).values()], [*vars(b).values()])
    if isinstance(a, tuple | list) and isinstance(b, tuple | list):
        return len(a) == len(b) and all(map(_same, a, b))
    if isinstance(a, int | float) and isinstance(b, int | float):
        return a == b or abs(a - b) <= TOLERANCE or (math.isnan(a) and math.isnan(b))
    return a == b
