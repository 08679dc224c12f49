"""All that one decision is made from."""

from collections.abc import Sequence
from dataclasses import dataclass

from agent_node.deciding.budget import Spent
from agent_node.deciding.ctx import Ctx
from agent_node.deciding.leg import LegState
from agent_node.deciding.plan import Await
from agent_node.deciding.situation import Situation
from agent_node.deciding.tally import Tally
from agent_node.deciding.view_gain import Interests
from agent_node.objects.extent import ENOUGH_SIDES, sides_seen
from agent_node.objects.track import BELIEVED, Track
from agent_node.resolving.choice import Option
from sightline.views import View

SURE = 0.85  # the confidence at which to stop searching
LIKELY = 0.5  # and at which to drive up and look
BEYOND_DOUBT = 0.97  # and at which no crop is asked about
_ANCHOR_STAKE = 0.25  # the share of the answer that makes a landmark worth a crop
_DECISIVE_STAKE, _TIGHT_FIT = 0.5, 0.9
_CLEAR_BOXES = 2
# Rechecks or measures of one thing. The last is still wanted during the drive to it, so a thing is
# given up only when one more has been refused.
MOST_EXTRA_LOOKS = 3
_WORTH_A_WAIT = 0.04  # the share of a settled answer that pictures on their way could change


