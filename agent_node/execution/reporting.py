"""What a mission tells people as it goes: each step, the keep-outs, and how it all ended."""

import numpy as np

from agent_node.belief.ctx import Ctx
from agent_node.execution.guard import firm_zones
from agent_node.execution.robot_interface import RobotInterface
from agent_node.objects.track import Track
from agent_node.planning.drops import DROP
from agent_node.planning.keep_out_audit import KeepOutAudit, keep_out_notes
from agent_node.policy.actions import Action, Travel
from agent_node.policy.assessment import Assessment
from agent_node.reference_resolution.room_words import to_box
from sightline.events import KeepOuts
from sightline.geometry import Pose
from sightline.instruction import QUESTIONS, TOURS
from sightline.records import KeepOutReport, LegReport, Outcome, Step, Thing, Zone

_ROUTE_STRIDE = 3  # a step records every so many of its route's points
_SHOWN_BELIEF = 0.1


class Reporter:
    def __init__(self, robot: RobotInterface, ctx: Ctx) -> None:
        self._robot, self._ctx = robot, ctx
        self._audit = KeepOutAudit(ctx.instruction.keep_outs, ctx.settings)
        self._steps = 0
        self.news: list[str] = []  # for the next step's reason
        self.zones: tuple[Zone, ...] = ()

    def announce_zones(self) -> None:
        zones = tuple(outline for zone in firm_zones(self._ctx) for outline in zone.outlines())
        if zones != self.zones:
            self.zones = zones
            self._robot.outbox.append(KeepOuts(zones, self._robot.pose.xy))

    def step(
        self, now: Assessment | None, action: Action, request_id: str, way_point: Pose | None
    ) -> None:
        """There is no assessment before the first look."""
        self.announce_zones()
        route = [*action.route[:-1:_ROUTE_STRIDE], action.end] if isinstance(action, Travel) else []
        self._steps += 1
        step = Step(
            number=self._steps,
            time=self._robot.clock,
            leg=self._ctx.leg_number,
            pose=(now or self._robot).pose,
            action=action.name,
            purpose=action.purpose,
            reason="; ".join(filter(None, [*self.news, action.reason])),
            request_id=request_id,
            route=tuple((round(x, 3), round(y, 3)) for x, y in route),
            way_point=way_point,
            things=_believed(now) if now else (),
            zones=self.zones,
        )
        self._robot.outbox.append(step)
        self.news = []

    def keep_outs(self) -> tuple[KeepOutReport, ...]:
        """How each keep-out has fared so far."""
        ctx = self._ctx
        own = self._audit.reports(ctx.avoid, ctx.track, ctx.floor, ctx.passed_unseen)
        return (*own, *ctx.no_go_reports())

    def outcome(self) -> tuple[Outcome, str]:
        """Once every leg is closed."""
        done, notes = self._ctx.done, _of_legs(self._ctx.done)
        kept: list[str] = []  # what went wrong is said first
        for state, note in keep_out_notes(self.keep_outs(), "was"):
            (kept if state == "kept" else notes).append(note)
        missed = any(leg.state == "missed" for leg in done)
        tours = [leg.reason for leg in done if leg.kind in TOURS and leg.state == "done"]
        notes = [*(notes + tours or ["every leg was driven"]), *kept]
        by_a_drop = any(zone.text == DROP.text for zone in self.zones)
        if missed and by_a_drop and DROP.text not in "".join(notes):
            notes.append(f"the robot kept clear of {DROP.text}")
        return "gave_up" if missed else "completed", "; ".join(notes)


def _of_legs(done: list[LegReport]) -> list[str]:
    """A question's reason has its answer in words."""
    return [
        leg.reason
        if leg.kind in QUESTIONS
        else f"leg {number} {'was missed' if leg.state == 'missed' else 'is unsure'}: {leg.reason}"
        for number, leg in enumerate(done, start=1)
        if leg.state != "done" or leg.kind in QUESTIONS
    ]


def _believed(now: Assessment) -> tuple[Thing, ...]:
    ctx, bound = now.ctx, now.best.things if now.best else ()
    named = {p.name for c in (ctx.leg, *ctx.instruction.keep_outs) for p in to_box(c)}
    anchors = named - {phrase.name for phrase in ctx.leg.phrases}

    def describe(track: Track) -> Thing:
        asked = ctx.leg_number in track.asked_in
        thing = Thing(
            name=track.name,
            role="anchor" if track.name in anchors else "candidate" if asked else "lead",
            position=tuple(np.round(track.position, 3)),
            radius=round(track.radius, 3),
            belief=round(track.belief, 3),
        )
        is_bound = track in bound and now.trusted(track)
        return thing.model_copy(update={"role": "binding"}) if is_bound else thing

    tracks = (track for name in ctx.coverage.detectability for track in ctx.memory.of(name))
    return tuple(describe(track) for track in tracks if track.belief > _SHOWN_BELIEF)
