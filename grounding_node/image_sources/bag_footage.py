"""A bag as footage. It is read as a stream, and only the frames that are asked for are decoded."""

import contextlib
import functools
import math
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from grounding_node.camera.rgbd import Shot
from grounding_node.image_sources.bag_camera import TF, TF_WINDOW_S, BagCamera, blaming, open_bag
from grounding_node.image_sources.bag_stills import Note, recorded_views
from grounding_node.image_sources.camera_topics import (
    CameraTopics,
    TopicNames,
    find_camera,
    image_topics,
)
from grounding_node.image_sources.frames import Footage, PosedFrame, posed_view
from grounding_node.image_sources.still import Optics
from sightline import topics
from sightline.bags import cdr
from sightline.bags.bag_reader import Bag, BagMessage
from sightline.bags.recording import Recording
from sightline.errors import InputError
from sightline.geometry import Array
from sightline.settings import Settings
from sightline.spatial.sensor_events import frame_of, stamp_of
from sightline.spatial.transforms import TransformBuffer, TransformError
from sightline.views import View

T = TypeVar("T")

_ODOMETRY = "nav_msgs/msg/Odometry"


def open_footage(
    path: Path, names: TopicNames, optics: Optics, settings: Settings, note: Note
) -> Footage:
    """`note` is told which topics and which frame were taken."""
    bag = open_bag(path)
    with blaming(path, bag):
        found = image_topics(bag)
        if topics.SETTINGS in bag.topics and not any(names):
            return _MissionFootage(Recording(path))
        camera = find_camera(found, names)
        if camera.depth is None:
            raise InputError(
                f"it has no depth images to go with {camera.color.name}, and a map needs them. "
                "Record the camera's depth too, or name its topic with --depth-topic"
            )
        note(camera.in_words)
        return _BagFootage(bag, camera, optics, settings, note)


class _MissionFootage:
    """A run folder's views, which are posed already."""

    def __init__(self, recording: Recording) -> None:
        self._recording, self.problems = recording, recording.problems
        stamps = [view.stamp for view in recorded_views(recording, depth=False)]
        if not stamps:
            raise InputError("the mission took no picture")
        # The mission chose each view, so they count as far apart, even those of one panorama.
        self.times, self.ended_at = range(len(stamps)), stamps[-1]
        self.skipped: Counter[str] = Counter()

    def frames(self, groups: Sequence[Sequence[int]]) -> Generator[list[PosedFrame], None, None]:
        self.skipped = Counter()
        views = enumerate(recorded_views(self._recording, depth=True))
        for group in groups:
            taken = (_nth(views, number) for number in group)
            yield [self._frame(view) for view in taken if view]

    def _frame(self, view: View) -> PosedFrame:
        def with_depth() -> View | None:
            if view.depth_mm.any():
                return view
            self.skipped["the mission's view has no depth"] += 1
            return None

        return PosedFrame(view.map_from_camera, with_depth, view.is_glance)


