"""Learning a place from footage: views and a model's answers go in, and a `Place` comes out.

It is a mission that asks for nothing and never drives, so it has a mission's map and memory.
"""

from collections.abc import Iterable

import numpy as np

from agent_node.belief.ctx import Ctx
from agent_node.belief.learnt import learnt
from agent_node.mapping.consensus import Consensus
from agent_node.mapping.depth_frame import DepthFrame
from agent_node.mapping.grid import CELL
from agent_node.place.fit import MapFit
from agent_node.place.recall import Recall
from sightline.errors import InputError
from sightline.events import Recalled
from sightline.geometry import Pose
from sightline.instruction import Constraint, Instruction
from sightline.place import Place
from sightline.records import Grounding, GroundingRequest
from sightline.settings import Settings
from sightline.settings.mission import MissionSettings
from sightline.views import View

_TEXT = "Look round, and note what is there."
_LOOK_ROUND = Instruction(text=_TEXT, legs=(Constraint(kind="wait", phrases=(), text=_TEXT),))
_STANDING_M = 2.0  # from the camera's last spot, within which a robot is given room to stand


def survey_of(view: View, first: bool = False) -> GroundingRequest:
    """What to ask of a view that is picture 0 of a look of its own. It names no noun.

    The `first` also asks for the words that a local detector names things by.
    """
    return GroundingRequest(
        id=view.look,
        look=view.look,
        pictures=1,
        instruction=_TEXT,
        step=1,
        step_text=_TEXT,
        candidates=(),
        survey=True,
        way=False,
        glossary=() if first else None,
    )


class Learner:
    def __init__(
        self, place: Place, settings: Settings, now: float, glimpses: Iterable[View] = ()
    ) -> None:
        """`now` dates what is learnt. A place's map must fit `glimpses`, some of the views."""
        self._settings = settings.model_copy(update={"mission": MissionSettings()})
        self._before, self._recall = place, Recall(Recalled(0.0, now, (place,)))
        self._recognise(glimpses)
        self._seen: tuple[Ctx, Consensus] | None = None
        self._end = Pose(0.0, 0.0, 0.0)

    def see(self, view: View, answer: Grounding | None = None) -> None:
        """Map a view, and remember the things in the answer to its `survey_of`, if it has one."""
        ctx, consensus = self._seen = self._seen or self._begin(view)
        frame, self._end = self._frame(view), view.base
        consensus.add(frame)
        if answer:
            ctx.learn(survey_of(view), answer, [frame])
            ctx.pending.held.clear()  # nothing asks about a crop later

    def place(self) -> Place:
        """The place that it was given, with all that has been seen since."""
        if self._seen is None:
            return self._before
        ctx, consensus = self._seen
        consensus.settle()
        end = self._standing_room(ctx)
        ctx.track = [end.xy]  # so that the footage is no errand to go back from
        return learnt(ctx, end, end).after

    def _frame(self, view: View) -> DepthFrame:
        return DepthFrame(view, self._settings.robot.radius_m)

    def _begin(self, view: View) -> tuple[Ctx, Consensus]:
        ctx = Ctx(_LOOK_ROUND, self._settings, view.origin, self._recall)
        return ctx, Consensus(ctx.floor, self._settings.robot, self._settings.sensor)

    def _recognise(self, glimpses: Iterable[View]) -> None:
        """The verdict is on them all, since any one corner may have been rearranged."""
        if self._before.floor is None:
            return
        fit = MapFit(self._before.floor)
        for frame in map(self._frame, glimpses):
            fit.weigh(frame)
            if self._recall.place is None:
                self._recall.weigh(frame)
        if fit.holds is None:
            raise InputError("the footage shows too little of the stored map to be placed on it")
        if not fit.holds_well:
            raise InputError(
                f"the footage does not fit the stored map ({fit.share:.0%} of it agrees), so it is "
                "of another building, or its poses are in another frame"
            )

    def _standing_room(self, ctx: Ctx) -> Pose:
        """Where the footage ended; or beside that, as a hand may hold a camera over a desk."""
        end, floor = self._end, ctx.floor
        near = floor.near(np.array([end.xy]), _STANDING_M)
        spots = np.vstack([end.xy, near.grid.points(near.known)])
        spots = spots[floor.clearance_at(spots) > self._settings.robot.radius_m + CELL]
        if not len(spots):
            return end
        x, y = spots[np.linalg.norm(spots - end.xy, axis=1).argmin()].tolist()
        return Pose(x, y, end.yaw)
