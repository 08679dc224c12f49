"""All that one decision is made from."""

from collections.abc import Sequence
from dataclasses import dataclass

from agent_node.deciding.budget import Spent
from agent_node.deciding.ctx import Ctx
from agent_node.deciding.leg import LegState
from agent_node.deciding.situation import Situation
from agent_node.deciding.view_gain import Interests
from agent_node.objects.track import Track
from agent_node.resolving.choice import Option
from sightline.views import View

SURE = 0.85  # the confidence at which to stop searching
LIKELY = 0.5  # and at which to drive up and look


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
        return best is not None and best.confidence >= SURE and not self.unconfirmed(best)

    def unconfirmed(self, option: Option) -> list[Track]:
        return [thing for thing in option.things if not self.now.trusted(thing)]

    def doubts(self) -> Interests:
        """All that a picture could settle, the close look that a likely binding needs included."""
        doubts, best = self.now.all_doubts(), self.leg.binding
        if best and best.confidence >= LIKELY:
            doubts.confirm(self.unconfirmed(best))
        return doubts

    def summary(self) -> str:
        """Where the leg stands, in words."""
        best = self.leg.binding
        if not best:
            return f"no {' and '.join(p.name for p in self.ctx.leg.phrases)} seen yet"
        things = " and ".join(
            f"the {t.name} at ({t.centre[0]:.1f}, {t.centre[1]:.1f})" for t in best.things
        )
        return f"{best.confidence:.0%} sure of {things}"
