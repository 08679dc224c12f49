"""A mission's events as standard messages, and back, with no loss. DDS and the bag share it.

An event is one JSON record, which holds its numbers exactly, as a stamp or a quaternion could not.
Each of its arrays travels before it in a standard message, and the record names it by a checksum,
so they find each other in whatever order they arrive.
"""

import dataclasses
import functools
import json
import zlib
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from pydantic import BaseModel, TypeAdapter

from sightline import events, records, topics
from sightline.bags import cdr
from sightline.errors import InputError
from sightline.geometry import Pose
from sightline.views import Pinhole, View

Event = events.Input | events.Output

# The `type` of each stored record, and its topic. These words are part of the format.
_KINDS: dict[str, tuple[type[Event], str]] = {
    "start": (events.Start, topics.EVENT),
    "recalled": (events.Recalled, topics.EVENT),
    "barred": (events.Barred, topics.EVENT),
    "tick": (events.Tick, topics.EVENT),
    "control": (events.Control, topics.EVENT),
    "chosen": (events.Chosen, topics.EVENT),
    "health": (events.Health, topics.EVENT),
    "scan": (events.Scan, topics.EVENT),
    "cloud": (events.Cloud, topics.EVENT),
    "map": (events.Map, topics.EVENT),
    "terrain": (events.Terrain, topics.EVENT),
    "base_result": (events.BaseResult, topics.EVENT),
    "base_plan": (events.BasePlan, topics.EVENT),
    "base_recovery": (events.BaseRecovery, topics.EVENT),
    "goto": (events.Goto, topics.EVENT),
    "halt": (events.Halt, topics.EVENT),
    "keep_outs": (events.KeepOuts, topics.EVENT),
    "capture": (events.Capture, topics.CAPTURE),
    "captured": (events.Captured, topics.VIEW),
    "request": (records.GroundingRequest, topics.REQUEST),
    "answer": (events.Answer, topics.ANSWER),
    "parse_request": (records.ParseRequest, topics.PARSE_REQUEST),
    "parsed": (events.Parsed, topics.PARSED),
    "step": (records.Step, topics.STEP),
    "status": (records.Status, topics.STATUS),
}
_NAMES = {kind: name for name, (kind, _) in _KINDS.items()}
RECORD_TOPICS = frozenset(topic for _, topic in _KINDS.values())
_GRIDS: dict[type, str] = {events.Map: topics.MAP, events.Terrain: topics.TERRAIN}
ARRAY_TOPICS = frozenset(
    (topics.PICTURE, topics.DEPTH, topics.SCAN, topics.CLOUD, *_GRIDS.values())
)

_ARRAYS_KEPT = 32  # more than any one event has
_RECORDS_KEPT = 8


class Message(NamedTuple):
    topic: str  # `topics.TYPES` has its type
    data: bytes  # CDR


def encode(event: Event, depth: bool = True) -> list[Message]:
    """The event's arrays, then its record."""
    name = _NAMES[type(event)]
    fields = {"version": records.FORMAT_VERSION, "type": name, **_plain(event)}
    arrays: list[Message] = []
    if isinstance(event, events.Captured):
        fields["views"] = [_view_fields(view, arrays, depth) for view in event.views]
    elif isinstance(event, events.Scan):
        arrays.append(Message(topics.SCAN, cdr.laser_scan(event)))
        fields["ranges"] = zlib.crc32(np.asarray(event.ranges, "<f4").tobytes())
    elif isinstance(event, events.Cloud):
        arrays.append(Message(topics.CLOUD, cdr.point_cloud(event)))
        fields["points"] = zlib.crc32(np.asarray(event.points, "<f4").tobytes())
    elif isinstance(event, events.Map | events.Terrain):
        arrays.append(Message(_GRIDS[type(event)], cdr.occupancy_grid(event)))
        fields["cells"] = zlib.crc32(np.asarray(event.cells, "i1").tobytes())
        fields["shape"] = event.cells.shape
    text = json.dumps(fields, default=_plain, separators=(",", ":"))
    return [*arrays, Message(_KINDS[name][1], cdr.string(text))]


