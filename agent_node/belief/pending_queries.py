"""The questions that the model has yet to answer, and the looks that crops can come from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from agent_node.mapping.correction import PictureId, PoseCorrection
from agent_node.mapping.depth_frame import DepthFrame
from agent_node.objects.track import Observation, Track
from sightline.records import GroundingRequest
from sightline.spatial.rigid import Rigid


@dataclass(frozen=True, eq=False)
class Asked:
    request: GroundingRequest
    leg: int  # the number of the leg that asks
    frames: Sequence[DepthFrame] = ()  # the pictures to box things in,
    things: Sequence[Track] = ()  # or else the things whose crops it shows
    sought: Sequence[Track] = ()  # those that the pictures were taken to find, from beside them


@dataclass
class PendingQueries:
    asked: list[Asked] = field(default_factory=list)  # oldest first
    # The answered looks whose pictures the grounding node still holds, by name.
    held: dict[str, GroundingRequest] = field(default_factory=dict)
    # By leg, the things whose crop has had its call. One that failed is not made again.
    cropped: set[tuple[int, Track]] = field(default_factory=set)
    # How each picture that is with the model has been moved, by corrections to the pose.
    owed: dict[PictureId, Rigid] = field(default_factory=dict)

    @property
    def looks(self) -> list[Asked]:
        return [one for one in self.asked if one.frames]

    def up_to(self, leg: int) -> list[Asked]:
        return [one for one in self.asked if one.leg <= leg]

    def has_crop_of(self, things: Iterable[Track]) -> bool:
        cropped = {thing.survivor for one in self.asked for thing in one.things}
        return not cropped.isdisjoint(things)

    def view_to_crop(self, thing: Track) -> Observation | None:
        """The best of its boxes whose pictures are still held."""
        held = (view for view in thing.views if view.picture[0] in self.held)
        return max(held, key=lambda view: view.crop_worth, default=None)

    def carry(self, correction: PoseCorrection) -> None:
        pictures = ((f.view.look, f.view.image_index) for one in self.asked for f in one.frames)
        self.owed = {
            picture: correction.of_picture(picture).after(self.owed.get(picture, Rigid()))
            for picture in pictures
        }

    def end(self, asked: Asked) -> None:
        """Its call is over, well or badly."""
        self.asked.remove(asked)
        self.cropped.update((asked.leg, thing) for thing in asked.things)

    def release(self, views_held: Sequence[str]) -> None:
        """Forget each look that has lost a view. The argument has one look's name for each view."""
        self.held = {k: v for k, v in self.held.items() if views_held.count(k) >= v.pictures}
