"""How much of a correction to the robot's pose applies to each thing that it has sensed.

Odometry drifts by degrees, so what was sensed just now is off by the whole correction, and what was
sensed before the drift began is where it should be. A *moment* is an index into the robot's track.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from sightline.geometry import Array, Point, Pose
from sightline.spatial.rigid import Rigid

_LEAST_DRIFT, _MOST_DRIFT = 0.02, 0.05  # of the distance driven

PictureId = tuple[str, int]  # its look, and its number in that


class Ramp(NamedTuple):
    """The error grew from nothing at the first moment to the whole of it at the last."""

    first: int = -1
    last: int = 0

    def following(self, size_m: float, driven: Array) -> "Ramp":
        """For the next correction. `driven` is the length of the track at each moment.

        One that is too large for drift since the last says that the pose was wrong all along, or
        else that the last one was. Either way it applies to what that one did.
        """
        if size_m > _MOST_DRIFT * (driven[-1] - driven[self.last]):
            return self
        first = int(np.searchsorted(driven, driven[-1] - size_m / _LEAST_DRIFT))
        return Ramp(max(first, self.last), len(driven) - 1)

    def shares(self, driven: Array) -> Array:
        if self.first < 0:
            return np.ones(len(driven))
        return np.asarray(np.interp(driven, driven[[self.first, self.last]], (0.0, 1.0)))


class PoseCorrection:
    """Each method gives the move that puts something right."""

    def __init__(
        self, whole: Rigid, track: Sequence[Point], last: Ramp, pictures: Mapping[PictureId, int]
    ) -> None:
        """`last` is the previous correction's ramp, and `pictures` has the moment of each."""
        self.whole, self._robot, self._pictures = whole, track[-1], pictures
        self.size_m = whole.size_at(self._robot)
        points = np.array(track)
        driven = np.r_[0.0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()]
        self.ramp = last.following(self.size_m, driven)
        self.shares = self.ramp.shares(driven)  # for each moment
        self._track = KDTree(points)

    def of_share(self, share: float) -> Rigid:
        return self.whole.part(share, self._robot)

    def share_of(self, picture: PictureId) -> float:
        """What no picture of this mission has shown is where the place has it, and stays."""
        return float(self.shares[self._pictures[picture]]) if picture in self._pictures else 0.0

    def of_picture(self, picture: PictureId) -> Rigid:
        return self.of_share(self.share_of(picture))

    def near(self, xy: Point) -> Rigid:
        """For what has no date: it goes with the nearest part of the track."""
        return self.of_share(float(self.shares[self._track.query(xy)[1]]))

    def spot(self, xy: Point) -> Point:
        return self.near(xy).point(xy)

    def pose(self, pose: Pose) -> Pose:
        return self.near(pose.xy).pose(pose)

    def spots(self, points: Sequence[Point]) -> list[Point]:
        shares = self.shares[self._track.query(np.reshape(points, (-1, 2)))[1]].tolist()
        moves = {share: self.of_share(share) for share in set(shares)}
        return [moves[share].point(xy) for share, xy in zip(shares, points, strict=True)]
