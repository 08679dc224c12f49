"""What must outlive the nodes' processes: that the robot is held, and that it may have a goal."""

import os
from collections.abc import Callable
from pathlib import Path


def state_home() -> Path:
    """It is under ROS_HOME, so that it is found from any working directory."""
    return Path(os.environ.get("ROS_HOME") or "~/.ros").expanduser() / "sightline"


def state_folder(domain: int, namespace: str) -> Path:
    """One robot's."""
    return state_home() / f"domain-{domain}" / namespace.strip("/")


class StateFiles:
    """Each is an empty file, which even a full disk has room for."""

    def __init__(self, folder: Path | None, on_error: Callable[[str], None] = print) -> None:
        """With no folder, they last only as long as this object."""
        self._folder, self._on_error = folder, on_error
        self._set = {path.stem for path in folder.glob("*.mark")} if folder else set()

    @property
    def held(self) -> bool:
        return "held" in self._set

    @held.setter
    def held(self, held: bool) -> None:
        self._put("held", held)

    @property
    def driver(self) -> int | None:
        """The process whose goal the base may hold."""
        return next((int(name) for name in self._set if name.isdecimal()), None)

    @driver.setter
    def driver(self, process: int | None) -> None:
        others = [name for name in self._set if name.isdecimal() and int(name) != process]
        if process is not None:
            self._put(str(process), True)
        for name in others:
            self._put(name, False)

    def _put(self, name: str, wanted: bool) -> None:
        if wanted == (name in self._set):
            return
        self._set ^= {name}
        if self._folder is None:
            return
        path = self._folder / f"{name}.mark"
        try:
            if wanted:
                self._folder.mkdir(parents=True, exist_ok=True)
                path.touch()
            else:
                path.unlink(missing_ok=True)
        except OSError as error:
            self._on_error(
                f"{path}: {error.strerror}. A restarted node will not know whether the robot is "
                "held or driving: set ROS_HOME to a folder that can be written."
            )
