"""The questions that the model has yet to answer, and the looks that crops can come from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from agent_node.mapping.coarse_depth import Sight
from agent_node.objects.track import Track
from sightline.records import GroundingRequest


@dataclass(frozen=True, eq=False)
class Asked:
    request: GroundingRequest
    leg: int  # the number of the leg that asks
    sights: Sequence[Sight] = ()  # the pictures to box things in,
    things: Sequence[Track] = ()  # or else the things whose crops it shows


@dataclass
class Awaited:
    asked: list[Asked] = field(default_factory=list)  # oldest first
    # The answered looks whose pictures the grounding node still holds, by name.
    held: dict[str, GroundingRequest] = field(default_factory=dict)

    @property
    def looks(self) -> list[Asked]:
        return [one for one in self.asked if one.sights]

    def up_to(self, leg: int) -> list[Asked]:
        return [one for one in self.asked if one.leg <= leg]

    def has_crop_of(self, things: Iterable[Track]) -> bool:
        cropped = {thing.survivor for one in self.asked for thing in one.things}
        return not cropped.isdisjoint(things)
