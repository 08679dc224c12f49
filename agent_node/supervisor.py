"""Which mission runs, which wait their turn, and whether the robot is held. It has no ROS."""

import dataclasses
import os
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from agent_node.challenge_questions import refusal, response_to
from agent_node.enquiry.asides import Asides, is_for_memory
from agent_node.errand_queue import ErrandQueue, Sentence, cannot_wait
from agent_node.execution.understanding import why_unable
from agent_node.hosting import HaltAny
from agent_node.hosting import Host as Host
from agent_node.hosting import Missions as Missions
from agent_node.mission import Mission
from agent_node.place.keeper import Keeper
from agent_node.place.names import parse_with_names
from agent_node.place.pictures import with_its_crops
from agent_node.place.recall import NOTHING_TO_CHECK, NOTHING_TO_RULE_OUT
from agent_node.recording.state_files import StateFiles
from sightline.appearance import Like
from sightline.events import (
    Barred,
    Chosen,
    Control,
    Goto,
    Health,
    Input,
    Output,
    Parsed,
    Start,
    Tick,
)
from sightline.findings import Pick
from sightline.geometry import Pose
from sightline.grammar import ParseError, UnsupportedError
from sightline.grammar.corrections import is_a_correction
from sightline.grammar.interjections import interjection_in
from sightline.grammar.stop_words import may_mean_stop
from sightline.instruction import Instruction
from sightline.place import Name
from sightline.records import MissionState, ParseRequest, Status
from sightline.runtime.following import Command
from sightline.runtime.queue_state import QueueState
from sightline.runtime.receipt import Fate, Receipt
from sightline.settings import Settings

Verb = Literal["cancel", "pause", "resume"]

_BY_OPERATOR = "asked by the operator"
_BY_SENDER = "asked by its sender"
_BEING_READ = "a new sentence is being read, and may mean stop"
_NOT_BY_MODEL = 'only the word "resume" frees the robot, and not a reading by the model'
_REPLACED = "a new instruction replaced it"
_NOT_THE_LAST = "it is about the last errand, and others would come in between"
_CUT_SHORT = {"cancelled": "was cancelled", "failed": "failed"}
_SAY_IT_ALL = (
    "the mission had keep-outs or other legs, which a correction would drop, so the robot was "
    "stopped: give the whole instruction again"
)
_READING_GRACE_S = 8.0  # on top of the model's own deadline, for a grounding node that is gone


class _SentenceBeingRead(NamedTuple):
    """A sentence that is with the model, while the running mission waits."""

    sentence: Sentence
    request: ParseRequest
    asked_at: float


