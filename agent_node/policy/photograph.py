"""The step that takes a photo, and what comes of it."""

from dataclasses import dataclass

from agent_node.policy.actions import Action
from sightline.geometry import Point, Point3
from sightline.records import Judgement, Photo

_SHOWN_ENOUGH = 0.5  # a table has chairs in front of it from every side


@dataclass(frozen=True, eq=False)
class Photograph(Action):
    """Take a photo from where the robot stands, and put any question about it to the model."""

    of: str
    position: Point3 | None
    heading: float | None  # of the camera, or none for photos all round
    question: str = ""

    @property
    def name(self) -> str:
        return "judge" if self.question else "photograph"


@dataclass(frozen=True)
class Snapshot:
    photos: tuple[Photo, ...]
    xy: Point
    shown: float = 1.0  # the share of its thing that is in the picture, and is not hidden
    judgement: Judgement | None = None  # none if nothing was asked, or the call failed

    @property
    def shows_it(self) -> bool:
        return self.shown >= _SHOWN_ENOUGH

    @property
    def yes(self) -> bool | None:
        return self.judgement.yes if self.judgement else None
