"""The error model. Its numbers are fixed, so that scores compare across releases.

They are assumptions about a real model and a real camera, not measurements of either.
"""

import hashlib
import math
from dataclasses import dataclass, replace

import numpy as np

from sightline.geometry import Array, Pose, wrap

REFERENCE_FOCAL_PX = 320.0  # pixel sizes below are at 640 px to 90 degrees
SMALL_PX = 30.0  # under this, an object is missed twice as often
CLOSE_PX = 80.0  # from this size up, a lookalike is seldom mistaken
LOOKALIKE_FAR, LOOKALIKE_CLOSE = 0.60, 0.15
CELL_M = 0.5  # misses and mistakes are drawn once for an object and a cell of floor
SECTOR_DEG = 45  # or, with `by_sector`, for an object and a sector of the bearing to it
DEPTH_MIN_M = 0.3


@dataclass(frozen=True)
class Noise:
    min_px: float
    missed: float = 0.0
    edge_share: float = 0.0
    edge_px: float = 0.0
    lookalike_share: float = 0.0
    bad_replies: float = 0.0
    time_factor: float = 1.0
    depth_max_m: float = 8.0
    depth_sigma: float = 0.0  # times the depth squared
    holes: float = 0.0
    pose_sigma_m: float = 0.0
    pose_sigma_deg: float = 0.0
    by_sector: bool = False
    lookalike_close: float = LOOKALIKE_CLOSE
    crop_passes: float | None = None  # of lookalikes; with None, those that would be boxed
    crop_denies: float = 0.0  # of true objects
    phantoms: float = 0.0  # of pictures have a box on nothing
    doubled: float = 0.0  # of boxes
    merged: float = 0.0  # of overlapping pairs of boxes
    no_depth: float = 0.0  # of the surface of each shiny or dark object
    dark_objects: float = 0.0  # of those that are not shiny
    blind_left: float = 0.0  # of a depth picture's width
    pitch_within_deg: float = 0.0
    drift_of_distance: float = 0.0
    drift_of_turn: float = 0.0
    person: bool = False

    @property
    def drifts(self) -> bool:
        return bool(self.drift_of_distance or self.drift_of_turn)

    def call_seconds(self, pictures: int, boxes: int) -> float:
        return self.time_factor * (2.0 + 1.0 * pictures + 0.1 * boxes)

    def pitch(self, seed: int) -> float:
        """How far the camera really looks up, in radians, while the robot is told it is level."""
        return math.radians(self.pitch_within_deg) * (2 * draw(seed, "pitch") - 1)


LEVELS = {
    "none": Noise(min_px=6),
    "typical": Noise(
        min_px=10,
        missed=0.10,
        edge_share=0.05,
        edge_px=1,
        lookalike_share=0.25,
        bad_replies=0.03,
        depth_sigma=0.004,
        holes=0.05,
        pose_sigma_m=0.01,
        pose_sigma_deg=0.5,
    ),
    "harsh": Noise(
        min_px=16,
        missed=0.25,
        edge_share=0.10,
        edge_px=2,
        lookalike_share=0.50,
        bad_replies=0.10,
        time_factor=2,
        depth_max_m=6,
        depth_sigma=0.008,
        holes=0.15,
        pose_sigma_m=0.03,
        pose_sigma_deg=1.5,
    ),
}
LEVELS["field"] = replace(
    LEVELS["typical"],
    edge_share=0.10,
    by_sector=True,
    lookalike_close=LOOKALIKE_FAR,
    crop_passes=0.5,
    crop_denies=0.05,
    phantoms=0.05,
    doubled=0.10,
    merged=0.15,
    no_depth=0.70,
    dark_objects=0.10,
    blind_left=0.05,
    pitch_within_deg=2.0,
    drift_of_distance=0.02,
    drift_of_turn=0.01,
    person=True,
)
LEVELS["person"] = replace(LEVELS["typical"], person=True)


def draw(*key: object) -> float:
    """A number in [0, 1) that depends on the key alone, in any process."""
    digest = hashlib.blake2b(repr(key).encode(), digest_size=6).digest()
    return int.from_bytes(digest, "big") / 2**48


def stream(seed: int, purpose: str) -> np.random.Generator:
    """Each kind of error has its own stream, so that using one does not shift another."""
    return np.random.default_rng([seed, *purpose.encode()])


class SensorNoise:
    """Errors of depth and of the pose at capture."""

    # Fresh normal numbers for every pixel would cost more than the rendering. Each frame reads
    # a window of one long table instead, from a random place.
    _SPARE = 100_000

    def __init__(self, noise: Noise, seed: int) -> None:
        self._noise = noise
        self._random = stream(seed, "sensors")
        self._table: Array = np.empty(0, np.float32)

    def pose(self, pose: Pose) -> Pose:
        """Where the robot believes it was."""
        dx, dy, turn = self._random.standard_normal(3).tolist()
        metres, radians = self._noise.pose_sigma_m, math.radians(self._noise.pose_sigma_deg)
        return Pose(pose.x + dx * metres, pose.y + dy * metres, wrap(pose.yaw + turn * radians))

    def depth_mm(self, depth_m: Array) -> Array:
        """What the depth camera reports: uint16 millimetres, with 0 for no reading."""
        valid = (depth_m >= DEPTH_MIN_M) & (depth_m <= self._noise.depth_max_m)
        errors = self._window(depth_m.size).reshape(depth_m.shape)
        reading = errors * depth_m
        reading += 1000.0
        reading *= depth_m
        reading += 0.5
        np.clip(reading, 0.0, 65535.0, out=reading)
        return np.asarray(reading.astype(np.uint16) * valid)

    def _window(self, size: int) -> Array:
        """Errors in millimetres at 1 m. A hole is an error so large that the reading clips to 0."""
        if self._table.size < size + self._SPARE:
            count = size + self._SPARE
            self._table = self._random.standard_normal(count, np.float32)
            self._table *= 1000.0 * self._noise.depth_sigma
            self._table[self._random.random(count, np.float32) < self._noise.holes] = -1e6
        start = int(self._random.integers(self._SPARE))
        return self._table[start : start + size]
