"""One instruction from start to outcome, as a deterministic function of its inputs.

This is the part that can always stop the robot. The steps themselves are in `executive`.
"""

import logging
import math
from collections.abc import Callable

from agent_node.belief.budget import time_limit_s
from agent_node.belief.ctx import Ctx
from agent_node.belief.learnt import learnt
from agent_node.execution.calls import Calls
from agent_node.execution.look import turn_notes
from agent_node.execution.request_count import RequestCount
from agent_node.execution.robot_interface import Activity, RobotInterface
from agent_node.execution.understanding import understand
from agent_node.executive import Executive
from agent_node.localisation import PoseCheck
from agent_node.odom_link import OdomLink
from agent_node.place.names import mark_names
from agent_node.place.readings import Sensed
from agent_node.place.recall import Learnt, Recall
from sightline import events
from sightline.appearance import Like
from sightline.errors import SightlineError
from sightline.events import Input, KeepOuts, Output
from sightline.geometry import Pose
from sightline.instruction import Instruction
from sightline.language.read_back import understood_as
from sightline.place import Arrival
from sightline.records import LegReport, MissionState, Outcome, Status
from sightline.settings import Settings
from sightline.spatial.rigid import Rigid

_CLOCK_LEAP_S = 60.0  # a longer gap between inputs is a new clock, and not time that passed
_CLOCK_JITTER_S = 0.5  # and so is an input older than the last by more than this
_STOP_EARLY_S, _STOP_EARLY_SHARE = 1.0, 0.01  # before the time limit: whichever is less
_FIRST_SWEEP_S = 1.0  # the longest wait for one, to tell whether the remembered map fits
_NEWER_MAP_S = 9.0  # slam_toolbox redraws its map every 5 s, and the node may hold that for 3
_NO_POSE = "there is no fresh pose"
_NO_FIT = "the remembered map turned out not to fit"


