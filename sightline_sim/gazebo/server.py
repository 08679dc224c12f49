"""A `gz sim` server of our own, on loopback, that moves only when it is stepped.

Stepping keeps the base's control in time with the physics, however slow the machine is.
"""

import contextlib
import os
import pickle
import re
import signal
import subprocess
import tempfile
import uuid
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from sightline.errors import SightlineError
from sightline.geometry import Array, Point3, Pose
from sightline.settings.mission import RobotSettings
from sightline.settings.sim import SimSettings
from sightline.spatial.rotations import Quaternion, yaw_from_quaternion
from sightline_sim.gazebo.install import LINK_SCRIPT, require_gazebo
from sightline_sim.gazebo.sdf import (
    PHYSICS_STEP_S,
    SCAN_PERIOD_S,
    USUAL_ROBOT,
    WORLD_NAME,
    with_robot,
)


@dataclass(frozen=True)
class Motion:
    """Gazebo's odometry. Stamps, here and below, are Gazebo's own."""

    stamp: float
    position: Point3
    orientation: Quaternion
    velocity: tuple[float, float]  # forward and turning

    @property
    def pose(self) -> Pose:
        return Pose(self.position[0], self.position[1], yaw_from_quaternion(self.orientation))


@dataclass(frozen=True)
class Sweep:
    stamp: float
    frame: str
    angle_min: float
    angle_step: float
    range_min: float
    range_max: float
    ranges: list[float]


@dataclass(frozen=True)
class RgbdFrame:
    """One frame of the RGB-D camera, with the calibration that Gazebo gives for it."""

    stamp: float
    frame: str
    width: int
    height: int
    rgb: bytes
    depth: bytes
    k: list[float]

    @property
    def bgr(self) -> Array:
        return np.frombuffer(self.rgb, np.uint8).reshape(self.height, self.width, 3)[..., ::-1]

    @property
    def depth_m(self) -> Array:
        return np.frombuffer(self.depth, np.float32).reshape(self.height, self.width)


@dataclass(frozen=True)
class StepReport:
    """What a step came to."""

    motion: Motion
    collisions: int  # so far, by Gazebo's contact sensor
    sweep: Sweep | None
    shot: RgbdFrame | None


class GazeboServer:
    """Use it in a `with` block. Nothing of it outlives this process, even if that is killed."""

    def __init__(
        self,
        sdf: Element,
        settings: SimSettings,
        models: Path | None = None,
        robot: RobotSettings = USUAL_ROBOT,
    ) -> None:
        """`models` is where the world's relative paths start."""
        gazebo = require_gazebo()
        self._scratch = tempfile.TemporaryDirectory(prefix="sightline-gazebo-")
        home = Path(self._scratch.name)
        (home / "world.sdf").write_text(
            with_robot(sdf, settings, robot, stepped=True), encoding="utf-8"
        )
        self._log = home / "server.log"
        environment = gazebo.environment()
        environment.pop("GZ_RELAY", None)
        environment.setdefault("LP_NUM_THREADS", "0")  # software rendering's threads cost more
        # Gazebo leaves logs in its home at every start. Its caches stay where they are.
        environment.setdefault("XDG_CACHE_HOME", os.path.expanduser("~/.cache"))
        environment.setdefault("GZ_FUEL_CACHE_PATH", os.path.expanduser("~/.gz/fuel"))
        environment |= {"GZ_IP": "127.0.0.1", "GZ_PARTITION": uuid.uuid4().hex, "HOME": str(home)}
        if models:
            places = (str(models.absolute()), environment.get("GZ_SIM_RESOURCE_PATH"))
            environment["GZ_SIM_RESOURCE_PATH"] = os.pathsep.join(filter(None, places))
        arguments = [gazebo.gz, home / "world.sdf", WORLD_NAME, PHYSICS_STEP_S, SCAN_PERIOD_S]
        with self._log.open("wb") as log:
            self._link = subprocess.Popen(
                [gazebo.python, LINK_SCRIPT, *map(str, arguments)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env=environment,
                start_new_session=True,
            )
        self.process_group = self._link.pid

    def step(
        self, forward: float, turn: float, seconds: float, picture: bool = False
    ) -> StepReport:
        """Send `cmd_vel`, and let the physics run. The first call waits for the server to start."""
        assert self._link.stdin and self._link.stdout
        try:
            request = (float(forward), float(turn), float(seconds), bool(picture))
            self._link.stdin.write(pickle.dumps(request, protocol=4))
            self._link.stdin.flush()
            reply = pickle.load(self._link.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            reply = {"error": "the link to it ended"}
        if "error" in reply:
            raise SightlineError(f"Gazebo failed: {reply['error']}{self._last_complaint()}")
        sweep, shot = reply.get("sweep"), reply.get("shot")
        motion = Motion(**reply["motion"])
        return StepReport(
            motion, reply["collisions"], sweep and Sweep(**sweep), shot and RgbdFrame(**shot)
        )

    def close(self) -> None:
        if self._link.returncode is None:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._link.communicate(timeout=10)  # with its input closed, it ends the server
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process_group, signal.SIGKILL)
            self._link.wait()
        with contextlib.suppress(OSError):
            self._scratch.cleanup()

    def __enter__(self) -> "GazeboServer":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _last_complaint(self) -> str:
        text = re.sub(r"\x1b\[[\d;]*m", "", self._log.read_text(errors="replace"))
        errors = [line for line in text.splitlines() if re.search(r"(?i)\berr(or)?\b", line)]
        return f". It said: {errors[-1].strip()[:300]}" if errors else ""
