"""Model calls that go on in the background, while the robot turns and drives."""

from collections.abc import Sequence

from agent_node.belief import requests
from agent_node.belief.ctx import Ctx
from agent_node.belief.pending_queries import Asked
from agent_node.execution.calls import Calls
from agent_node.execution.robot_interface import Activity, RobotInterface
from agent_node.mapping.depth_frame import DepthFrame
from agent_node.objects.track import Track
from agent_node.policy.attempts import AttemptLog
from sightline.errors import SightlineError
from sightline.events import Input
from sightline.records import Grounding, GroundingRequest, Judgement, PhotoQuery

_QUEUE_FACTOR = 1.5  # the most questions unanswered, for each call that can be in flight
_MOST_BLANK = 12  # pictures in a row that show nothing: two or three looks all round


class Asker:
    """Sends questions in turn, as many at once as the server takes, and learns from each answer."""

    def __init__(self, robot: RobotInterface, ctx: Ctx, calls: Calls, log: AttemptLog) -> None:
        self._robot, self._ctx, self._calls, self._log = robot, ctx, calls, log
        self._in_flight: dict[Asked, Activity[None]] = {}
        self._news: list[str] = []
        self._blank = 0
        self.answers = 0  # calls that have ended, well or badly
        self.newest = ""  # the id of the last look answered

    @property
    def calls_left(self) -> int:
        return max(self._ctx.most_calls - self._calls.count, 0)

    @property
    def is_behind(self) -> bool:
        """Whether a question is waiting for its turn, so that one more would only go stale."""
        return len(self._ctx.pending.asked) > self._calls.at_once

    def for_boxes(
        self, frames: Sequence[DepthFrame] | None = None, sought: tuple[Track, ...] = ()
    ) -> None:
        """Ask about those of the pictures in hand, or about all. With none, there is no call."""
        robot, ctx = self._robot, self._ctx
        if frames := robot.frames if frames is None else frames:
            call_id = self._calls.new_id()
            survey = self._log.of(ctx.leg_state).recovering  # to say what was found instead
            request = requests.about_a_look(ctx, call_id, robot.look, len(robot.frames), survey)
            left_out = tuple(one.view.image_index for one in robot.frames if one not in frames)
            request = request.model_copy(update={"left_out": left_out})
            self._add(Asked(request, ctx.leg_number, frames, sought=sought))
        robot.new_look()

    def about_crops(self, things: tuple[Track, ...]) -> None:
        request = requests.about_crops(self._ctx, things, self._calls.new_id())
        self._add(Asked(request, self._ctx.leg_number, things=things))

    def to_judge(self, query: PhotoQuery) -> Activity[Judgement | None]:
        """Stand for the answer to a question about the pictures in hand. None if the call fails."""
        robot, ctx = self._robot, self._ctx
        request = GroundingRequest(
            id=self._calls.new_id(),
            look=robot.look,
            pictures=len(robot.frames),
            instruction=ctx.instruction.text,
            step=ctx.leg_number,
            step_text=ctx.leg.text,
            candidates=(),
            query=query,
        )
        answer = yield from self._calls.ask(request)
        if isinstance(answer, str):
            self._news.append(answer)
            return None
        return answer.judgement

    def handle(self, event: Input) -> None:
        for asked, call in list(self._in_flight.items()):
            try:
                call.send(event)
            except StopIteration:
                del self._in_flight[asked]
                self._ctx.pending.end(asked)
                self.answers += 1
        self._send_next()

    def next_answer(self) -> Activity[None]:
        """Each call has a time limit of its own."""
        before = self.answers
        while self.answers == before and self._ctx.pending.asked:
            yield

    def catch_up(self) -> Activity[None]:
        """Stand while too many questions are unanswered."""
        while len(self._ctx.pending.asked) > self._most_unanswered:
            yield from self.next_answer()

    def take_news(self) -> list[str]:
        """What has gone wrong or been denied since the last time, for a step's reason."""
        news, self._news = self._news, []
        return news

    def drop_all(self) -> None:
        """After an interruption. A crop that was not answered may be asked about again."""
        for call in self._in_flight.values():
            call.close()
        self._in_flight.clear()
        self._ctx.pending.asked.clear()

    @property
    def _most_unanswered(self) -> float:
        return _QUEUE_FACTOR * self._calls.at_once if self._ctx.uses.overlap else 0

    def _add(self, asked: Asked) -> None:
        self._ctx.pending.asked.append(asked)
        self._send_next()

    def _send_next(self) -> None:
        for asked in self._ctx.pending.asked:
            if asked not in self._in_flight and len(self._in_flight) < self._calls.at_once:
                self._in_flight[asked] = self._call(asked)
                next(self._in_flight[asked])

    def _call(self, asked: Asked) -> Activity[None]:
        answer = yield from self._calls.ask(asked.request)
        if isinstance(answer, str):
            self._news.append(answer)
        elif asked.things:
            self._take_verdicts(asked, answer)
        else:
            self._ctx.learn(asked.request, answer, asked.frames, asked.sought)
            self.newest = asked.request.id
            self._count_blank(asked, answer)

    def _count_blank(self, asked: Asked, answer: Grounding) -> None:
        if answer.blank:
            self._news.append(answer.notes[0])  # the first notes say why
        all_blank = len(answer.blank) == len(asked.frames)
        self._blank = self._blank + len(answer.blank) if all_blank else 0
        if self._blank >= _MOST_BLANK:
            raise SightlineError(
                f"the camera cannot see: {self._blank} times in a row, {answer.notes[0]}"
            )

    def _take_verdicts(self, asked: Asked, answer: Grounding) -> None:
        for thing, verdict in zip(asked.things, answer.verdicts, strict=True):
            self._ctx.memory.hear(thing.survivor, verdict)
            if not verdict.fits:
                self._news.append(f'the model took the {verdict.name} for "{verdict.what}"')
