"""A transform buffer with tf2's meaning and no ROS, for live nodes and for bags alike."""

import math
from array import array
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sightline.errors import SightlineError
from sightline.geometry import Array
from sightline.spatial.rotations import interpolate, invert, matrix_from, quaternion_from_matrix

CLOCK_RESET_S = 2.0  # a transform this far behind its predecessor means that the clock restarted
MAX_FRAMES = 2_000  # a detector may name a new frame for everything that it sees
MAX_SAMPLES = 50_000  # for one link, however slowly its clock runs
ABSURD = 1e9  # no translation or quaternion is this large
WIDTH = 7  # x, y, z, then the quaternion
_JUMP, _JUMPS_UNDONE = 0.1, 4  # in metres, or about 8 degrees; so many are no accident


class TransformError(SightlineError):
    """There is no such transform. If `pending`, it may yet arrive."""

    def __init__(self, message: str, pending: bool = True) -> None:
        super().__init__(message)
        self.pending = pending


@dataclass
class _TransformHistory:
    """One frame's place in its parent, over time. Flat arrays keep a sample to 64 bytes."""

    parent: str
    child: str
    static: bool
    stamps: "array[float]" = field(default_factory=lambda: array("d"))
    values: "array[float]" = field(default_factory=lambda: array("d"))
    former_parent: str = ""

    def put(self, stamp: float, value: Sequence[float]) -> None:
        if not self.stamps or stamp > self.stamps[-1]:
            self.stamps.append(stamp)
            self.values.extend(value)
            return
        at = bisect_left(self.stamps, stamp)
        replaced = int(self.stamps[at] == stamp)
        self.stamps[at : at + replaced] = array("d", [stamp])
        self.values[at * WIDTH : (at + replaced) * WIDTH] = array("d", value)

    def trim(self, keep_s: float) -> None:
        """Forget in batches, so that most adds cost nothing more."""
        count, newest = len(self.stamps), self.stamps[-1]
        if count > MAX_SAMPLES or (count > 2 and newest - self.stamps[1] > 1.25 * keep_s):
            old = max(bisect_left(self.stamps, newest - keep_s) - 1, count - MAX_SAMPLES * 3 // 4)
            del self.stamps[:old], self.values[: old * WIDTH]

    def dispute(self) -> str:
        """The sign, if there is one, that two publishers place this frame differently."""
        if self.former_parent:
            return f"{self.child} is given two parents, {self.former_parent} and {self.parent}"
        values = np.array(self.values).reshape(-1, WIDTH)
        turns = values[:, 3:]  # q and -q are one rotation, and their outer products are equal
        places = np.hstack([values[:, :3], np.einsum("ni,nj->nij", turns, turns).reshape(-1, 16)])
        steps = np.diff(places, axis=0)
        jumps = steps[np.linalg.norm(steps, axis=1) > _JUMP]
        undone = np.linalg.norm(jumps[:-1] + jumps[1:], axis=1) < _JUMP / 4
        if undone.sum() >= _JUMPS_UNDONE:
            return f"{self.child} jumps to and fro in {self.parent}"
        return ""

    def at(self, times: Array) -> Array:
        """Transforms (n, 4, 4), interpolated, and held beyond the ends; (4, 4) if there is one."""
        stamps, values = np.frombuffer(self.stamps), np.frombuffer(self.values).reshape(-1, WIDTH)
        if len(stamps) == 1:
            return matrix_from(values[0, :3], values[0, 3:])
        first, last = np.searchsorted(stamps, (times.min(), times.max())).clip(1, len(stamps) - 1)
        return interpolate(stamps[first - 1 : last + 1], values[first - 1 : last + 1], times)


class TransformBuffer:
    """The last `keep_s` seconds of a tree of frames. Use it from one thread at a time."""

    def __init__(self, keep_s: float = 30.0) -> None:
        self._keep_s = keep_s
        self._links: dict[str, _TransformHistory] = {}  # by child

    def add(
        self,
        parent: str,
        child: str,
        stamp: float,
        translation: Sequence[float],
        quaternion: Sequence[float],
        static: bool = False,
    ) -> None:
        """Note where `child` is in `parent`. As in tf2, an invalid transform is ignored."""
        value = (*translation, *quaternion)
        sound = math.hypot(*value) < ABSURD and math.hypot(*quaternion) > 1e-6
        if not (sound and math.isfinite(stamp)):
            return
        link = self._link(parent, child, static)
        if link is None:
            return
        if link.stamps and (static or stamp < link.stamps[-1] - CLOCK_RESET_S):
            del link.stamps[:], link.values[:]
        link.put(stamp, value)
        link.trim(self._keep_s)

    def add_message(self, message: Any, static: bool) -> None:
        """Add a `tf2_msgs/TFMessage`, from rclpy or from rosbags."""
        for entry in message.transforms:
            header, t, q = entry.header, entry.transform.translation, entry.transform.rotation
            stamp = header.stamp.sec + header.stamp.nanosec * 1e-9
            place, turn = (t.x, t.y, t.z), (q.x, q.y, q.z, q.w)
            self.add(header.frame_id, entry.child_frame_id, stamp, place, turn, static)

    def load(self, parent: str, child: str, stamps: Array, values: Array) -> None:
        """Set a link's whole history, untrimmed: stamps (n,), and x y z qx qy qz qw (n, 7)."""
        valid = (np.abs(values) < ABSURD).all(axis=1) & (np.abs(values[:, 3:]).max(axis=1) > 1e-6)
        ordered, first = np.unique(stamps[valid], return_index=True)
        if len(ordered) and (link := self._link(parent, child, static=False)):
            link.stamps = array("d", ordered.astype(float).tobytes())
            link.values = array("d", values[valid][first].astype(float).tobytes())

    @property
    def frames(self) -> list[str]:
        return sorted({*self._links, *(link.parent for link in self._links.values())})

    def span(self, target: str, source: str) -> tuple[float, float]:
        """The first and last times at which the transform is known; infinite if it is static."""
        up, down = self._chain(target, source)
        moving = [link.stamps for link in up + down if not link.static]
        first = max((stamps[0] for stamps in moving), default=-math.inf)
        return first, min((stamps[-1] for stamps in moving), default=math.inf)

    def is_between(self, frame: str, target: str, source: str) -> bool:
        """Whether the way up from `source` to `target` leads through that frame."""
        return frame.lstrip("/") in (link.child for link in self._chain(target, source)[0][1:])

    def disputes(self, target: str, source: str) -> list[str]:
        """The frames between these two that two publishers seem to fight over, in words."""
        up, down = self._chain(target, source)
        return [dispute for link in up + down if (dispute := link.dispute())]

    def lookup(
        self, target: str, source: str, stamp: float | None = None, tolerance_s: float = 0.0
    ) -> Array:
        """The 4x4 that takes points from `source` to `target` at `stamp`, or at the latest time.

        Beyond the times that are known, the nearest transform holds for `tolerance_s`.
        """
        first, last = self.span(target, source)
        if stamp is None:
            stamp = last if math.isfinite(last) else 0.0
        slack = tolerance_s + 1e-6  # stamps pass through floats
        if not first - slack <= stamp <= last + slack:
            raise TransformError(
                f"the transform from {source} to {target} is known from {first:.3f} s to "
                f"{last:.3f} s, and not at {stamp:.3f} s",
                pending=stamp > last,
            )
        return self._at(target, source, np.array([stamp])).reshape(4, 4)

    def move(self, poses: Array, target: str, source: str, stamps: Array) -> Array:
        """Poses (n, 7) in `source`, as they were in `target` at their `stamps` (n,).

        The first and last transforms hold for ever, so check the stamps against `span`.
        """
        moved = self._at(target, source, stamps) @ matrix_from(poses[:, :3], poses[:, 3:])
        return np.hstack([moved[:, :3, 3], quaternion_from_matrix(moved)])

    def _at(self, target: str, source: str, stamps: Array) -> Array:
        up, down = self._chain(target, source)
        transforms = np.eye(4)
        for link in up:
            transforms = link.at(stamps) @ transforms
        for link in reversed(down):
            transforms = invert(link.at(stamps)) @ transforms
        return transforms

    def _link(self, parent: str, child: str, static: bool) -> _TransformHistory | None:
        parent, child = parent.lstrip("/"), child.lstrip("/")
        link = self._links.get(child)
        if link is not None and link.parent == parent and link.static == static:
            return link
        if not parent or not child or parent == child:
            return None
        if link is None and len(self._links) >= MAX_FRAMES:
            stalest = min(self._links.values(), key=lambda old: (old.static, old.stamps[-1]))
            del self._links[stalest.child]
        former = (
            "" if link is None else link.former_parent if link.parent == parent else link.parent
        )
        link = self._links[child] = _TransformHistory(parent, child, static, former_parent=former)
        return link

    def _chain(
        self, target: str, source: str
    ) -> tuple[list[_TransformHistory], list[_TransformHistory]]:
        """The links from `source`, and from `target`, up to their nearest common ancestor."""
        (up, root), (down, other_root) = self._to_root(source), self._to_root(target)
        if root != other_root:
            known = ", ".join(self.frames[:20]) or "none"
            raise TransformError(f"no transform joins {source} to {target}; frames: {known}")
        while up and down and up[-1] is down[-1]:
            del up[-1], down[-1]
        return up, down

    def _to_root(self, frame: str) -> tuple[list[_TransformHistory], str]:
        links: list[_TransformHistory] = []
        frame = frame.lstrip("/")
        while link := self._links.get(frame):
            if len(links) > len(self._links):
                raise TransformError(f"the transforms form a loop through {frame}", pending=False)
            links.append(link)
            frame = link.parent
        return links, frame