class Supervisor:
    """Runs one mission at a time. Only a sentence that has been understood replaces it."""

    def __init__(
        self,
        settings: Settings,
        host: Host,
        missions: Missions,
        keeper: Keeper | None = None,
        state_files: StateFiles | None = None,
    ) -> None:
        """With no `keeper`, each mission starts from nothing. `state_files` outlive the process."""
        self._state_files = state_files or StateFiles(None)
        self.status = self._no_mission(None)
        # While there are any, the robot is held.
        self.problems: tuple[str, ...] = ("the mission node is starting",)
        self._settings, self._host, self._missions = settings, host, missions
        self._keeper = keeper
        self._mission: Mission | None = None
        self._reading: _SentenceBeingRead | None = None
        self._current: Sentence | None = None  # the running mission's
        self._queue, self._asides = ErrandQueue(settings.graph.queue_limit), Asides(settings)
        self._was_at_home = True  # whether the lasting place fitted the last mission
        self._question = ""
        self._closing = False
        self._told: tuple[str, ...] = ()  # the problems that the running mission knows of
        self._zones: tuple[Name, ...] = ()  # and the no-go zones
        self._pose: Pose | None = None

    @property
    def paused(self) -> bool:
        """Until `resume`, through any number of missions and restarts."""
        return self._state_files.held

    @property
    def running(self) -> bool:
        """Whether there is a mission, even a paused or a waiting one."""
        return self._mission is not None

    @property
    def reading(self) -> bool:
        return self._reading is not None

    @property
    def queue(self) -> QueueState:
        return self._queue.state(self._current and self._current.entry(self._current.name))

    def recover(self) -> None:
        """Call once the host can obey. A goal outlives the process that sent it."""
        if self._state_files.driver is not None:
            self._host.obey(HaltAny("the last mission node ended while it was driving"))

    def start(
        self, text: str, ticket: str = "", read_first: bool = False, like: Like | None = None
    ) -> None:
        """With `read_first`, even an idle robot starts no mission until it has understood."""
        self.take(Command(ticket=ticket, instruction=text, read_first=read_first, like=like))

    def take(self, command: Command) -> None:
        """Take a sentence: stop, start a mission, queue it, or refuse it."""
        sentence = Sentence(self._missions.new_name(), command)
        text, like = command.instruction, command.like
        if like and (why := self._settings.model.cannot_match(like.models)):
            self._refuse(self._halt_in_doubt(sentence), why)
            return
        try:
            instruction = parse_with_names(text, self._keeper.names if self._keeper else ())
        except ParseError as error:
            is_idle = not (self.running or self.paused or interjection_in(text))
            sentence = self._halt_in_doubt(sentence)
            if is_idle and not (command.read_first or command.queue):
                self._replace(sentence)  # with nothing to lose, its own mission asks or fails
            elif isinstance(error, UnsupportedError) or not text.strip() or self._closing:
                self._refuse(sentence, str(error))
            else:
                self._ask_model(sentence, str(error))
        else:
            self._accept(sentence, instruction)

    def withdraw(self, ticket: str, reason: str = _BY_SENDER) -> None:
        """Drop or cancel the sentence that came with this ticket, and no other."""
        if not ticket:
            return
        self._drop_waiting(lambda one: one.ticket == ticket, reason)
        if self._reading and self._reading.sentence.ticket == ticket:
            self._drop_reading(f"dropped before it was understood: {reason}")
            self.deliver()
        elif self._current and self._current.ticket == ticket:
            self.deliver(Control(0.0, "cancel", reason))

    def answer(self, ticket: str, question: str, choice: Pick) -> None:
        """From the running mission's sender. The mission ignores an answer that comes late."""
        if self._current and self._current.ticket == ticket:
            self.deliver(Chosen(0.0, question, choice))

    def serve_queue(self, heard_from: str = "") -> None:
        """Call often, and with the ticket of each lease that is renewed."""
        for name, result in self._asides.finished():
            self._settle_aside(name, result)
        if not self._is_busy and (sentence := self._queue.take_next(heard_from)):
            self._asides.drop(sentence.name)
            self._begin(sentence._replace(name=self._missions.new_name()))

    def follow(self, start: Start) -> None:
        """Start a recorded mission. The rest of what began it is in the recording too."""
        self._mission, self._told = self._missions.open(start.mission), self.problems
        self.deliver(start)

    def take_question(self, text: str) -> None:
        """The challenge repeats its question every second. One that is refused replaces nothing."""
        if text == self._question and not self._stops_something(text):
            return
        self._question = text
        if why := refusal(text):
            name = self._missions.new_name()
            self._refuse(
                self._halt_in_doubt(Sentence(name, Command(ticket="", instruction=text))), why
            )
            if not self.running:
                names = {"mission": name, "instruction": text}
                self._report(Status(**names, state="ended", outcome="failed", reason=why))
        else:
            self.start(text)

    def control(self, verb: Verb) -> tuple[bool, str]:
        """An operator's command. Returns whether there was anything to act on, and a reply."""
        running, reading, paused = self.running, self.reading, self.paused
        if verb == "cancel":
            self._stop(_BY_OPERATOR)
            if running:
                return True, "the mission is cancelled"
            return reading, "the sentence is dropped" if reading else "no mission is running"
        if verb == "pause":
            self._host.obey(HaltAny("paused"))
        elif self._queue.held and not paused:
            self._queue.held = ""
            return True, f"the queue goes on, with {len(self._queue)} waiting"
        # Whoever lifts a pause may not know of a stop, so that takes a resume of its own.
        held = "; the queue is held until another resume" * bool(self._queue.held and paused)
        self._state_files.held = verb == "pause"
        if running:
            self.deliver(Control(0.0, verb, _BY_OPERATOR))
            return True, f"the mission is {self.status.headline or self.status.state}{held}"
        if not (paused or self.paused):
            return False, "no mission is running"
        self._report(self._no_mission(self.status.place_frame))
        if self.paused:
            return True, "the robot is held until resume"
        return True, "the queue goes on" if self._queue and not held else f"the robot is idle{held}"

    def set_problems(self, problems: tuple[str, ...]) -> None:
        self.problems = problems
        self.deliver()

    def deliver(self, *inputs: Input) -> None:
        """Every input is dated here, by one clock, in the order in which the bag will hold it."""
        outputs: list[Output] = []
        for event in inputs:
            if isinstance(event, Tick) and event.pose:
                self._pose = event.pose
            if not self._ends_reading(event) and self._mission:
                outputs += self._mission.handle(dataclasses.replace(event, time=self._host.now()))
        self._pass_on(outputs)
        problems = (*self._holding, *[_BEING_READ] * self.reading)
        if self._mission and self._keeper and (zones := self._keeper.zones) != self._zones:
            self._zones = zones
            self.deliver(Barred(0.0, zones))
        elif self._mission and problems != self._told:
            self._told = problems
            self.deliver(Health(0.0, problems))

    def shut_down(self) -> None:
        """Cancel the mission, and start no other."""
        self._closing = True
        self._cancel(reason := "the mission node was shut down")
        self._drop_waiting(lambda _: True, reason)

    @property
    def _is_busy(self) -> bool:
        """Whether a queued errand must wait. A sentence that is being read may mean stop."""
        return self.running or self.paused or self.reading

    @property
    def _holding(self) -> tuple[str, ...]:
        """Why the robot may not move."""
        return (*self.problems, *(self._keeper.problems if self._keeper else ()))

    def _pass_on(self, outputs: list[Output]) -> None:
        """Commands first, then the last status, and then a reading that the model has given."""
        status, answers = None, []
        for output in outputs:
            if isinstance(output, Goto):
                self._state_files.driver = os.getpid()
            if isinstance(output, Status):
                status = output
            elif isinstance(output, ParseRequest) and self._current and self._current.read:
                answers.append(_addressed(self._current.read, output.id))
            else:
                self._host.obey(output)
        if status:
            self._report(status)
        if answers:
            self.deliver(*answers)

    def _accept(self, sentence: Sentence, instruction: Instruction) -> None:
        kind, running, old = instruction.legs[0].kind, self._mission, self.status.instruction
        if kind == "stop":
            self._stop("told to stop")
            reason = f'cancelled "{old}"' if running else "no mission was running"
            self._acknowledge(sentence, "stopped", reason)
        elif kind == "pause":
            self._acknowledge(sentence, "paused", self.control("pause")[1])
        elif kind == "resume" and sentence.read:
            self._refuse(sentence, _NOT_BY_MODEL)
        elif kind == "resume":
            self._acknowledge(sentence, "resumed", self.control("resume")[1])
        else:
            self._take_errand(sentence, instruction)

    def _take_errand(self, sentence: Sentence, instruction: Instruction) -> None:
        kind, running = instruction.legs[0].kind, self._mission
        may_wait = sentence.command.queue and not cannot_wait(sentence.text, instruction)
        if kind == "not_that" and running and not running.arrival:
            self._refuse(self._halt_in_doubt(sentence), NOTHING_TO_RULE_OUT)
        elif kind == "ask_again" and running:
            self._refuse(sentence, NOTHING_TO_CHECK)
        elif instruction.is_abridged and self._would_lose_a_part(sentence):
            self._stop("it was corrected")
            self._acknowledge(sentence._replace(halted=True), "refused", _SAY_IT_ALL)
        elif why := why_unable(instruction, self._settings.model):
            self._refuse(self._halt_in_doubt(sentence), why)
        elif may_wait and (self._is_busy or self._queue) and not self._closing:
            self._enqueue(sentence, instruction)
        else:
            if kind == "wait":  # "Stay where you are." sends no goal to take over from an old one
                self._host.obey(HaltAny("told to wait"))
            self._replace(sentence)

    def _would_lose_a_part(self, sentence: Sentence) -> bool:
        """A correction replaces the mission, whose keep-outs and other legs were meant to stay."""
        has_more = self.status.keep_outs or len(self.status.legs) > 1
        is_to_now = self.running and not (sentence.command.queue or sentence.read)
        return bool(is_to_now and has_more) and is_a_correction(sentence.text)

    def _enqueue(self, sentence: Sentence, instruction: Instruction) -> None:
        """A question keeps its place in the queue while memory is asked, in case it must wait."""
        if instruction.legs[0].kind in ("not_that", "ask_again") and (self.running or self._queue):
            self._refuse(sentence, _NOT_THE_LAST)
            return
        if self._queue.is_full:
            why = f"the queue is full: {len(self._queue)} errands wait their turn"
            self._acknowledge(sentence, "refused", why, full=True)
            return
        self._queue.add(sentence)
        at_home = self._mission.is_at_home if self._mission else self._was_at_home
        may_tell = at_home and is_for_memory(instruction) and not sentence.command.like
        if may_tell and self._keeper and self._pose:
            self._acknowledge(sentence, "reading")
            place, frame = self._keeper.place, self.status.place_frame
            self._asides.ask(sentence.name, instruction, place, self._pose, frame)
        else:
            self._acknowledge(sentence, "queued")

    def _settle_aside(self, name: str, result: Status | None) -> None:
        sentence = self._queue.named(name)
        if result is None:
            self._acknowledge(sentence, "queued")
            return
        self._queue.remove(lambda one: one is sentence)
        said = {
            "instruction": sentence.text,
            "understood": result.instruction * bool(sentence.read),
        }
        self._acknowledge(sentence, "answered", result=result.model_copy(update=said))

    def _drop_waiting(self, which: Callable[[Sentence], bool], reason: str) -> None:
        for sentence in self._queue.remove(which):
            self._asides.drop(sentence.name)
            self._acknowledge(sentence, "refused", f"withdrawn: {reason}", dropped=True)

    def _halt_in_doubt(self, sentence: Sentence) -> Sentence:
        if not may_mean_stop(sentence.text):
            return sentence
        self._stop("a sentence that could not be read may mean stop")
        if (said := interjection_in(sentence.text)) and said.kind == "pause":
            self.control("pause")  # it holds, though the rest of its sentence is refused
        return sentence._replace(halted=True)

    def _stops_something(self, text: str) -> bool:
        said = interjection_in(text)
        kind = said.kind if said else None
        return (
            (self.running or self.reading)
            if kind == "stop"
            else kind == "pause" and not self.paused
        )

    def _replace(self, sentence: Sentence) -> None:
        if self._closing:
            self._acknowledge(
                sentence, "refused", "the mission node is shutting down", dropped=True
            )
            return
        self._queue.hold("another instruction took the robot over")
        self._cancel(_REPLACED)
        self._begin(sentence)

    def _begin(self, sentence: Sentence) -> None:
        name, text, like = sentence.name, sentence.text, sentence.command.like
        self._told = problems = self._holding
        self._current, self._mission = sentence, self._missions.open(name)
        known = self._host.prepare(name, text)
        self._acknowledge(sentence, "started")
        held = [Control(0.0, "pause", _BY_OPERATOR)] if self.paused else []
        recalled = [self._keeper.recall()] if self._keeper else []
        self._zones = recalled[0].places[0].zones if recalled else ()
        start = Start(0.0, name, text, like, sentence.command.may_ask)
        self.deliver(start, *recalled, *held, Health(0.0, problems), *known)

    def _ask_model(self, sentence: Sentence, problem: str) -> None:
        self._drop_reading(_REPLACED)
        request = ParseRequest(id=f"{sentence.name}/reading", text=sentence.text, problem=problem)
        self._reading = _SentenceBeingRead(sentence, request, self._host.now())
        self._acknowledge(sentence, "reading", problem)
        self.deliver()
        self._host.obey(request)

    def _ends_reading(self, event: Input) -> bool:
        """Whether this is the model's answer about the new sentence, which is then acted on."""
        if self._reading is None:
            return False
        sentence, request, asked_at = self._reading
        if not (isinstance(event, Parsed) and event.result.request_id == request.id):
            if (
                abs(self._host.now() - asked_at)
                > self._settings.model.deadline_s + _READING_GRACE_S
            ):
                self._reading = None
                self._refuse(sentence, f"{request.problem} (the model gave no answer)")
            return False
        self._reading = None
        if event.result.instruction:
            self._accept(sentence._replace(read=event), event.result.instruction)
        else:
            self._refuse(sentence, event.result.error or request.problem)
        return True

    def _drop_reading(self, reason: str) -> None:
        if reading := self._reading:
            self._reading = None
            self._acknowledge(reading.sentence, "refused", reason, dropped=True)

    def _refuse(self, sentence: Sentence, reason: str) -> None:
        stopped = "; it may mean stop, so the robot was stopped" * sentence.halted
        self._acknowledge(sentence, "refused", reason + stopped)

    def _stop(self, reason: str) -> None:
        """The base first, and even with no mission: it may hold a goal from before a restart."""
        self._host.obey(HaltAny(reason))
        self._queue.hold(f"the robot was stopped: {reason}")
        self._cancel(reason)

    def _cancel(self, reason: str) -> None:
        self._drop_reading(f"dropped before it was understood: {reason}")
        self.deliver(Control(0.0, "cancel", reason))

    def _acknowledge(self, sentence: Sentence, state: Fate, reason: str = "", **more: Any) -> None:
        said = {"mission": sentence.name, "instruction": sentence.text, "ticket": sentence.ticket}
        self._host.acknowledge(
            Receipt(**said, state=state, reason=reason, halted=sentence.halted, **more)
        )

    def _report(self, status: Status) -> None:
        if status.outcome and not status.answer and status.instruction == self._question:
            # So that the run folder has it too.
            response = response_to(status, self._pose.xy if self._pose else (0.0, 0.0))
            status = status.model_copy(update={"guess": response and response.answer})
        if self._keeper and (status.photos or status.question):
            status = with_its_crops(status, self._keeper.crops)
        self.status = status
        self._host.report(status)
        if status.outcome and self._mission:
            self._close(self._mission, status)
        if status.outcome and self.paused:
            self._report(self._no_mission(self.status.place_frame))

    def _close(self, ended: Mission, status: Status) -> None:
        self._mission, self._current, self._was_at_home = None, None, ended.is_at_home
        if status.outcome in _CUT_SHORT:  # somebody may be walking up to the robot
            self._queue.hold(f"the last errand {_CUT_SHORT[status.outcome]}: {status.reason}")
        self._missions.close(status)
        if self._keeper:
            self._keeper.keep(ended.learnt)
        if status.legs and (kind := status.legs[0].kind) in ("stop", "pause"):
            self._host.obey(HaltAny(status.reason))  # it took its own model call to read
            self._state_files.held |= kind == "pause"

    def _no_mission(self, place_frame: Pose | None) -> Status:
        state: MissionState = "paused" if self.paused else "idle"
        return Status(mission="", instruction="", state=state, place_frame=place_frame)


def _addressed(read: Parsed, request_id: str) -> Parsed:
    """The same answer for the mission's own request, so that its bag and its bill hold the call."""
    to = {"request_id": request_id}
    return Parsed(0.0, read.reply.model_copy(update=to), read.result.model_copy(update=to))