class _BagFootage:
    def __init__(
        self,
        bag: Bag,
        camera: CameraTopics,
        optics: Optics,
        settings: Settings,
        note: Note,
    ) -> None:
        self._bag, self.problems = bag, bag.problems
        self._camera = BagCamera(camera, optics, settings, TransformBuffer())
        stamps, logged = camera.color.stamps, camera.color.logged
        self.times = stamps if all(stamps) else logged
        self.ended_at = max(stamps[-1], 0.0) or logged[-1]
        self.skipped: Counter[str] = Counter()
        self._static: dict[bytes, BagMessage] = {}  # a recorder that splits its files repeats them
        named = (frame_of(topic.first) for topic in (camera.color, camera.info) if topic)
        self._pose_topics, self._frame = self._find_poses(next(filter(None, named), ""))
        drifts = ", which drifts, and starts anew with the robot" * (self._frame == "odom")
        note(f"poses: {', '.join(self._pose_topics) or 'fixed'}, in {self._frame}{drifts}")

    def frames(self, groups: Sequence[Sequence[int]]) -> Generator[list[PosedFrame], None, None]:
        """Colour, depth and poses each have a reader, so none waits in memory for another."""
        self.skipped, (color, depth) = Counter(), self._camera.topics[:2]
        assert depth is not None
        colours, depths = (enumerate(self._bag.messages([one.name])) for one in (color, depth))
        depth_at = functools.lru_cache(maxsize=1)(functools.partial(_nth, depths))
        read_poses_to = self._pose_reader()
        for group in groups:
            frames = []
            for number in group:
                read_poses_to(color.logged[number] + TF_WINDOW_S)
                try:
                    pair = _nth(colours, number), depth_at(self._camera.depth_for(number))
                    frames.append(self._posed(*pair))
                except (InputError, TransformError) as error:
                    self._skip(error)
            yield frames

    def _posed(self, color: BagMessage | None, depth: BagMessage | None) -> PosedFrame:
        if not (color and depth):
            raise InputError("its depth was recorded out of order")
        shot = self._camera.shot(*(cdr.unpack(one.data, one.type) for one in (color, depth)))
        pose = self._camera.pose_in(self._frame, shot.color_frame, stamp_of(shot.color))
        return PosedFrame(pose, functools.partial(self._view, shot, pose))

    def _view(self, shot: Shot, pose: Array) -> View | None:
        camera, stamp = self._camera, stamp_of(shot.color)
        try:
            pixels = camera.develop(shot)
        except (InputError, TransformError) as error:
            self._skip(error)
            return None
        base, floor_z = camera.base_in(self._frame, stamp)
        return posed_view(pixels, pose, stamp, floor_z, camera.settings, base)

    def _skip(self, error: Exception) -> None:
        """Causes that differ only in their figures are counted under the first."""

        def words(text: str) -> list[str]:
            return [word for word in text.split() if word.isalpha()]

        alike = (cause for cause in self.skipped if words(cause) == words(str(error)))
        self.skipped[next(alike, str(error))] += 1

    def _find_poses(self, camera_frame: str) -> tuple[list[str], str]:
        """The topics that move the camera, and the most lasting frame that they join it to.

        Odometry is read as a transform, but only where TF alone will not do.
        """
        tree = TransformBuffer()
        moving: dict[str, None] = {}
        for kind in (TF, _ODOMETRY):
            for message in self._bag.messages(types=[kind]):
                _add(tree, message)
                if message.topic.endswith("_static"):
                    self._static[message.data] = message
                else:
                    moving[message.topic] = None
            for frame in self._camera.fixed_frames:
                with contextlib.suppress(TransformError):
                    tree.span(frame, camera_frame)
                    return list(moving), frame
        *others, last = self._camera.fixed_frames
        raise InputError(
            f"it has no poses: neither TF nor odometry joins the camera's frame {camera_frame!r} "
            f"to {', '.join(others)} or {last}; its frames are: "
            f"{', '.join(tree.frames[:20]) or 'none'}. Record /tf and /tf_static while the robot "
            "is localised, or name another fixed frame with --set map_frame=NAME"
        )

    def _pose_reader(self) -> Callable[[float], None]:
        """It fills the camera's transforms, up to a time of recording."""
        transforms = self._camera.transforms = TransformBuffer(keep_s=math.inf)  # it has a cap
        for message in self._static.values():
            _add(transforms, message)
        messages = self._bag.messages(self._pose_topics)
        waiting = next(messages, None)

        def read_to(logged: float) -> None:
            nonlocal waiting
            while waiting and waiting.log_time_ns / 1e9 <= logged:
                _add(transforms, waiting)
                waiting = next(messages, None)

        return read_to


def _add(transforms: TransformBuffer, message: BagMessage) -> None:
    read = cdr.unpack(message.data, message.type)
    if message.type == TF:
        transforms.add_message(read, message.topic.endswith("_static"))
        return
    at, turn = read.pose.pose.position, read.pose.pose.orientation
    motion = (at.x, at.y, at.z), (turn.x, turn.y, turn.z, turn.w)
    transforms.add(frame_of(read), read.child_frame_id, stamp_of(read), *motion)


def _nth(numbered: Iterator[tuple[int, T]], wanted: int) -> T | None:
    """None if the stream has gone past it."""
    number, item = next((pair for pair in numbered if pair[0] >= wanted), (-1, None))
    return item if number == wanted else None