@dataclass(frozen=True)
class Moment:
    now: Situation
    spent: Spent
    in_hand: Sequence[View]  # pictures taken on the way here, not yet shown to the model

    @property
    def ctx(self) -> Ctx:
        return self.now.ctx

    @property
    def leg(self) -> LegState:
        return self.ctx.leg_state

    @property
    def settled(self) -> bool:
        """Whether the binding is sure and confirmed, so that the leg needs no more looks."""
        best = self.leg.binding
        if best is None or best.confidence < SURE:
            return False
        return not (self.unconfirmed(best) or self.to_recheck(best) or self.to_measure(best))

    @property
    def may_call(self) -> bool:
        return self.spent.calls < self.ctx.settings.mission.max_model_calls

    @property
    def seconds_in_hand(self) -> float:
        return self.now.in_hand(self.spent)[0]

    def unconfirmed(self, option: Option) -> list[Track]:
        """Its things that need a close look: for this leg's own sake, or to get a crop."""
        unasked = [t for t in self.unchecked(option) if not self._has_asked_about(t)]
        return [thing for thing in option.things if not self.now.trusted(thing) or thing in unasked]

    def unchecked(self, option: Option) -> list[Track]:
        """Its things that are in doubt, and that the model has not been asked about directly."""
        if option.is_gap or not self.ctx.strategies.checks_crops:
            return []
        return [
            thing
            for thing in option.things
            if not thing.is_checked and (option.confidence < BEYOND_DOUBT or thing.belief < SURE)
        ]

    def unchecked_anchors(self, below: float) -> list[Track]:
        """The landmarks on which a share of the answer rests, and that have had no crop check.

        From a confidence of `below`, only those boxed just once, which may be a box on nothing.
        """
        ctx, best = self.ctx, self.leg.binding
        if best is None or not ctx.strategies.checks_crops:
            return []
        targets = set() if best.is_gap else {phrase.name for phrase in ctx.leg.phrases}
        return [
            track
            for track, stake in self.now.choice(ctx.leg).stakes.items()
            if track.name not in targets and stake > _ANCHOR_STAKE and not track.is_checked
            if best.confidence < below or len(track.pictures) == 1
        ]

    def landmarks(self, option: Option) -> list[Track]:
        """The things that make its clauses true."""
        ctx = self.ctx
        if len(option.things) != 1 or not ctx.strategies.checks_crops:
            return []
        targets = {phrase.name for phrase in ctx.leg.phrases}
        stakes = self.now.choice(ctx.leg).stakes
        return [t for t in stakes if t.name not in targets and stakes[t] > _DECISIVE_STAKE]

    def weak_landmarks(self, option: Option) -> list[Track]:
        """Those that are believed too little for `done`.

        No look makes a small thing sure, so it is enough that it has shown every time.
        """
        least = self.ctx.settings.sensor.done_belief
        return [t for t in self.landmarks(option) if t.belief < least and not _always_shown(t)]

    def seen_once(self, option: Option) -> list[Track]:
        """Its thing and its landmarks, if one clear box is too little to go by.

        A lookalike that happens to stand in the right place makes a false sentence seem true. It
        seldom passes twice from close by. It is suspected if the fit is loose or a clear look
        has missed it, and a landmark also if it has a namesake elsewhere. With no haste, the thing
        itself always is.
        """
        ctx = self.ctx
        in_haste = ctx.settings.mission.ask_while_driving
        doubted = option.confidence < BEYOND_DOUBT or not in_haste
        if len(option.things) != 1 or not (doubted and ctx.strategies.checks_crops):
            return []
        anchors = self.landmarks(option)
        return [
            thing
            for thing in (*option.things, *anchors)
            if thing.evidence.clear_looks(boxed=True) + bool(thing.records) < _CLEAR_BOXES
            if option.confidence < _TIGHT_FIT
            or (thing in option.things and not in_haste)
            or thing.evidence.clear_looks(boxed=False)
            or (
                thing in anchors and sum(t.belief > BELIEVED for t in ctx.memory.of(thing.name)) > 1
            )
        ]

    def to_recheck(self, option: Option) -> list[Track]:
        spent = self.leg.tries["recheck", option.things] > MOST_EXTRA_LOOKS
        if spent or self.leg.hurried:
            return []
        doubted = (*self.seen_once(option), *self.weak_landmarks(option), *self._faded(option))
        return [*dict.fromkeys(doubted)]

    def _faded(self, option: Option) -> list[Track]:
        """Its remembered things that have shown again, but are believed too little for `done`.

        The drive straight to one gives fewer boxes than a search would have.
        """
        least = self.ctx.settings.sensor.done_belief
        return [
            thing
            for thing in option.things
            if thing.records and thing.belief < least and self.now.trusted(thing)
            if thing.evidence.verdict is None or thing.evidence.verdict.fits
        ]

    def to_measure(self, option: Option) -> list[Track]:
        """The thing of a `find`, until it has been seen from enough sides to give its box."""
        leg, wanted = self.leg, self.ctx.leg.kind == "find"
        spent = leg.hurried or leg.tries["measure", option.things] > MOST_EXTRA_LOOKS
        return [t for t in option.things if wanted and not spent and sides_seen(t) < ENOUGH_SIDES]

    def unchecked_keep_outs(self) -> list[Track]:
        """The doubted things of located keep-outs. A false one can bar the only way."""
        zones = self.now.keep_outs if self.ctx.strategies.checks_crops else []
        things = dict.fromkeys(thing for zone in zones if zone.firm for thing in zone.things)
        return [thing for thing in things if thing.belief < SURE and not thing.evidence.verdict]

    def has_crop_of(self, thing: Track, clear: bool) -> bool:
        """Whether a look that the grounding node still holds shows it well enough."""
        reading = thing.latest
        if reading.picture[0] not in self.ctx.awaited.held or self._has_asked_about(thing):
            return False
        least = reading.sensor.crop_px
        if not clear:
            return reading.pixels >= least or reading.close
        # Long furniture seldom fits in a picture, and a broad part of it will do.
        return reading.pixels * (reading.aspect if reading.detection.cut else 1.0) >= least

    def _has_asked_about(self, thing: Track) -> bool:
        return bool(self.leg.tries["check", (thing,)]) or self.ctx.awaited.has_crop_of([thing])

    def crops_for_a_call(self, things: Sequence[Track]) -> list[Track]:
        """As many as one call takes: from one look, and each with its whole view."""
        same_look = [t for t in things if t.latest.picture[0] == things[0].latest.picture[0]]
        return [*dict.fromkeys(same_look)][: self.ctx.settings.sensor.most_pictures // 2]

    def awaits_news_of(self, things: Sequence[Track]) -> bool:
        """Whether an answer is on its way that may spare them another look."""
        pictured = self.now.interests().add_things(things).awaited_gain
        cropped = self.ctx.awaited.has_crop_of(things) and all(map(self.now.trusted, things))
        return pictured > 0 or cropped

    def lacks_a_look(self, option: Option) -> bool:
        """Whether it needs a look that is not among those on their way to the model."""
        wanted = (*self.unconfirmed(option), *self.to_recheck(option))
        return not all(self.awaits_news_of([thing]) for thing in wanted)

    def awaits_news(self) -> bool:
        """Whether an answer is on its way that could change how this leg ends."""
        ctx, best = self.ctx, self.leg.binding
        if ctx.left_open or not (ctx.awaiting and self.settled and best):
            return bool(ctx.awaiting)
        choice = self.now.choice(ctx.leg)
        cropped = ctx.awaited.has_crop_of([*best.things, *choice.stakes])
        return cropped or self.now.interests().add(choice).awaited_gain > _WORTH_A_WAIT

    def wait(self) -> Await:
        return Await(f"{self.summary()}; waiting for the model")

    def doubts(self) -> Interests:
        """All that a picture could settle, the close look that a likely binding needs included."""
        doubts = self.now.all_doubts()
        if self.ctx.leg.kind in ("count", "exists"):
            Tally.of(self).add_doubts(doubts)
        return self.add_binding(doubts)

    def add_binding(self, doubts: Interests) -> Interests:
        """Add the looks that the binding needs, if it is likely or the robot has gone to it."""
        best = self.leg.binding
        if best and (best.confidence >= LIKELY or self.leg.approached.intersection(best.things)):
            doubts.confirm(self.unconfirmed(best)).recheck(self.to_recheck(best))
            doubts.go_round(self.to_measure(best))
        return doubts

    def summary(self) -> str:
        """Where the leg stands, in words."""
        best = self.leg.binding
        if self.ctx.leg.kind in ("count", "exists"):
            return f'{len(Tally.of(self).counted)} so far for "{self.ctx.leg.phrases[0].name}"'
        if not best:
            return f"no {' and '.join(p.name for p in self.ctx.leg.phrases)} seen yet"
        if not best.things:
            sure = "" if best.confidence == 1 else f"{best.confidence:.0%} sure of "
            return sure + best.label
        things = " and ".join(
            f"the {t.name} at ({t.centre[0]:.1f}, {t.centre[1]:.1f})" for t in best.things
        )
        return f"{best.confidence:.0%} sure of {things}"


def _always_shown(thing: Track) -> bool:
    """Whether it was boxed from each spot that it was looked at from, and from two at least."""
    boxed = [vote.boxed for vote in thing.evidence.votes] + [True] * bool(thing.records)
    return all(boxed) and len(boxed) > 1