class Mission:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._robot = RobotInterface(settings)
        self._calls = Calls(self._robot)
        self._requests = RequestCount(settings.model)
        self._text = ""
        self._like: Like | None = None
        self._instruction: Instruction | None = None
        self._recall = Recall()
        self._began = self._robot.pose
        self._ctx: Ctx | None = None
        self._executive: Executive | None = None
        self._activity: Activity[tuple[Outcome, str]] | None = None
        self._early: dict[type, Input] = {}  # the latched map, and what came before the first pose
        self._map_in_doubt: tuple[float, Input] | None = None  # from before a jump, and until when
        self._problems: tuple[str, ...] = ()
        self._started = self._paused = self._located = self._may_ask = False
        self._poses, self._link = PoseCheck(settings.sensor), OdomLink(settings.sensor)
        self._waited = self._path = 0.0
        self._end: tuple[Outcome, str] | None = None
        self._shown: object = None

    def handle(self, event: Input) -> list[Output]:
        if self._end or not (self._started or isinstance(event, events.Start)):
            return []
        try:
            self._keep_time(event)
            self._take(event)
            if not self._end:
                self._act(event)
        except SightlineError as error:
            self._finish("failed", str(error))
        except Exception as error:  # a fault of ours must still stop the robot
            logging.getLogger(__name__).debug("the mission crashed", exc_info=True)
            self._finish("failed", f"internal error: {error!r}")
        self._requests.note(event, self._robot.outbox)
        done = len(self._closed_legs) if self._ctx else None
        shown = (
            self._end,
            self._paused,
            self._notice,
            done,
            self._calls.count,
            self._robot.question,
            self._recall.known_frame,
        )
        if shown != self._shown:
            self._shown = shown
            self._robot.outbox.append(self.status)
        outputs, self._robot.outbox = self._robot.outbox, []
        return outputs

    @property
    def status(self) -> Status:
        read = understood_as(self._instruction) if self._instruction else self._text
        outcome, reason = self._end or (None, self._notice)
        ended = self._ctx if self._end else None
        return Status(
            mission=self._robot.mission,
            instruction=self._text,
            state=self._state,
            understood=read if read.strip() != self._text.strip() else "",
            legs=self._legs,
            keep_outs=self._executive.reporter.keep_outs() if self._executive else (),
            answer=ended.answer if ended else None,
            guess=ended.guess if ended and not ended.answer else None,
            reply=ended.reply if ended else "",
            age_s=ended.age_s if ended else None,
            photos=ended.photos if ended else (),
            question=self._robot.question,
            place_frame=self._recall.known_frame,
            outcome=outcome,
            reason=reason,
            model_calls=self._calls.count,
            input_tokens=self._calls.input_tokens,
            output_tokens=self._calls.output_tokens,
            mission_seconds=round(self._robot.seconds, 3),
            path_m=round(self._path, 3),
            answered_by=self._calls.answered_by,
            model_notes=self._calls.notes,
            model_requests=self._requests.total,
            model_pictures=self._requests.pictures,
            cost_usd=self._settings.model.cost_usd(
                self._calls.input_tokens, self._calls.output_tokens
            ),
        )

    @property
    def time_limit_s(self) -> float:
        """It grows as each wait that the instruction asks for begins."""
        begun = self._ctx.instruction.legs[: self._ctx.leg_number] if self._ctx else ()
        return time_limit_s(self._settings.mission, begun)

    @property
    def arrival(self) -> Arrival | None:
        """What "not that one" would be about."""
        return self._ctx.arrival if self._ctx else None

    @property
    def is_at_home(self) -> bool:
        """Whether the lasting place's map fits where the robot is."""
        return self._recall.is_at_home

    def learnt(self) -> Learnt | None:
        """What the ended mission adds to the place, if it got as far as sensing anything."""
        if not (self._ctx and (self._recall.place or self._recall.has_sensed)):
            return None
        return learnt(self._ctx, self._began, self._robot.pose)

    @property
    def _state(self) -> MissionState:
        if self._end:
            return "ended"
        if self._paused:
            return "paused"
        if self._robot.question:
            return "asking"
        return "waiting" if self._wait_reason or self._calls.waiting_for else "running"

    @property
    def _notice(self) -> str:
        """What an operator should know while it runs."""
        return self._wait_reason or self._calls.waiting_for or self._recall.doubt(ended=False)

    @property
    def _legs(self) -> tuple[LegReport, ...]:
        done = self._closed_legs
        rest = self._instruction.legs[len(done) :] if self._instruction else ()
        legs = [LegReport(kind=leg.kind, text=leg.text, state="pending") for leg in rest]
        if legs:
            active = {"state": "active", "reason": self._ctx.account if self._ctx else ""}
            legs[0] = legs[0].model_copy(update=self._cut_off() or active)
        return (*done, *legs)

    @property
    def _closed_legs(self) -> list[LegReport]:
        return [leg for leg in self._ctx.done if leg.state != "active"] if self._ctx else []

    def _cut_off(self) -> dict[str, object]:
        """The report on a leg that the mission's end has cut off."""
        if not self._end:
            return {}
        binding = self._ctx.leg_state.binding if self._ctx else None
        report = {"state": "missed", "reason": self._end[1], "doubts": ("cut_short",)}
        return {**report, "position": binding and binding.position}

    @property
    def _wait_reason(self) -> str | None:
        """Why the robot must stand and wait, if it must."""
        if self._problems:
            return "; ".join(self._problems)
        if self._poses.is_in_doubt:
            return "localisation jumped"
        return None if self._located else _NO_POSE

    def _keep_time(self, event: Input) -> None:
        robot = self._robot
        passed = 0.0 if isinstance(event, events.Start) else event.time - robot.clock
        robot.clock = event.time
        if not -_CLOCK_JITTER_S < passed < _CLOCK_LEAP_S:
            self._interrupt("the clock was reset")
        elif passed > 0 and not self._paused:
            robot.seconds += passed
            self._waited = self._waited + passed if self._wait_reason else 0.0

    def _take(self, event: Input) -> None:
        robot = self._robot
        if isinstance(event, events.Tick):
            self._locate(event)
            self._trust_the_map_if_due()
            self._recognise(self._recall.work)
        elif isinstance(event, events.Start):
            robot.mission, self._text, self._started = event.mission, event.text, True
            self._like, self._may_ask = event.like, event.may_ask
        elif isinstance(event, events.Recalled | events.Barred):
            self._take_place(event)
        elif isinstance(event, events.Control):
            self._control(event)
        elif isinstance(event, events.Health):
            self._problems = event.problems
        elif isinstance(event, events.Terrain):
            robot.terrain = event
            if self._ctx:
                self._ctx.floor.add_terrain(event)
        elif isinstance(event, events.BaseResult):
            robot.take_result(event)
        elif isinstance(event, events.BasePlan):
            robot.take_plan(event)
        elif isinstance(event, events.Answer | events.Parsed):
            self._calls.charge(event)
        elif isinstance(event, events.Scan | events.Cloud | events.Map | events.Captured):
            self._sense(event)

    def _take_place(self, event: events.Recalled | events.Barred) -> None:
        if isinstance(event, events.Recalled):
            self._recall = Recall(event, self._may_ask)
            return
        self._recall.zones = event.zones
        if self._ctx and self._ctx.heed_zones():
            self._interrupt("the no-go zones have changed")

    def _sense(self, event: Input) -> None:
        is_unsure = self._poses.is_in_doubt or self._link.is_settling
        if is_unsure and not isinstance(event, events.Map):
            return  # it was placed by that pose
        if isinstance(event, events.Map):
            self._map_in_doubt = None
        if isinstance(event, events.Map) or not self._ctx:
            self._early[type(event)] = event
        if not self._ctx:
            return
        floor = self._ctx.floor
        if isinstance(event, events.Scan):
            floor.add_scan(event)
            self._weigh(event)
        elif isinstance(event, events.Cloud):
            floor.add_cloud(event)
            self._weigh(event)
        elif isinstance(event, events.Map):
            occupied_from = self._settings.graph.map_threshold()
            floor.add_map(event, self._robot.pose.xy, occupied_from)
            self._recall.heed_map(event, occupied_from)
        elif isinstance(event, events.Captured):
            for frame in self._robot.take_views(event):
                floor.add_frame(frame)
                self._weigh(frame)

    def _weigh(self, sensed: Sensed) -> None:
        if self._ctx and self._link.is_known:
            self._ctx.floor.recency.note(sensed, len(self._ctx.track) - 1)
        self._recognise(lambda: self._recall.weigh(sensed))

    def _recognise(self, learn: Callable[[], None]) -> None:
        """Act on whatever `learn` changes of which place is in use, and of where that lies."""
        if not (ctx := self._ctx):
            return
        recall = self._recall
        before, lay, was_lost = recall.place, (recall.frame, recall.rival), recall.is_lost
        learn()
        if (recall.frame, recall.rival) != lay:
            self._interrupt("the remembered place was found to lie elsewhere")
            ctx.realign()
        if not was_lost and ctx.in_need_of_the_place:
            self._interrupt(_NO_FIT)
        if not ctx.recognise(before):
            self._interrupt(_NO_FIT)
            ctx.avoid = [zone for zone in ctx.avoid if zone.firm]
            ctx.lose_bearings(self._robot.pose.xy, Rigid())
            self._sense_early()

    def _control(self, event: events.Control) -> None:
        if event.verb == "cancel":
            self._finish("cancelled", event.reason or "cancelled on request")
        elif event.verb == "fail":
            self._finish("failed", event.reason)
        else:
            self._paused = event.verb == "pause"

    def _locate(self, tick: events.Tick) -> None:
        robot, pose = self._robot, tick.pose
        self._located = pose is not None and all(map(math.isfinite, pose))
        if pose is None or not self._located:
            return
        pose, correction = self._link.follow(tick.time, pose, tick.odom)
        if correction:
            self._carry(correction)
        last, verdict = robot.pose, self._poses.judge(robot.seconds, pose)
        if verdict == "doubted":
            return
        robot.pose = pose
        if verdict == "jumped":
            self._relocate(last)
        elif self._ctx:
            self._path += math.dist(last.xy, pose.xy)
            self._ctx.move(pose.xy)

    def _carry(self, move: Rigid) -> None:
        """Localisation has corrected the pose, so move what was placed by it."""
        self._poses.allow(move)
        self._recall.test_again()
        self._early = {kind: one for kind, one in self._early.items() if kind is events.Map}
        if self._ctx and self._executive:
            correction = self._ctx.floor.recency.correction(move, self._ctx.track)
            self._executive.carry(correction)
            self._ctx.carry(correction)
            self._began = correction.pose(self._began)
        self._robot.pose = move.pose(self._robot.pose)

    def _relocate(self, last: Pose) -> None:
        """After a jump, either the old pose or the new one is wrong, and so is the map's fit."""
        self._recall.start_again()
        self._doubt_the_map()
        if ctx := self._ctx:
            ctx.carry_keep_outs(last, self._robot.pose)
            ctx.lose_bearings(self._robot.pose.xy, Rigid.between(last, self._robot.pose))
            self._sense_early()

    def _doubt_the_map(self) -> None:
        """SLAM is about to redraw the robot's own map. If nothing does, that is a saved one."""
        held = self._map_in_doubt[1] if self._map_in_doubt else None
        if old := self._early.pop(events.Map, held):
            self._map_in_doubt = self._robot.seconds + _NEWER_MAP_S, old

    def _trust_the_map_if_due(self) -> None:
        if self._map_in_doubt and self._robot.seconds >= self._map_in_doubt[0]:
            self._sense(self._map_in_doubt[1])

    def _sense_early(self) -> None:
        early, self._early = self._early, {}
        for event in early.values():
            self._sense(event)

    def _act(self, event: Input) -> None:
        limits = self._settings.mission
        early = min(_STOP_EARLY_S, _STOP_EARLY_SHARE * limits.time_limit_s)
        if self._robot.seconds >= self.time_limit_s - early:
            self._finish("timed_out", f"the {self.time_limit_s:.0f} s for a mission ran out")
        elif self._waited > limits.wait_limit_s:
            self._finish(
                "failed", f"{self._wait_reason}, after {limits.wait_limit_s:.0f} s of waiting"
            )
        elif self._paused:
            self._interrupt("paused")
        elif reason := self._wait_reason:
            self._interrupt(reason)
        else:
            try:
                if self._activity:
                    self._activity.send(event)
                else:
                    self._activity = self._run()
                    next(self._activity)
            except StopIteration as end:
                self._finish(*end.value)

    def _run(self) -> Activity[tuple[Outcome, str]]:
        if not self._executive:
            self._instruction = yield from understand(self._text, self._recall.names, self._calls)
            if self._instruction.legs[0].kind in ("stop", "pause", "resume"):  # none is an errand
                return "cancelled", "told to stop"
            if self._instruction.legs[0].kind == "not_that":
                self._instruction = self._recall.rule_out_arrival()
            elif self._instruction.legs[0].kind == "ask_again":
                self._instruction = self._recall.ask_again()
            self._instruction = mark_names(self._instruction, self._recall.names)
            self._began = self._robot.pose
            xy = self._began.xy
            self._ctx = Ctx(self._instruction, self._settings, xy, self._recall, self._like)
            self._ctx.floor.add_pose(self._robot.pose.xy)
            self._executive = Executive(self._robot, self._ctx, self._calls)
            self._sense_early()
            if self._recall.undecided:
                yield from self._robot.until(lambda: self._recall.has_sensed, _FIRST_SWEEP_S)
        return (yield from self._executive.run())

    def _interrupt(self, reason: str) -> None:
        """Stop the robot, and drop what it was doing. It decides afresh when it may go on."""
        if self._activity:
            self._activity = None
            self._robot.halt(reason)

    def _finish(self, outcome: Outcome, reason: str) -> None:
        ctx = self._ctx
        cut_off = [ctx.account, ctx.place.gone_note(ctx.leg)] if ctx and not ctx.is_finished else []
        notes = [*cut_off, self._recall.note, *self._poses.notes]
        notes += self._link.notes
        notes = [note for note in notes if note not in reason]
        self._activity = None
        self._end = outcome, "; ".join([reason, *notes, *turn_notes(self._robot)])
        self._robot.halt(reason)
        if self._executive and self._executive.reporter.zones:
            self._robot.outbox.append(KeepOuts((), self._robot.pose.xy))
