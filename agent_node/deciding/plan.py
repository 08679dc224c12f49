"""One decision, as the policy hands it to the pilot."""

from dataclasses import dataclass

from agent_node.deciding.view_gain import Interests
from sightline.geometry import Array


@dataclass(frozen=True, eq=False)
class Plan:
    """A drive if it has a route, a look if it has gains, and otherwise the end of a leg."""

    action: str
    reason: str
    route: Array | None = None
    facing: float | None = None  # where the camera should point at the route's end
    watch: Interests | None = None  # what is worth a picture on the way
    whole_passage: bool = False  # the route goes through a gap and out of it
    look: Array | None = None  # the gain at each of `BEARINGS`; a call follows
