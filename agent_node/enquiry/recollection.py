"""A mission's view of a place, for a robot that will take no look of its own."""

import copy
import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from agent_node.belief.budget import Spent
from agent_node.belief.ctx import Ctx
from agent_node.objects.distinct import Individual
from agent_node.objects.track import Track
from agent_node.place.packing import unpack
from agent_node.place.recall import Recall
from agent_node.place.searches import restore_searches
from agent_node.place.things import recall_things
from agent_node.policy.assessment import Assessment
from agent_node.policy.attempts import Tried
from agent_node.policy.camera_geometry import CameraGeometry
from agent_node.policy.resolver_dispatch import choose
from agent_node.reference_resolution.choice import LIKELY, Choice
from agent_node.reference_resolution.seen_only import AllSearched, only_the_seen
from agent_node.reference_resolution.unseen import Unseen
from sightline.appearance import Glossary, Like
from sightline.events import Recalled
from sightline.geometry import Array, Point, Pose
from sightline.instruction import Constraint, Instruction
from sightline.place import Place
from sightline.settings import Settings

_NO_CAMERA = CameraGeometry(math.pi / 2, (0.0, 0.0), height=0.0, offset=0.0, all_round=False)
# An annotation has these. Unless they are asked about, they tell nothing of where a thing is.
_UNTELLING = frozenset({"wall", "floor", "ceiling", "unknown"})


@dataclass(frozen=True)
class Knowledge:
    place: Place
    now: float  # seconds since 1970
    is_whole: bool = False  # nothing is missing from it, and it does not age: an annotation


def recollect(
    known: Knowledge,
    instruction: Instruction,
    settings: Settings,
    xy: Point,
    glossary: Glossary | None,
    like: Like | None,
) -> Ctx:
    """A mission weighs only the things near it, and doubts a keep-out until it sees it again."""
    place = known.place
    # No sensor will test the map's fit, and a place with no map needs no test.
    recall = Recall(Recalled(0.0, known.now, (place.model_copy(update={"floor": None}),)))
    ctx = Ctx(instruction, settings, xy, recall, like)
    ctx.uses = replace(ctx.uses, memory=True, crops=False)
    if place.floor:
        ctx.floor.restore(unpack(place.floor))
    untold = _UNTELLING - {phrase.noun for phrase in ctx.asked.values()}
    things = [thing for thing in place.things if thing.noun not in untold]
    if glossary:
        ctx.memory.things.take_up(glossary)
    ctx.memory.weighs_all = True
    recall_things(ctx.memory, things, ctx.asked, (), xy, known.now)
    if known.is_whole:
        ctx.coverage = AllSearched(ctx.coverage)
    else:
        restore_searches(ctx.coverage, place.searches, ctx.asked, known.now, recall.frame)
    return ctx


class AsKnown(Assessment):
    """Words are settled among the things that were seen, since no search for a rival will follow.

    It serves for as long as the robot stays where it is, from one leg to the next.
    """

    def __init__(self, ctx: Ctx, pose: Pose) -> None:
        self._weighed: Unseen | None = None
        self._chosen: dict[tuple[int, Constraint], Choice] = {}
        super().__init__(ctx, pose, _NO_CAMERA, Spent(), Tried())

    def choice(self, constraint: Constraint | None = None) -> Choice:
        constraint = constraint or self.ctx.leg
        if self._weighed is None or self._weighed.costmap is not self.costmap:
            self._weighed = only_the_seen(self.costmap, self.ctx.coverage)
            self._chosen = {}
        if (key := (self.ctx.leg_number, constraint)) not in self._chosen:
            self._chosen[key] = choose(self.ctx, self._weighed, constraint, self.tried)
        return self._chosen[key]

    def reconsider(self) -> None:
        """What the leg means has changed, though the robot has not moved."""
        self._chosen = {}

    def with_the_unseen(self) -> "AsKnown":
        """As a mission would weigh it, with all that may be on floor that was poorly searched."""
        other = copy.copy(self)
        other._weighed, other._chosen = self.unseen, {}
        return other

    def keep_to_seen_floor(self, but_m: float) -> None:
        """No route from here may cross more unseen floor than that."""
        self.reachable = self.reachable & (self.costmap.guessed_metres() < but_m)

    def trusted(self, track: Track) -> bool:
        return True

    @property
    def over_budget(self) -> bool:
        return False

    @property
    def counted(self) -> list[Individual]:
        """A mission counts only what it has boxed for itself."""
        likely = (o.things[0] for o in self.choice().instances if o.confidence > LIKELY)
        return [Individual(thing, thing.centre) for thing in likely]

    @cached_property
    def reachable(self) -> Array:
        """No route ends on floor that is only guessed at."""
        return np.asarray(super().reachable & self.costmap.known[self.costmap.cells])
