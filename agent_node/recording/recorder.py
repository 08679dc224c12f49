"""Records every input and output of a mission, in order, as a rosbag2 folder."""

import os
import shutil
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

from sightline import topics
from sightline.bags import cdr, wire
from sightline.bags.bag_writer import BagWriter
from sightline.bags.recording import Header
from sightline.errors import InputError
from sightline.events import Captured, Goto, Input, Output, Scan, Tick
from sightline.settings import Settings
from sightline.spatial.rotations import quaternion_from_matrix

SYNC_S = 0.5  # a crash loses this much, and whatever the disk had not finished
MAX_BACKLOG = 20_000  # events: half an hour's worth


def _to_stderr(problem: str) -> None:
    print(f"sightline: {problem}", file=sys.stderr)


class Recorder:
    """Give it each input before the mission handles it, then each output.

    One thread of its own does the encoding and writing, so a slow disk never holds up the robot.
    A failure ends the recording, not the mission: `on_error` is told once, on that thread, and
    `error` keeps the reason.
    """

    def __init__(
        self, bag_dir: Path, settings: Settings, on_error: Callable[[str], None] = _to_stderr
    ) -> None:
        if os.path.lexists(bag_dir):
            raise InputError(f"{bag_dir}: already exists, and is left as it is")
        self.error = ""
        self._folder, self._settings, self._on_error = bag_dir, settings, on_error
        self._backlog: deque[Input | Output] = deque()
        self._closing = threading.Event()
        self._failing = threading.Lock()
        self._time: float | None = None  # the robot's clock at the newest input
        self._offset_ns = 0  # added to log times, so that they keep rising after a clock reset
        self._thread = threading.Thread(target=self._run, name="recorder", daemon=True)
        self._thread.start()

    def write(self, event: Input | Output) -> None:
        """Never waits and never raises. The event's arrays must not change afterwards."""
        if len(self._backlog) >= MAX_BACKLOG:
            self._fail("the disk is not keeping up")
        if not self.error:
            self._backlog.append(event)

    def close(self, timeout_s: float = 60.0) -> None:
        self._closing.set()
        self._thread.join(timeout_s)
        if self._thread.is_alive():
            self._fail("the disk does not answer")

    def __enter__(self) -> "Recorder":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self) -> None:
        bag = None
        try:
            bag = BagWriter(self._folder, topics.TYPES, topics.LATCHED)
            while not self._closing.wait(SYNC_S) and not self.error:
                if self._has_room():
                    self._drain(bag)
                    bag.sync()
            while self._backlog and self._has_room():
                self._drain(bag)
            bag.close()
        except Exception as error:  # whatever it is, the mission must go on
            self._fail(getattr(error, "strerror", None) or repr(error))
            if bag:
                bag.abandon()
        self._backlog.clear()

    def _has_room(self) -> bool:
        """Stop short of a full disk: the robot's other programs, and run.json, need some."""
        least = self._settings.recording.min_free_mb
        room = shutil.disk_usage(self._folder).free >= least * 1e6
        if not room:
            self._fail(f"the disk has under {least:g} MB free")
        return room

    def _drain(self, bag: BagWriter) -> None:
        for _ in range(len(self._backlog)):
            event = self._backlog.popleft()
            is_first = self._time is None
            time = self._advance(event)
            log_time = cdr.nanoseconds(time) + self._offset_ns
            if is_first:
                header = Header(settings=self._settings).model_dump_json()
                bag.write(topics.SETTINGS, cdr.string(header), log_time)
            for message in _for_viewers(event, time):
                bag.write(*message, log_time)
            for message in wire.encode(event, self._settings.recording.depth):
                bag.write(*message, log_time)

    def _advance(self, event: Input | Output) -> float:
        """The event's time. An output has that of the input which caused it."""
        before = self._time or 0.0
        self._time = event.time if isinstance(event, Input) else before
        self._offset_ns += max(cdr.nanoseconds(before) - cdr.nanoseconds(self._time), 0)
        return self._time

    def _fail(self, cause: str) -> None:
        with self._failing:
            if self.error:
                return
            self.error = f"{self._folder}: recording stopped: {cause}"
        self._on_error(f"{self.error}. The mission goes on.")


def _for_viewers(event: Input | Output, time: float) -> Iterator[tuple[str, bytes]]:
    """What RViz, Foxglove and a scorer need to place the event."""
    if isinstance(event, Tick) and event.pose:
        yield topics.POSE, cdr.pose_stamped(time, event.pose)
        yield topics.TF, cdr.planar_transform(time, cdr.BASE_FRAME, event.pose)
    elif isinstance(event, Goto):
        yield topics.WAY_POINT, cdr.pose_stamped(time, event.pose)
    elif isinstance(event, Scan):
        yield topics.TF, cdr.planar_transform(time, cdr.SCAN_FRAME, event.sensor)
    elif isinstance(event, Captured):
        for view in event.views:
            place, turn = view.map_from_camera[:3, 3], quaternion_from_matrix(view.map_from_camera)
            frame = cdr.view_frame(view)
            yield topics.TF, cdr.transform(view.stamp, frame, list(place), list(turn))
            yield topics.CAMERA_INFO, cdr.camera_info(view)
