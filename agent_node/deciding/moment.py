"""All that one decision is made from."""

from collections.abc import Sequence
from dataclasses import dataclass

from agent_node.deciding import grounds
from agent_node.deciding.budget import Spent
from agent_node.deciding.ctx import Ctx
from agent_node.deciding.grounds import BEYOND_DOUBT, SURE, Lack
from agent_node.deciding.leg import Attempt, LegState
from agent_node.deciding.plan import Await
from agent_node.deciding.situation import Situation
from agent_node.deciding.tally import Tally
from agent_node.deciding.view_gain import Interests
from agent_node.objects.extent import ENOUGH_SIDES, sides_seen
from agent_node.objects.track import Track
from agent_node.resolving.choice import Option
from sightline.views import View

LIKELY = 0.5  # the confidence at which to drive up and look
_ANCHOR_STAKE = 0.25  # the share of the answer that makes a landmark worth a crop
# For one thing or gap. The last is still wanted during the drive to it, so a thing is given up
# only when one more has been refused.
MOST_EXTRA_LOOKS: dict[Attempt, int] = {"recheck": grounds.MOST_SECOND_LOOKS, "measure": 3}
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

    def lacks(self, option: Option) -> list[Lack]:
        """All the evidence that is wanting before the leg can be claimed at it."""
        of_landmarks = grounds.of_landmarks(self.now) if len(option.things) == 1 else []
        return grounds.of_option(self.now, option) + of_landmarks

    def unconfirmed(self, option: Option) -> list[Track]:
        """Its things that need a close look: for this leg's own sake, or to get a crop."""
        unasked = [t for t in self.unchecked(option) if not self._has_asked_about(t)]
        unseen = grounds.wanting(grounds.of_option(self.now, option), "close look")
        return [thing for thing in option.things if thing in unseen or thing in unasked]

    def unchecked(self, option: Option) -> list[Track]:
        """Its things that are in doubt, and that the model has not been asked about directly."""
        return grounds.wanting(grounds.of_option(self.now, option), "crop")

    def unchecked_anchors(self, below: float) -> list[Track]:
        """The landmarks on which a share of the answer rests, and that have had no crop check.

        From a confidence of `below`, only those that the claim needs, and those boxed just once,
        which may be a box on nothing.
        """
        ctx, best = self.ctx, self.leg.binding
        if best is None or not ctx.strategies.checks_crops:
            return []
        targets = set() if best.is_gap else {phrase.name for phrase in ctx.leg.phrases}
        needed = grounds.wanting(self.lacks(best), "crop") if best.confidence >= LIKELY else []
        return [
            track
            for track, stake in self.now.choice(ctx.leg).stakes.items()
            if track.name not in targets and stake > _ANCHOR_STAKE and not track.is_checked
            if best.confidence < below or len(track.pictures) == 1 or track in needed
        ]

    def to_recheck(self, option: Option) -> list[Track]:
        """Its thing and its landmarks, while they need another look or have no crop to show."""
        if self._is_spent("recheck", option):
            return []
        lacks = self.lacks(option)
        uncropped = (
            thing
            for thing in grounds.wanting(lacks, "crop")
            if thing not in option.things and self.needs_a_picture_to_crop(thing)
        )
        return [*dict.fromkeys([*grounds.wanting(lacks, "second look"), *uncropped])]

    def to_measure(self, option: Option) -> list[Track]:
        """The thing of a `find`, until it has been seen from enough sides to give its box."""
        wanted = self.ctx.leg.kind == "find" and not self._is_spent("measure", option)
        return [thing for thing in option.things if wanted and sides_seen(thing) < ENOUGH_SIDES]

    def _is_spent(self, look: Attempt, option: Option) -> bool:
        return self.leg.hurried or self.leg.tries[look, option.things] > MOST_EXTRA_LOOKS[look]

    def unchecked_keep_outs(self) -> list[Track]:
        """The doubted things of likely keep-outs.

        A false one can bar the only way, or send the robot through the true one.
        """
        zones = self.now.keep_outs if self.ctx.strategies.checks_crops else []
        likely = [zone for zone in zones if zone.chance >= LIKELY]
        rivalled = {zone.constraint for zone in zones if zone.chance < LIKELY}
        doubted = (
            thing
            for zone in likely
            for thing in zone.things
            if thing.belief < (BEYOND_DOUBT if zone.constraint in rivalled else SURE)
        )
        return [thing for thing in dict.fromkeys(doubted) if not thing.evidence.verdict]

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

    def needs_a_picture_to_crop(self, thing: Track) -> bool:
        return not (self._has_asked_about(thing) or self.has_crop_of(thing, clear=False))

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
        if not all(self.awaits_news_of([thing]) for thing in self.unconfirmed(option)):
            return True
        doubted = self.to_recheck(option)
        return not all(self.now.interests().recheck([thing]).awaited_gain for thing in doubted)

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
