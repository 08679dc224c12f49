"""What has been heard of the robot: where it is, what it saw, and how its missions went."""

import math
import socket
import time
from pathlib import Path
from typing import NamedTuple, TypeVar

import cv2
import numpy as np

from sightline.events import Captured, Cloud, Scan
from sightline.formats.images import decode_image
from sightline.geometry import Pose
from sightline.records import Pictured, PixelBox, Status, Step
from sightline.runtime.liveness import Heartbeat
from sightline.spatial.rigid import Rigid
from sightline_cli.console.archive import Folders
from sightline_cli.console.limits import ERRANDS_KEPT, VIEWS_KEPT, NotFoundError
from sightline_cli.console.sketch import MissionSketch

K = TypeVar("K")
V = TypeVar("V")

_LOST_S = 4.0
_WIDEST_PX, _FRAME_BGR = 800, (0, 159, 230)


def newest(kept: dict[K, V], most: int) -> dict[K, V]:
    return dict(list(kept.items())[-most:])


class BoxedPicture(NamedTuple):
    """A picture as the camera gave it, and perhaps a thing's box in it."""

    picture: bytes
    box: PixelBox | None = None

    def jpeg(self) -> bytes:
        if (pixels := decode_image(self.picture)) is None:
            raise NotFoundError("that picture is damaged")
        if self.box:
            left, top, right, bottom = map(round, self.box)
            cv2.rectangle(pixels, (left, top), (right, bottom), _FRAME_BGR, 3)
        if (scale := _WIDEST_PX / pixels.shape[1]) < 1:
            pixels = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        return np.asarray(cv2.imencode(".jpg", pixels, (cv2.IMWRITE_JPEG_QUALITY, 85))[1]).tobytes()


class RobotLookout:
    """One thread tells it. Others may read it, as each field is replaced whole."""

    def __init__(self, given: Folders) -> None:
        """A folder that is not `given` is the mission node's own, if that is on this computer."""
        self._given, self._heard_at = given, -math.inf
        self.beat: Heartbeat | None = None
        self.place_frame: Rigid | None = None  # in the live map frame, as it was last found
        self.sweep: Scan | Cloud | None = None
        self._live_pose: Pose | None = None
        self.sketch = MissionSketch()
        self.missions: dict[str, Status] = {}  # each one's newest, in the order that they began
        self.views: dict[tuple[str, int], bytes] = {}  # by look, and number in it
        self.mission = ""

    @property
    def is_lost(self) -> bool:
        return time.monotonic() - self._heard_at > _LOST_S

    @property
    def to_place(self) -> Rigid:
        """From the live map frame to the place's, in which all is shown."""
        return (self.place_frame or Rigid()).inverse

    @property
    def pose(self) -> Pose | None:
        return self._live_pose and self.to_place.pose(self._live_pose)

    @property
    def latest_view(self) -> tuple[str, int] | None:
        return next(reversed(self.views), None)

    def folders(self) -> Folders:
        beat = self.beat
        if beat is None or beat.computer != socket.gethostname():
            return self._given
        own = (Path(folder) if folder else None for folder in (beat.place_dir, beat.runs_dir))
        return Folders(*(given or one for given, one in zip(self._given, own, strict=True)))

    def snapshot(self, pictured: Pictured) -> BoxedPicture | None:
        picture = self.views.get((pictured.look, pictured.image_index))
        return BoxedPicture(picture, pictured.box) if picture else None

    def on_the_map(self, step: Step) -> Step:
        """With what the console shows of it in the place's frame."""
        move = self.to_place
        things = (t.model_copy(update={"position": move.point3(t.position)}) for t in step.things)
        zones = (
            z.model_copy(update={"polygon": (*map(move.point, z.polygon),)}) for z in step.zones
        )
        moved = {"pose": move.pose(step.pose), "route": (*map(move.point, step.route),)}
        return step.model_copy(update=moved | {"things": (*things,), "zones": (*zones,)})

    def take(self, news: object) -> None:
        if isinstance(news, Status) and news.place_frame:  # a mission begins with none
            self.place_frame = Rigid(*news.place_frame)
        elif isinstance(news, Scan | Cloud):
            self.sweep = news
        match news:
            case Heartbeat():
                self.beat, self._heard_at = news, time.monotonic()
            case Pose() if all(map(math.isfinite, news)):
                self._live_pose = news
                if self._is_on_a_mission:
                    self.sketch.move(news.xy)
            case Scan() if self._is_on_a_mission or not self.sketch.changes:
                self.sketch.add(news)
            case Captured():
                seen = {(v.look, v.image_index): v.picture for v in news.views if not v.is_glance}
                self.views = newest(self.views | seen, VIEWS_KEPT)
            case Status() if news.mission:
                if news.mission != self.mission:
                    self.mission, self.sketch = news.mission, MissionSketch()
                self.missions = newest(self.missions | {news.mission: news}, ERRANDS_KEPT)

    @property
    def _is_on_a_mission(self) -> bool:
        return bool(self.mission) and not self.missions[self.mission].outcome