class Decoder:
    """`encode` reversed. With `depth` off, views come with no readings, which is quicker."""

    def __init__(self, depth: bool = True) -> None:
        self._depth = depth
        self._arrays: dict[tuple[str, int], bytes] = {}
        self._waiting: deque[dict[str, Any]] = deque(maxlen=_RECORDS_KEPT)

    @property
    def waiting(self) -> bool:
        """Whether a record still lacks one of its arrays."""
        return bool(self._waiting)

    def feed(self, topic: str, data: bytes) -> list[Event]:
        """The events that this message completes. Raises `InputError` for a bad one."""
        message = cdr.unpack(data, topics.TYPES[topic])
        if topic in ARRAY_TOPICS:
            payload = (message.ranges if topic == topics.SCAN else message.data).tobytes()
            key = (topic, zlib.crc32(payload))
            self._arrays.pop(key, None)  # a repeat counts as new
            self._arrays[key] = payload
            if len(self._arrays) > _ARRAYS_KEPT:
                del self._arrays[next(iter(self._arrays))]
        else:
            self._waiting.append(_read_fields(message.data))
        complete = []
        for _ in range(len(self._waiting)):
            fields = self._waiting.popleft()
            try:
                complete.append(self._build(fields))
            except _NotYetError:
                self._waiting.append(fields)
            except (KeyError, TypeError, ValueError) as error:
                cause = " ".join(str(error).split()[:20])
                raise InputError(f"a {fields['type']} record is bad: {cause}") from None
        return complete

    def _build(self, fields: dict[str, Any]) -> Event:
        kind = _KINDS[fields["type"]][0]
        if kind is events.Captured:
            makers = [self._view_maker(view) for view in fields["views"]]
            return events.Captured(float(fields["time"]), tuple(make() for make in makers))
        if kind is events.Scan:
            ranges = np.frombuffer(self._array(topics.SCAN, fields["ranges"]), "<f4").copy()
            fan = (fields["angle_min"], fields["angle_step"], fields["range_max"])
            return events.Scan(fields["time"], Pose(*fields["sensor"]), *fan, ranges)
        if kind is events.Cloud:
            points = np.frombuffer(self._array(topics.CLOUD, fields["points"]), "<f4").copy()
            return events.Cloud(fields["time"], tuple(fields["origin"]), points.reshape(-1, 3))
        if kind in _GRIDS:
            cells = np.frombuffer(self._array(_GRIDS[kind], fields["cells"]), "i1").copy()
            place = (Pose(*fields["origin"]), fields["resolution"])
            grid = events.Map if kind is events.Map else events.Terrain
            return grid(fields["time"], *place, cells.reshape(fields["shape"]))
        event: Event = _adapter(fields["type"]).validate_python(fields)
        return event

    def _view_maker(self, fields: dict[str, Any]) -> Callable[[], View]:
        """Looks the arrays up now, and decodes depth only once every view's arrays are here."""
        picture = self._array(topics.PICTURE, fields["picture"])
        has_depth = self._depth and fields["depth_mm"] is not None
        depth = self._array(topics.DEPTH, fields["depth_mm"]) if has_depth else None
        camera = Pinhole(*fields["camera"])
        return lambda: View(
            look=fields["look"],
            image_index=fields["image_index"],
            stamp=fields["stamp"],
            picture=picture,
            picture_format=fields["picture_format"],
            depth_mm=cdr.expand_depth(depth)
            if depth
            else np.broadcast_to(np.uint16(0), (camera.height, camera.width)),
            camera=camera,
            map_from_camera=np.array(fields["map_from_camera"], float).reshape(4, 4),
            base=Pose(*fields["base"]),
            floor_z=fields["floor_z"],
        )

    def _array(self, topic: str, checksum: int) -> bytes:
        if (topic, checksum) not in self._arrays:
            raise _NotYetError
        return self._arrays[topic, checksum]


class _NotYetError(Exception):
    """An array has not arrived."""


def _view_fields(view: View, arrays: list[Message], depth: bool) -> dict[str, Any]:
    form = f"bgr8; {view.picture_format} compressed bgr8"
    arrays.append(Message(topics.PICTURE, cdr.compressed_image(view, form, view.picture)))
    fields = {**_plain(view), "picture": zlib.crc32(view.picture), "depth_mm": None}
    if depth:
        data = cdr.compress_depth(view.depth_mm)
        form = "16UC1; compressedDepth png"
        arrays.append(Message(topics.DEPTH, cdr.compressed_image(view, form, data)))
        fields["depth_mm"] = zlib.crc32(data)
    return fields


def _plain(value: Any) -> Any:
    """Converts one value for `json`. pydantic's own JSON would turn NaN into null."""
    if isinstance(value, BaseModel) or dataclasses.is_dataclass(value):
        return vars(value)
    return value.tolist()


def _read_fields(text: str) -> dict[str, Any]:
    try:
        fields = json.loads(text)
        version, name = fields["version"], fields["type"]
        if version <= records.FORMAT_VERSION and name in _KINDS:
            return dict(fields)
    except (ValueError, TypeError, KeyError, RecursionError):
        raise InputError("a record is not JSON with a version and a type") from None
    raise InputError(
        f"a {name!r} record of format version {version} is from a newer release; this Sightline "
        f"reads up to version {records.FORMAT_VERSION}: upgrade Sightline"
    )


@functools.cache
def _adapter(name: str) -> TypeAdapter[Any]:
    return TypeAdapter(_KINDS[name][0])
